#pragma once
#include "api/boundary.hpp"
#include "api/viewers.hpp"
#include "game/console.hpp"
#include "world/edit_bytes.hpp"

struct karst_world {
    /// `make(ThreadPool&, WorldOptions)` gives the world.
    template <class Make>
    karst_world(const karst_options& options, Make make)
        : progress(),
          jobs(options.threads),
          world(make(jobs, karst::WorldOptions{.progress = progress.begin()})),
          viewers(*world, (options.flags & KARST_MERGE_FACES) != 0),
          is_read_only((options.flags & KARST_READ_ONLY) != 0) {
        if ((options.flags & KARST_RECORD_EDITS) != 0) recorder.emplace(*world);
    }

    mutable karst::ProgressReporter progress;
    karst::ThreadPool jobs;
    std::unique_ptr<karst::World> world;
    karst::Viewers viewers;
    karst::Console console{*world};
    std::optional<karst::EditRecorder> recorder;
    karst::Image image;  ///< As last handed out, as are the next.
    std::string answer, warning, bytes;
    std::deque<std::string> warnings;  ///< Still to be.
    bool is_read_only;
    std::int64_t open_strokes = 0;
};

namespace karst {

/// For the caller's thread. Progress counts from here.
inline World& world_in(const karst_world* handle) {
    given(handle, "world")->progress.begin();
    return *handle->world;
}

inline World& world_to_edit(const karst_world* handle) {
    if (given(handle, "world")->is_read_only)
        throw InputError({}, "the world was opened read-only", "open it without KARST_READ_ONLY");
    return world_in(handle);
}

inline Material material_from(const karst_world* handle, std::uint32_t material) {
    within(material, 0, static_cast<double>(world_in(handle).materials().size() - 1), "material");
    return static_cast<Material>(material);
}

}  // namespace karst
