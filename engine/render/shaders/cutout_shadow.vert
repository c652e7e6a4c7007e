#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"
#include "casting.glsl"
#include "materials.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec2 uv;
layout(location = 2) in uvec2 role_and_in_repeats;

layout(location = 0) out vec3 texel;

void main() {
    texel = texel_of(materials[role_and_in_repeats.x], uv, role_and_in_repeats.y);
    gl_Position = cast_from(position);
}
