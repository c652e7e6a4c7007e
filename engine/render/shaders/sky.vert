#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"

layout(location = 0) out vec3 ray;

void main() {
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0;
    ray = forward_and_fog.xyz + right.xyz * corner.x - up.xyz * corner.y;
    gl_Position = vec4(corner, 0.0, 1.0);
}
