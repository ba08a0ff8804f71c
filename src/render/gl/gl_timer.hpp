#pragma once
#include <vector>

#include "render/gl/gl_api.hpp"
#include "view/frame_planner.hpp"

namespace karst {

/// Times a frame's passes on the GPU, and never waits for it: no frame is timed until the last
/// one's results have come. It needs GlFeatures::timer_queries.
class GlTimer {
public:
    void start();
    /// Ends the time of a pass. `name` must outlive this.
    void lap(const char* name);
    /// Returns the latest times that have come.
    [[nodiscard]] const std::vector<PassTime>& finish();

private:
    void begin_query();

    std::vector<GlObject> queries_;
    std::vector<const char*> laps_;  ///< One for each query whose result is awaited.
    std::vector<PassTime> times_;
    bool is_timing_ = false;
};

}  // namespace karst
