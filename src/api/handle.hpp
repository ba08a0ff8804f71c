#pragma once
#include "api/boundary.hpp"
#include "api/viewers.hpp"
#include "game/console.hpp"

struct karst_world {
    /// `make(ThreadPool&)` gives the world.
    template <class Make>
    karst_world(const karst_options& options, Make make)
        : jobs(options.threads),
          world(make(jobs)),
          viewers(*world, (options.flags & KARST_MERGE_FACES) != 0),
          is_read_only((options.flags & KARST_READ_ONLY) != 0) {}

    karst::ThreadPool jobs;
    std::unique_ptr<karst::World> world;
    karst::Viewers viewers;
    karst::Console console{*world};
    std::string answer, warning;       ///< As last handed out.
    std::deque<std::string> warnings;  ///< Still to be.
    bool is_read_only;
};

namespace karst {

inline World& world_in(const karst_world* handle) { return *given(handle, "world")->world; }

inline World& world_to_edit(const karst_world* handle) {
    if (given(handle, "world")->is_read_only)
        throw InputError({}, "the world was opened read-only", "open it without KARST_READ_ONLY");
    return *handle->world;
}

inline Material material_from(const karst_world* handle, std::uint32_t material) {
    within(material, 0, static_cast<double>(world_in(handle).materials().size() - 1), "material");
    return static_cast<Material>(material);
}

}  // namespace karst
