#version 300 es
// One strip for each instance, along the curve of scene/stroke_shape.h. An arrowhead is a strip that narrows to nothing.

uniform vec2 framebuffer_size;
uniform int steps;  // 1 for a straight line.

layout(location = 0) in vec4 ends;
layout(location = 1) in vec4 shape;  // The half widths at both ends; then the scene's direction as a unit vector.
layout(location = 2) in vec4 tint;

out float offset;  // From the middle of the strip.
out float half_width;
flat out vec4 stroke_color;

void main() {
  float share = float(gl_VertexID >> 1) / float(steps);
  // Steps are short near the ends, where a wide curve turns.
  float t = mix(share, smoothstep(0.0, 1.0, share), 0.7);
  vec2 span = ends.zw - ends.xy;
  vec2 along = span * shape.zw;
  vec2 across = span - along;
  vec2 position = ends.xy + along * t * (1.5 + t * (t - 1.5)) + across * t * t * (3.0 - 2.0 * t);
  vec2 tangent = along * (1.5 + 3.0 * t * (t - 1.0)) + across * 6.0 * t * (1.0 - t);
  vec2 normal = vec2(-tangent.y, tangent.x) / max(length(tangent), 1e-6);

  offset = (float(gl_VertexID & 1) * 2.0 - 1.0) * (max(shape.x, shape.y) + 1.0);
  half_width = mix(shape.x, shape.y, t);
  stroke_color = vec4(tint.rgb * tint.a, tint.a);
  position += normal * offset;
  gl_Position = vec4((position / framebuffer_size * 2.0 - 1.0) * vec2(1, -1), 0, 1);
}
