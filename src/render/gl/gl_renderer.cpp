#include "render/gl/gl_renderer.hpp"

#include "core/error.hpp"

#include "render/gl/gl_photo.hpp"
#include "render/noise_texture.hpp"

namespace karst {
namespace {

/// As `Pass` in shaders/platform.glsl.
struct GlPassUniforms {
    glm::vec4 from_vulkan_clip;
    glm::ivec4 view;
};

/// Floats may have fewer than GL_MAX_SAMPLES, or none.
GLsizei most_samples(const GlOptions& options) {
    GLint most = gl_integer(GL_MAX_SAMPLES);
    if (options.is_standalone || !options.features.float_targets) return most;
    most = 0;
    glGetInternalformativ(GL_RENDERBUFFER, GL_RGBA16F, GL_SAMPLES, 1, &most);
    return most;
}

void set_viewport(glm::ivec4 area) { glViewport(area.x, area.y, area.z, area.w); }

/// A tiled GPU then need not read what was there.
void bind_and_clear(GLuint framebuffer) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glDepthMask(GL_TRUE);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

}  // namespace

GlRenderer::Pipelines::Pipelines(GlVariant variant, bool has_hdr) : panels(panel_shading, variant) {
    for (const Shading& shading : squares_shadings) squares.emplace_back(shading, variant);
    for (std::size_t i = 0; i < terrain_draws.size(); ++i) {
        const bool casts = terrain_draws[i].stage == TerrainStage::shadows;
        if (!has_hdr && terrain_draws[i].needs_hdr()) continue;
        for (const bool fades : {false, true}) {
            variant.fades = fades;
            if (!casts || (!fades && !variant.is_multiview))
                terrain[i][fades ? 1 : 0].emplace(terrain_draws[i].shading, variant);
        }
    }
}

GlRenderer::GlRenderer(const MaterialTable& materials, const GlOptions& options)
    : Renderer(options.shadow_side, options.is_standalone),
      options_(options),
      samples_(options.samples > 1
                   ? std::min(static_cast<GLsizei>(options.samples), most_samples(options))
                   : 0),
      terrain_(options.features.multi_draw),
      shadows_(static_cast<GLsizei>(options.shadow_side),
               static_cast<GLsizei>(shadow_layers_for(options.is_standalone))),
      occluders_(
          make_data_texture(GlUnit::occluders, GL_R32UI, chunk_area, FramePlan::max_occluders)) {
    for (const Shading& shading : filter_shadings) {
        if (has_hdr_) filters_.emplace_back(shading, GlVariant{});
    }
    filters_.emplace_back(
        has_hdr_ ? tone_map_shading : Shading{"screen", "copy", DrawStyle::replacing}, GlVariant{});
    pipelines_for(GlTarget::Kind::screen);
    noise_ = upload_array_texture(GlUnit::baked_noise, GL_RGBA8, noise_texture());
    glSamplerParameteri(crisp_sampler_, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glSamplerParameteri(crisp_sampler_, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glBindSampler(static_cast<GLuint>(GlUnit::crisp_textures), crisp_sampler_);
    if (options.features.clip_control) gl_use_depth_from_zero();
    glBindVertexArray(box_attributes_);
    glBindBuffer(GL_ARRAY_BUFFER, boxes_);
    for (GLuint i = 0; i < sizeof(GpuBox) / sizeof(glm::vec3); ++i) {
        glEnableVertexAttribArray(i);
        glVertexAttribPointer(i, 3, GL_FLOAT, GL_FALSE, sizeof(GpuBox),
                              gl_offset(i * sizeof(glm::vec3)));
        glVertexAttribDivisor(i, 1);
    }
    glBindBufferBase(GL_UNIFORM_BUFFER, static_cast<GLuint>(GlBlock::frame), frame_uniforms_);
    glBindBufferBase(GL_UNIFORM_BUFFER, static_cast<GLuint>(GlBlock::pass), pass_uniforms_);
    set_materials(materials);
}

void GlRenderer::set_materials(const MaterialTable& materials) {
    constexpr GLsizei row = 1024;  ///< Texels, as in shaders/bindings.glsl.
    constexpr std::size_t looks_a_row = row * 16 / sizeof(SurfaceParameters);
    MaterialAtlas atlas = atlas_of(materials, gl_integer(GL_MAX_ARRAY_TEXTURE_LAYERS));
    const auto upload_to = [&](GlUnit unit, const MaterialAtlas::TextureArray& levels) {
        return upload_array_texture(unit, GL_SRGB8_ALPHA8, levels,
                                    options_.features.anisotropy && !options_.is_standalone);
    };
    rock_textures_ = upload_to(GlUnit::rock_textures, atlas.rock);
    gl_bind(GlUnit::crisp_textures, GL_TEXTURE_2D_ARRAY,
            small_textures_.emplace(upload_to(GlUnit::small_textures, atlas.small_blocks)));
    large_textures_ = upload_to(GlUnit::large_textures, atlas.large_blocks);
    const auto rows = static_cast<GLsizei>(atlas.looks.size() / looks_a_row + 1);
    atlas.looks.resize(rows * looks_a_row);
    looks_ = make_data_texture(GlUnit::looks, GL_RGBA32UI, row, rows);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, row, rows, GL_RGBA_INTEGER, GL_UNSIGNED_INT,
                    atlas.looks.data());
}

GlRenderer::Pipelines& GlRenderer::pipelines_for(GlTarget::Kind kind) {
    const bool is_multiview = kind == GlTarget::Kind::multiview;
    std::optional<Pipelines>& made = pipelines_[is_multiview ? 1 : 0];
    return made ? *made
                : made.emplace(
                      GlVariant{options_.is_standalone, is_multiview, options_.features.multi_draw},
                      has_hdr_ && !is_multiview);
}

double GlRenderer::compiled(GlTarget::Kind kind) {
    Pipelines& pipelines = pipelines_for(kind);
    const Stopwatch spent;
    double all = 0, ready = 0;
    const auto count = [&](GlPipeline& pipeline) {
        if (!pipeline.is_finished() && spent.seconds() < 0.03 &&
            (!options_.features.parallel_compile || pipeline.is_compiled()))
            pipeline.finish();
        ++all;
        ready += pipeline.is_finished() ? 1 : 0;
    };
    count(pipelines.panels);
    std::ranges::for_each(filters_, count);
    std::ranges::for_each(pipelines.squares, count);
    for (auto& variants : pipelines.terrain) {
        for (std::optional<GlPipeline>& pipeline : variants) {
            if (pipeline) count(*pipeline);
        }
    }
    return ready / all;
}

void GlRenderer::begin_pass(bool flips, bool encodes, int view) const {
    const bool is_from_zero = options_.features.clip_control;
    const GlPassUniforms pass{
        {flips ? -1 : 1, is_from_zero ? 1 : 2, is_from_zero ? 0 : -1, encodes}, {view, 0, 0, 0}};
    gl_stream_uniforms(pass_uniforms_, pass);
    glFrontFace(flips ? GL_CCW : GL_CW);
}

void GlRenderer::upload(const FramePlan& plan) {
    terrain_.upload(plan);
    if (plan.occluders.empty() ||
        (options_.is_standalone && plan.occluders.size() <= MovingLight::limit))
        return;
    gl_bind(GlUnit::occluders, GL_TEXTURE_2D, occluders_);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, chunk_area, static_cast<GLsizei>(plan.occluders.size()),
                    GL_RED_INTEGER, GL_UNSIGNED_INT, plan.occluders.data());
}

int GlRenderer::draw_cascade(std::size_t index, const FramePlan::ShadowCascade& cascade) {
    gl_stream_uniforms(frame_uniforms_, cascade.uniforms);
    shadows_.begin(index);
    begin_pass(false, false, 0);
    return terrain_.draw(cascade.casters, TerrainStage::shadows,
                         pipelines_for(GlTarget::Kind::screen).terrain);
}

int GlRenderer::draw_squares(Squares which, std::uint32_t count,
                             std::span<const GpuBox> instances) {
    in_use_->squares[static_cast<std::size_t>(which)].use();
    glBindVertexArray(instances.empty() ? no_attributes_ : box_attributes_);
    if (!instances.empty()) gl_stream(GL_ARRAY_BUFFER, boxes_, instances);
    glDrawArraysInstanced(GL_TRIANGLES, 0, static_cast<GLsizei>(6 * count),
                          std::max(static_cast<GLsizei>(instances.size()), 1));
    return 1;
}

void GlRenderer::lap(const char* name) {
    if (!since_lap_) return timer_.lap(name);
    glFinish();
    laps_.push_back({name, std::exchange(*since_lap_, {}).seconds()});
}

int GlRenderer::cover_with(GlPipeline& pipeline) const {
    pipeline.use();
    glBindVertexArray(no_attributes_);
    glDrawArrays(GL_TRIANGLES, 0, 6);
    return 1;
}

int GlRenderer::draw_filtered(std::size_t image) {
    scene_.value().begin_filter(image);
    return cover_with(filters_[static_cast<std::size_t>(step_for(image).filter)]);
}

int GlRenderer::draw_tone_mapped() {
    scene_.value().bind_inputs(tone_map_inputs);
    return cover_with(filters_.back());
}

int GlRenderer::draw_to_screen(const Frame& frame, const FramePlan& plan, const GlTarget& target,
                               int view) {
    using enum FramePass::Stage;
    const GlSceneBuffer& buffer = scene_.value();
    bind_and_clear(buffer.framebuffer());
    set_viewport({0, 0, buffer.extent().width, buffer.extent().height});
    // The scene lies as Vulkan's does until it is copied, so that shaders read both alike.
    begin_pass(false, false, view);
    int calls = run(scene, frame, plan);
    if (has_hdr_) {
        buffer.resolve(post_image::opaque);
        lap("opaque resolve");
    }
    calls += run(translucent, frame, plan);
    // What lies over the scene may need its depth, which only a tone map could hand on.
    if (!has_hdr_) calls += run(overlay, frame, plan);
    buffer.resolve(post_image::scene);
    lap("scene resolve");
    if (has_hdr_) calls += run(post, frame, plan);

    view == 0 ? bind_and_clear(target.framebuffer)
              : glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
    set_viewport(target.viewports[view]);
    begin_pass(true, true, view);
    if (has_hdr_) return calls + run(overlay, frame, plan);
    buffer.bind_inputs(
        {post_image::scene, post_image::scene, post_image::scene, post_image::scene});
    return calls + cover_with(filters_.back());
}

FrameStats GlRenderer::submit(const Frame& frame, const GlTarget& target, bool is_photo) {
    using enum GlTarget::Kind;
    // In steps, as each new size needs new storage.
    const double scale = target.kind == screen ? std::ceil(target.scale * 10) / 10 : 1;
    const auto scaled = [&](int side) {
        return std::max(static_cast<std::uint32_t>(side * scale), 1U);
    };
    const Extent extent{scaled(target.viewports[0].z), scaled(target.viewports[0].w)};
    if (target.kind == screen && (!scene_ || scene_->extent() != extent))
        scene_.emplace(extent, samples_, has_hdr_);

    in_use_ = &pipelines_for(target.kind);
    const FramePlan& plan = Renderer::plan(
        frame, {.height = extent.height, .is_hdr = has_hdr_ && target.kind == screen}, is_photo);
    since_lap_ = is_photo && frame.times_passes ? std::optional(Stopwatch()) : std::nullopt;
    const bool is_queried = !is_photo && frame.times_passes && options_.features.timer_queries;
    if (is_queried) timer_.start();
    FrameStats stats = plan.stats;
    glEnable(GL_DEPTH_TEST);
    glClearDepthf(0);
    stats.draws += run(FramePass::Stage::prepare, frame, plan);
    gl_stream_uniforms(frame_uniforms_, plan.uniforms);
    if (target.kind != screen) bind_and_clear(target.framebuffer);
    for (int view = 0; view < (target.kind == multiview ? 1 : std::ssize(frame.cameras)); ++view) {
        if (target.kind == screen) {
            stats.draws += draw_to_screen(frame, plan, target, view);
            continue;
        }
        set_viewport(target.viewports[view]);
        begin_pass(true, true, view);
        stats.draws += run(FramePass::Stage::scene, frame, plan);
        stats.draws += run(FramePass::Stage::translucent, frame, plan);
        stats.draws += run(FramePass::Stage::overlay, frame, plan);
    }
    stats.passes = is_queried ? timer_.finish() : std::exchange(laps_, {});
    return stats;
}

std::unique_ptr<Photo> GlRenderer::photograph(const Frame& frame, Extent extent,
                                              FrameStats& stats) {
    const auto views = static_cast<std::uint32_t>(frame.cameras.size()),
               most = static_cast<std::uint32_t>(gl_integer(GL_MAX_RENDERBUFFER_SIZE));
    check_size(extent, {most / views, most});
    const auto width = static_cast<int>(extent.width), height = static_cast<int>(extent.height);
    const GlObject framebuffer(GlKind::framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    const GlObject storage =
        attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, {extent.width * views, extent.height});
    const GlTarget target{.framebuffer = framebuffer,
                          .viewports = {{{0, 0, width, height}, {width, 0, width, height}}}};
    stats = submit(frame, target, true);
    return std::make_unique<GlPhoto>(width, height, views);
}

}  // namespace karst
