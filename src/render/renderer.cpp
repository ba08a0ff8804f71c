#include "render/renderer.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "core/profiler.hpp"
#include "render/outlines.hpp"

namespace karst {

Renderer::Renderer(std::uint32_t shadow_side, bool is_standalone)
    : planner_(shadow_side), is_standalone_(is_standalone) {}

std::vector<FramePass> Renderer::standard_passes() {
    using enum FramePass::Stage;
    using F = const Frame&;
    using P = const FramePlan&;
    return {
        {"uploads", prepare,
         [this](F, P plan) {
             upload(plan);
             return 0;
         }},
        {"shadows", prepare,
         [this](F, P plan) {
             int calls = 0;
             for (std::size_t i = 0; i < plan.cascades.size(); ++i)
                 calls += plan.cascades[i].is_redrawn ? draw_cascade(i, plan.cascades[i]) : 0;
             return calls;
         }},
        {"opaque terrain", scene,
         [this](F, P plan) { return draw_terrain(plan.terrain, TerrainStage::solid); }},
        {"boxes", scene,
         [this](F, P plan) { return draw_boxes(plan.boxes) + draw_boxes(outlines_); }},
        {"sky", scene, [this](F, P) { return draw_squares(Squares::sky, 1, {}); }},
        {"translucent terrain", scene,
         [this](F, P plan) { return draw_terrain(plan.terrain, TerrainStage::blended); }},
        {"underwater particles", scene,
         [this](F frame, P) { return frame.liquid ? draw_squares(Squares::specks, 3000, {}) : 0; }},
        {"vignette", scene,
         [this](F frame, P) {
             return frame.blackout > 0 || frame.vignette > 0 ? draw_squares(Squares::veil, 1, {})
                                                             : 0;
         }},
        {"ui", overlay,
         [this](F frame, P) { return frame.panels != nullptr ? draw_panels(frame) : 0; }},
        {"props", overlay,
         [this](F frame, P plan) { return frame.focus ? 0 : draw_boxes(plan.props); }},
    };
}

const FramePlan& Renderer::plan(const Frame& frame, unsigned height_in_pixels, bool is_photo) {
    const FramePlan& plan = planner_.plan(frame, height_in_pixels, is_photo);
    if (is_standalone_) outlines_ = outlines_of(plan.uniforms);
    return plan;
}

int Renderer::run(FramePass::Stage stage, const Frame& frame, const FramePlan& plan) const {
    int calls = 0;
    for (const FramePass& pass : passes_) {
        if (pass.stage != stage) continue;
        const ProfileZone zone(pass.name);
        calls += pass.record(frame, plan);
    }
    return calls;
}

Renderer::Snapshot Renderer::snapshot(const Frame& frame, Extent extent) {
    Snapshot snapshot;
    const std::unique_ptr<Photo> photo = photograph(frame, extent, snapshot.stats);
    for (std::size_t view = 0; view < frame.cameras.size(); ++view)
        snapshot.views.push_back(photo->picture(view));
    return snapshot;
}

MaterialAtlas Renderer::atlas_of(const MaterialTable& materials, std::size_t most_layers) const {
    MaterialAtlas atlas(materials, is_standalone_);
    const std::size_t layers = std::max(
        {atlas.rock[0].size(), atlas.small_blocks[0].size(), atlas.large_blocks[0].size()});
    if (layers <= most_layers) return atlas;
    throw Error({},
                fmt::format("the world has {} different textures, and this GPU holds {}", layers,
                            most_layers),
                "use fewer pictures and two-colour patterns in the recipe");
}

void Renderer::check_size(Extent wanted, Extent most) {
    if (wanted.width > most.width || wanted.height > most.height)
        throw Error({},
                    fmt::format("this GPU draws at most {} x {} pixels", most.width, most.height),
                    "ask for a smaller picture");
}

}  // namespace karst
