#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"

layout(location = 0) in vec3 position;
layout(location = 0) out vec3 place;

void main() {
    place = position;
    gl_Position = projection * vec4(position - eye_and_grid.xyz, 1.0);
}
