#version 300 es
precision highp float;

in vec2 offset;
flat in vec2 half_size;
flat in vec4 card_lengths;
flat in vec4 header_color;
flat in vec4 body_color;
flat in vec4 border_color;
flat in vec4 shadow_color;

out vec4 color;

// Negative inside.
float distance_to_outline(vec2 point) {
  float radius = min(card_lengths.x, min(half_size.x, half_size.y));
  vec2 beyond = abs(point) - half_size + radius;
  return length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - radius;
}

float coverage(float signed_distance) { return clamp(0.5 - signed_distance, 0.0, 1.0); }

void main() {
  float outline = distance_to_outline(offset);
  vec4 fill = mix(body_color, header_color, coverage(offset.y + half_size.y - card_lengths.y));
  vec4 card = card_lengths.z > 0.0 ? mix(border_color, fill, coverage(outline + card_lengths.z)) : fill;
  float blur = max(card_lengths.w, 0.01);
  float shade = 1.0 - smoothstep(-blur, blur, distance_to_outline(offset - vec2(0, 0.4 * blur)));
  color = mix(shadow_color * shade, card, coverage(outline));
}
