#include "render/gl/gl_panels.hpp"

#include "render/panel_placing.hpp"

namespace karst {

GlPanels::GlPanels(const Image& atlas)
    : atlas_(upload_array_texture(GlUnit::atlas, GL_SRGB8_ALPHA8, {std::vector{atlas}})) {
    glBindVertexArray(vertex_array_);
    for (const GLuint attribute : {0, 1, 2}) glEnableVertexAttribArray(attribute);
}

int GlPanels::draw(const Frame& frame, GlPipeline& pipeline) const {
    pipeline.use();
    glBindVertexArray(vertex_array_);
    gl_bind(GlUnit::atlas, GL_TEXTURE_2D_ARRAY, atlas_);
    glBindBufferBase(GL_UNIFORM_BUFFER, static_cast<GLuint>(GlBlock::placing), placing_);
    int calls = 0;
    for (int i = 0; i < frame.panels->CmdListsCount; ++i) {
        const ImDrawList& list = *frame.panels->CmdLists[i];
        gl_stream(GL_ARRAY_BUFFER, vertices_,
                  std::span(list.VtxBuffer.begin(), list.VtxBuffer.end()));
        gl_stream(GL_ELEMENT_ARRAY_BUFFER, indices_,
                  std::span(list.IdxBuffer.begin(), list.IdxBuffer.end()));
        for (const ImDrawCmd& command : list.CmdBuffer) {
            constexpr GLsizei stride = sizeof(ImDrawVert);
            const std::size_t first = command.VtxOffset * sizeof(ImDrawVert);
            glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, stride,
                                  gl_offset(first + offsetof(ImDrawVert, pos)));
            glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, stride,
                                  gl_offset(first + offsetof(ImDrawVert, uv)));
            glVertexAttribPointer(2, 4, GL_UNSIGNED_BYTE, GL_TRUE, stride,
                                  gl_offset(first + offsetof(ImDrawVert, col)));
            for (const PanelPlacing& placing : placings_of(frame, command)) {
                gl_stream_uniforms(placing_, placing);
                glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(command.ElemCount),
                               sizeof(ImDrawIdx) == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
                               gl_offset(command.IdxOffset * sizeof(ImDrawIdx)));
                ++calls;
            }
        }
    }
    return calls;
}

}  // namespace karst
