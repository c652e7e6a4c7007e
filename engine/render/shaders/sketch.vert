#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"

layout(push_constant) uniform Placing { vec4 offset_and_opacity; };

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 colour;
layout(location = 0) out vec4 shown;

void main() {
    shown = vec4(colour.rgb, colour.a * offset_and_opacity.w);
    gl_Position = projection * vec4(position + offset_and_opacity.xyz - eye_and_grid.xyz, 1.0);
    // A little nearer, so that a sketch wins against the surface that it lies on.
    gl_Position.z *= forward_and_fog.w > 0.0 ? 1.004 : 1.000001;
}
