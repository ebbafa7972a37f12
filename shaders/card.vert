#version 300 es
// One rounded rectangle for each instance. Lengths are in pixels of the framebuffer, from its top left.

uniform vec2 framebuffer_size;

layout(location = 0) in vec4 corners;
layout(location = 1) in vec4 lengths;  // Corner radius, header height, border width, shadow blur.
layout(location = 2) in vec4 header;
layout(location = 3) in vec4 body;
layout(location = 4) in vec4 border;
layout(location = 5) in vec4 shadow;

out vec2 offset;  // From the middle.
flat out vec2 half_size;
flat out vec4 card_lengths;
flat out vec4 header_color;
flat out vec4 body_color;
flat out vec4 border_color;
flat out vec4 shadow_color;

vec4 premultiplied(vec4 color) { return vec4(color.rgb * color.a, color.a); }

void main() {
  vec2 side = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
  half_size = (corners.zw - corners.xy) / 2.0;
  offset = side * (half_size + 1.0 + 1.5 * lengths.w);
  card_lengths = lengths;
  header_color = premultiplied(header);
  body_color = premultiplied(body);
  border_color = premultiplied(border);
  shadow_color = premultiplied(shadow);
  vec2 position = corners.xy + half_size + offset;
  gl_Position = vec4((position / framebuffer_size * 2.0 - 1.0) * vec2(1, -1), 0, 1);
}
