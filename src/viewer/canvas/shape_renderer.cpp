#include "viewer/canvas/shape_renderer.h"

#include <GLES3/gl3.h>
#include <emscripten/html5_webgl.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <span>

#include "core/embedded_file.h"
#include "core/error.h"
#include "viewer/ui/paint.h"
#include "viewer/window.h"

namespace tl {

std::span<const EmbeddedFile> shader_files();

namespace canvas {
namespace {

constexpr int curve_steps = 16;
// Every instance is two vectors of four floats, and then its colours.
constexpr std::size_t vector_size = 4 * sizeof(float);
static_assert(sizeof(Card) == 2 * vector_size + 4 * sizeof(Color) && sizeof(Strip) == 2 * vector_size + sizeof(Color));

void attach_shader(GLuint program, GLenum type, const std::string& file) {
  const std::string_view source = std::ranges::find(shader_files(), file, &EmbeddedFile::name)->text();
  const char* text = source.data();
  const auto length = static_cast<GLint>(source.size());
  const GLuint shader = glCreateShader(type);
  glShaderSource(shader, 1, &text, &length);
  glCompileShader(shader);
  glAttachShader(program, shader);
  glDeleteShader(shader);
}

}  // namespace

void Shapes::clear() {
  curves.clear();
  lines.clear();
  cards.clear();
}

ShapeRenderer::ShapeRenderer() { make_pipelines(); }

ShapeRenderer::~ShapeRenderer() {
  if (graphics_number_ != Window::current()->graphics_number()) return;
  for (const Pipeline& pipeline : {cards_, strips_}) {
    glDeleteBuffers(1, &pipeline.buffer);
    glDeleteVertexArrays(1, &pipeline.vertex_array);
    glDeleteProgram(pipeline.program);
  }
}

void ShapeRenderer::make_pipelines() const {
  cards_ = make_pipeline("card", 4);
  strips_ = make_pipeline("stroke", 1);
  graphics_number_ = Window::current()->graphics_number();
}

ShapeRenderer::Pipeline ShapeRenderer::make_pipeline(const char* name, unsigned color_count) {
  Pipeline pipeline{.program = glCreateProgram()};
  attach_shader(pipeline.program, GL_VERTEX_SHADER, concat(name, ".vert"));
  attach_shader(pipeline.program, GL_FRAGMENT_SHADER, concat(name, ".frag"));
  glLinkProgram(pipeline.program);
  GLint is_linked = GL_FALSE;
  glGetProgramiv(pipeline.program, GL_LINK_STATUS, &is_linked);
  // Nothing links in a context that was just lost. The pipelines are made again when it is back.
  if (emscripten_is_webgl_context_lost(emscripten_webgl_get_current_context())) return pipeline;
  if (is_linked == GL_FALSE) fail_unsupported("This browser could not compile the viewer's ", name, " shader.");
  pipeline.framebuffer_size = glGetUniformLocation(pipeline.program, "framebuffer_size");
  pipeline.steps = glGetUniformLocation(pipeline.program, "steps");

  glGenVertexArrays(1, &pipeline.vertex_array);
  glGenBuffers(1, &pipeline.buffer);
  glBindVertexArray(pipeline.vertex_array);
  glBindBuffer(GL_ARRAY_BUFFER, pipeline.buffer);
  const auto stride = static_cast<GLsizei>(2 * vector_size + color_count * sizeof(Color));
  std::size_t offset = 0;
  for (GLuint location = 0; location < 2 + color_count; ++location) {
    const bool is_color = location >= 2;
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location, 4, is_color ? GL_UNSIGNED_BYTE : GL_FLOAT, is_color, stride,
                          reinterpret_cast<const void*>(offset));
    glVertexAttribDivisor(location, 1);
    offset += is_color ? sizeof(Color) : vector_size;
  }
  glBindVertexArray(0);
  return pipeline;
}

void ShapeRenderer::add_to(ImDrawList& list, const Shapes& shapes) const {
  struct Call {
    const ShapeRenderer* renderer;
    const Shapes* shapes;
  } call{this, &shapes};
  list.AddCallback(
      [](const ImDrawList*, const ImDrawCmd* command) {
        Call stored{};
        std::memcpy(&stored, command->UserCallbackData, sizeof stored);
        stored.renderer->draw(*stored.shapes, command->ClipRect);
      },
      &call, sizeof call);
  list.AddCallback(ImDrawCallback_ResetRenderState, nullptr);
}

void ShapeRenderer::draw(const Shapes& shapes, const ImVec4& clip) const {
  if (graphics_number_ != Window::current()->graphics_number()) make_pipelines();
  const ImDrawData& data = *ImGui::GetDrawData();
  const ImVec2 pixels = ImTrunc(data.DisplaySize * data.FramebufferScale);
  ui::clip_to(clip);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  const auto draw_all = [&](const Pipeline& pipeline, const auto& instances, int steps) {
    if (instances.empty()) return;
    glUseProgram(pipeline.program);
    glUniform2f(pipeline.framebuffer_size, pixels.x, pixels.y);
    if (pipeline.steps >= 0) glUniform1i(pipeline.steps, steps);
    glBindVertexArray(pipeline.vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, pipeline.buffer);
    glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(std::span(instances).size_bytes()), instances.data(),
                 GL_STREAM_DRAW);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 2 * (steps + 1), static_cast<GLsizei>(instances.size()));
  };
  draw_all(strips_, shapes.curves, curve_steps);
  draw_all(strips_, shapes.lines, 1);
  draw_all(cards_, shapes.cards, 1);
}

}  // namespace canvas
}  // namespace tl
