#include "render/renderer.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "core/profiler.hpp"
#include "render/outlines.hpp"

namespace karst {

Renderer::Renderer(std::uint32_t shadow_side, bool is_standalone)
    : shadow_side_(shadow_side), is_standalone_(is_standalone) {}

int Renderer::draw_shadows(const FramePlan& plan, std::size_t first, std::size_t end) {
    int calls = 0;
    for (std::size_t i = first; i < end; ++i)
        calls += plan.cascades[i].is_redrawn ? draw_cascade(i, plan.cascades[i]) : 0;
    return calls;
}

int Renderer::draw_bloom() {
    using namespace post_image;
    int calls = 0;
    for (std::size_t image = first_shrunk; image < first_grown; ++image)
        calls += draw_filtered(image);
    for (std::size_t image = count - 1; image >= first_grown; --image)
        calls += draw_filtered(image);
    return calls;
}

std::vector<FramePass> Renderer::standard_passes() {
    using enum FramePass::Stage;
    using F = const Frame&;
    using P = const FramePlan&;
    const auto runs = [](P plan, OptionalPass pass) { return has(plan.uniforms.passes, pass); };
    return {
        {"uploads", prepare,
         [this](F, P plan) {
             upload(plan);
             return 0;
         }},
        {"shadows", prepare, [this](F, P plan) { return draw_shadows(plan, 0, lamp_layer); }},
        {"lamp shadows", prepare,
         [this](F, P plan) { return draw_shadows(plan, lamp_layer, shadow_layers); }},
        {"opaque terrain", scene,
         [this](F, P plan) { return draw_terrain(plan.terrain, TerrainStage::solid); }},
        {"boxes", scene,
         [this](F, P plan) { return draw_boxes(plan.boxes) + draw_boxes(outlines_); }},
        {"sky", scene, [this](F, P) { return draw_squares(Squares::sky, 1, {}); }},
        {"rock reflections", translucent,
         [=, this](F frame, P plan) {
             return runs(plan, OptionalPass::reflections) && frame.has_polished_rock
                        ? draw_terrain(plan.terrain, TerrainStage::rock_reflections)
                        : 0;
         }},
        {"far reflections", translucent,
         [=, this](F frame, P plan) {
             return runs(plan, OptionalPass::reflections) && frame.sea && !frame.sea_glows &&
                            !frame.liquid
                        ? draw_terrain(plan.terrain, TerrainStage::far_reflections)
                        : 0;
         }},
        {"translucent terrain", translucent,
         [this](F, P plan) { return draw_terrain(plan.terrain, TerrainStage::blended); }},
        {"underwater particles", translucent,
         [this](F frame, P) { return frame.liquid ? draw_squares(Squares::specks, 3000, {}) : 0; }},
        {"spray", translucent,
         [this](F, P plan) { return draw_boxes(plan.spray, Squares::spray); }},
        {"rain", translucent,
         [this](F frame, P plan) {
             const auto drops = static_cast<std::uint32_t>(plan.uniforms.weather.x *
                                                           (is_standalone_ ? 3000.F : 12000.F));
             return frame.shelter && drops > 0 ? draw_squares(Squares::rain, drops, {}) : 0;
         }},
        {"light shafts", post,
         [=, this](F, P plan) {
             return runs(plan, OptionalPass::light_shafts) ? draw_filtered(post_image::shafts) : 0;
         }},
        {"contact shadows", post,
         [=, this](F, P plan) {
             return runs(plan, OptionalPass::contact_shadows) ? draw_filtered(post_image::contacts)
                                                              : 0;
         }},
        {"bloom", post,
         [=, this](F, P plan) { return runs(plan, OptionalPass::bloom) ? draw_bloom() : 0; }},
        {"tone map", overlay,
         [this](F, P plan) { return plan.uniforms.is_hdr != 0 ? draw_tone_mapped() : 0; }},
        {"vignette", overlay,
         [this](F frame, P) {
             return frame.blackout > 0 || frame.vignette > 0 ? draw_squares(Squares::veil, 1, {})
                                                             : 0;
         }},
        {"ui", overlay,
         [this](F frame, P) { return frame.panels != nullptr ? draw_panels(frame) : 0; }},
        {"props", overlay, [this](F, P plan) { return draw_boxes(plan.props, Squares::props); }},
    };
}

const FramePlan& Renderer::plan(const Frame& frame, FrameTarget target, bool is_photo) {
    target.is_standalone = is_standalone_;
    const FramePlan& plan = planner_.plan(frame, target, is_photo);
    if (is_standalone_) outlines_ = outlines_of(plan.uniforms);
    return plan;
}

int Renderer::run(FramePass::Stage stage, const Frame& frame, const FramePlan& plan) {
    int calls = 0;
    for (const FramePass& pass : passes_) {
        if (pass.stage != stage) continue;
        const ProfileZone zone(pass.name);
        const int made = pass.record(frame, plan);
        if (frame.times_passes && (made > 0 || &pass == passes_.data())) lap(pass.name);
        calls += made;
    }
    return calls;
}

Renderer::Snapshot Renderer::snapshot(const Frame& frame, Extent extent) {
    Snapshot snapshot;
    const std::unique_ptr<Photo> photo = photograph(frame, extent, snapshot.stats);
    photo->fetch(true);
    for (std::size_t view = 0; view < frame.cameras.size(); ++view)
        snapshot.views.push_back(photo->take_picture(view));
    return snapshot;
}

MaterialAtlas Renderer::atlas_of(const MaterialTable& materials, std::size_t most_layers) {
    MaterialAtlas atlas(materials, is_standalone_, &mips_);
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
