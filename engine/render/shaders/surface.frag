#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"

layout(constant_id = 2) const int PASS = 0;
const int OPAQUE = 0, CUTOUT = 1, LIQUID = 2, UNSEEN = 3;

layout(set = 0, binding = 2) uniform sampler2DArray fine_atlas;
layout(set = 0, binding = 3) uniform sampler2DArray draft_atlas;
layout(set = 0, binding = 4) uniform sampler2DShadow shadow_map;

layout(location = 0) in vec3 texel;
layout(location = 1) in vec3 ambient;
layout(location = 2) in vec3 direct;
layout(location = 3) in vec3 in_shadow_map;
layout(location = 4) in vec3 place;
layout(location = 5) flat in vec3 grid_weights;

layout(location = 0) out vec4 colour;

float sunlit() {
    if (DRAFT) return texture(shadow_map, in_shadow_map);
    vec2 step = vec2(0.75, 0.25) / vec2(textureSize(shadow_map, 0));
    return 0.25 * (texture(shadow_map, in_shadow_map + vec3(step.x, step.y, 0.0))
                 + texture(shadow_map, in_shadow_map + vec3(-step.y, step.x, 0.0))
                 + texture(shadow_map, in_shadow_map + vec3(-step.x, -step.y, 0.0))
                 + texture(shadow_map, in_shadow_map + vec3(step.y, -step.x, 0.0)));
}

void main() {
    vec4 surface = DRAFT ? texture(draft_atlas, texel) : texture(fine_atlas, texel);
    vec3 light = surface.rgb * (ambient + direct * (PASS == UNSEEN ? 1.0 : sunlit()));
    light = light * 1.55 / (1.0 + 0.55 * max(light.r, max(light.g, light.b)));
    float haze = forward_and_fog.w / gl_FragCoord.w;
    vec3 shown = encoded(mix(light, HORIZON, haze / (1.0 + haze)));
    if (GRID) {
        vec3 pixel_size = fwidth(place) + 1e-7;
        float line = grid_lines(place, pixel_size, grid_weights, eye_and_grid.w);
        shown = mix(shown, vec3(shown.g > 0.55 ? 0.1 : 0.95), 0.13 * line);
    }
    if (PASS == CUTOUT && surface.a < 0.5) discard;
    colour = vec4(shown, PASS == LIQUID ? 0.7 : PASS == UNSEEN ? 0.3 : 1.0);
}
