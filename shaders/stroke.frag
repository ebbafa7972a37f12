#version 300 es
precision highp float;

in float offset;
in float half_width;
flat in vec4 stroke_color;

out vec4 color;

void main() { color = stroke_color * clamp(half_width + 0.5 - abs(offset), 0.0, 1.0); }
