#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"
#include "casting.glsl"

layout(location = 0) in vec3 position;

void main() {
    gl_Position = cast_from(position);
}
