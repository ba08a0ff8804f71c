#include "render/gl/gl_terrain.hpp"

namespace karst {
namespace {

constexpr GLsizei page_width = 2048;  ///< Words, as in shaders/bindings.glsl.
constexpr std::size_t records_a_row = 256;

}  // namespace

GlTerrain::GlTerrain(bool has_multi_draw) : has_multi_draw_(has_multi_draw) {
    // Of 32 bits, since the highest index of 16 always restarts a primitive.
    const std::vector<std::uint32_t> indices = quad_indices(MeshTable::max_quads_a_draw);
    glBindVertexArray(vertex_array_);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, quad_indices_);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, static_cast<GLsizeiptr>(std::span(indices).size_bytes()),
                 indices.data(), GL_STATIC_DRAW);
}

void GlTerrain::copy(const MeshTable::Upload& upload) {
    const Page& page = pages_[upload.range.page];
    staging_.resize(std::max<std::size_t>(staging_.size(), upload.range.size));
    upload.write(staging_.data());
    // The rest of a row, then whole rows, and then the start of one.
    gl_bind(GlUnit::page, GL_TEXTURE_2D, page.texture);
    const auto first = static_cast<GLint>(upload.range.start / 4),
               end = first + static_cast<GLint>(upload.range.size / 4);
    for (GLint word = first; word < end;) {
        const GLsizei width = std::min(page_width - word % page_width, end - word),
                      rows = width == page_width ? (end - word) / page_width : 1;
        glTexSubImage2D(GL_TEXTURE_2D, 0, word % page_width, word / page_width, width, rows,
                        GL_RGBA, GL_UNSIGNED_BYTE, &staging_[(word - first) * 4]);
        word += width * rows;
    }
    if (const auto [offset, size] = upload.indices(); size > 0) {
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, page.indices);
        glBufferSubData(GL_ELEMENT_ARRAY_BUFFER, static_cast<GLintptr>(upload.range.start + offset),
                        static_cast<GLsizeiptr>(size), &staging_[offset]);
    }
}

void GlTerrain::add_batches(const DrawList& list) {
    for (std::size_t page = 0; page < list.by_page.size(); ++page) {
        for (std::size_t part = 0; part < 2 * drawn_parts; ++part) {
            const std::size_t first = records_.size();
            for (const DrawCommand& draw : list.by_page[page][part]) {
                const ChunkInstance& instance = list.instances[draw.first_instance];
                records_.push_back({instance.origin,
                                    instance.dissolve,
                                    part % drawn_parts >= lod_part
                                        ? std::array{instance.vertices, instance.lod_level, 0U, 0U}
                                        : std::array{instance.vertex_lights, instance.stains,
                                                     instance.liquid, instance.vertices},
                                    {static_cast<std::uint32_t>(draw.vertex_offset)}});
                counts_.push_back(static_cast<GLsizei>(draw.index_count));
                offsets_.push_back(gl_offset(std::size_t{4} * draw.first_index));
            }
            if (records_.size() > first)
                batches_.push_back({&list, page, part, first, records_.size() - first});
        }
    }
}

void GlTerrain::upload_records() {
    constexpr auto texels = static_cast<GLsizei>(records_a_row * sizeof(Record) / 16);
    const std::size_t rows = records_.size() / records_a_row + 1;
    records_.resize(rows * records_a_row);
    if (rows > record_rows_) {
        record_rows_ = std::bit_ceil(std::max<std::size_t>(rows, 16));
        record_textures_.clear();
        while (record_textures_.size() <= frames_in_flight)
            record_textures_.push_back(make_data_texture(GlUnit::draws, GL_RGBA32UI, texels,
                                                         static_cast<GLsizei>(record_rows_)));
    }
    std::ranges::rotate(record_textures_, record_textures_.begin() + 1);
    gl_bind(GlUnit::draws, GL_TEXTURE_2D, record_textures_.front());
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, texels, static_cast<GLsizei>(rows), GL_RGBA_INTEGER,
                    GL_UNSIGNED_INT, records_.data());
}

void GlTerrain::upload(const FramePlan& plan) {
    glBindVertexArray(vertex_array_);
    while (pages_.size() < plan.pages) {
        pages_.push_back({make_data_texture(GlUnit::page, GL_RGBA8, page_width,
                                            MeshTable::page_bytes / 4 / page_width),
                          GlObject(GlKind::buffer)});
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, pages_.back().indices);
        glBufferData(GL_ELEMENT_ARRAY_BUFFER, MeshTable::page_bytes, nullptr, GL_DYNAMIC_DRAW);
    }
    for (const MeshTable::Upload& one : plan.uploads) copy(one);

    batches_.clear();
    records_.clear();
    counts_.clear();
    offsets_.clear();
    add_batches(plan.terrain);
    for (const FramePlan::ShadowCascade& cascade : plan.cascades) {
        if (cascade.is_redrawn) add_batches(cascade.casters);
    }
    upload_records();
}

int GlTerrain::draw(const DrawList& list, TerrainStage stage, GlTerrainPipelines& pipelines) const {
    glBindVertexArray(vertex_array_);
    std::size_t calls = 0;
    for (std::size_t i = 0; i < terrain_draws.size(); ++i) {
        const TerrainDraw& what = terrain_draws[i];
        for (const Batch& batch : batches_) {
            if (what.stage != stage || batch.list != &list || batch.part % drawn_parts != what.part)
                continue;
            GlPipeline& pipeline = pipelines[i][batch.part / drawn_parts].value();
            pipeline.use();
            gl_bind(GlUnit::page, GL_TEXTURE_2D, pages_[batch.page].texture);
            glBindBuffer(GL_ELEMENT_ARRAY_BUFFER,
                         what.has_own_indices() ? pages_[batch.page].indices : quad_indices_);
            const std::size_t count = has_multi_draw_ ? 1 : batch.count;
            for (std::size_t draw = batch.first; draw < batch.first + count; ++draw) {
                pipeline.set_first_draw(draw);
                has_multi_draw_
                    ? gl_multi_draw(std::span(counts_).subspan(draw, batch.count), &offsets_[draw])
                    : glDrawElements(GL_TRIANGLES, counts_[draw], GL_UNSIGNED_INT, offsets_[draw]);
            }
            calls += count;
        }
    }
    return static_cast<int>(calls);
}

}  // namespace karst
