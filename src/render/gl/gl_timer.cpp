#include "render/gl/gl_timer.hpp"

namespace karst {
namespace {

/// Of EXT_disjoint_timer_query.
constexpr GLenum time_elapsed = 0x88bf, gpu_disjoint = 0x8fbb;

GLuint query_value(GLuint query, GLenum name) {
    GLuint value = 0;
    glGetQueryObjectuiv(query, name, &value);
    return value;
}

}  // namespace

void GlTimer::start() {
    if (!laps_.empty()) {
        if (query_value(queries_[laps_.size() - 1], GL_QUERY_RESULT_AVAILABLE) == GL_FALSE) return;
        // A change of the GPU's clock spoils the queries that it came in.
        if (gl_integer(gpu_disjoint) == GL_FALSE) {
            times_.clear();
            for (std::size_t i = 0; i < laps_.size(); ++i)
                times_.push_back({laps_[i], query_value(queries_[i], GL_QUERY_RESULT) * 1e-9});
        }
        laps_.clear();
    }
    is_timing_ = true;
    begin_query();
}

void GlTimer::lap(const char* name) {
    if (!is_timing_) return;
    glEndQuery(time_elapsed);
    laps_.push_back(name);
    begin_query();
}

const std::vector<PassTime>& GlTimer::finish() {
    if (std::exchange(is_timing_, false)) glEndQuery(time_elapsed);
    return times_;
}

void GlTimer::begin_query() {
    if (queries_.size() == laps_.size()) queries_.emplace_back(GlKind::query);
    glBeginQuery(time_elapsed, queries_[laps_.size()]);
}

}  // namespace karst
