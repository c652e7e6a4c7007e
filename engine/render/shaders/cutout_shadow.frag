#version 450

layout(set = 0, binding = 3) uniform sampler2DArray draft_atlas;

layout(location = 0) in vec3 texel;

void main() {
    if (texture(draft_atlas, texel).a < 0.5) discard;
}
