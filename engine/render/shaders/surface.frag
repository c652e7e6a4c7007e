#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"
#include "light.glsl"

layout(constant_id = 2) const int PASS = 0;
const int OPAQUE = 0, CUTOUT = 1, LIQUID = 2, UNSEEN = 3;

layout(set = 0, binding = 2) uniform sampler2DArray fine_atlas;
layout(set = 0, binding = 3) uniform sampler2DArray draft_atlas;
layout(set = 0, binding = 4) uniform sampler2DShadow shadow_map;
layout(set = 0, binding = 5) uniform sampler2DArray details;

layout(location = 0) in vec3 texel;
layout(location = 1) in vec3 ambient;
layout(location = 2) in vec3 direct;
layout(location = 3) in vec3 in_shadow_map;
layout(location = 4) in vec3 place;
layout(location = 5) flat in vec3 grid_weights;
layout(location = 6) in vec3 smooth_facing;
layout(location = 7) flat in vec4 tint_and_detail;
layout(location = 8) flat in vec4 glow_and_layer;

layout(location = 0) out vec4 colour;

float sunlit() {
    if (DRAFT) return texture(shadow_map, in_shadow_map);
    vec2 step = vec2(0.75, 0.25) / vec2(textureSize(shadow_map, 0));
    return 0.25 * (texture(shadow_map, in_shadow_map + vec3(step.x, step.y, 0.0))
                 + texture(shadow_map, in_shadow_map + vec3(-step.y, step.x, 0.0))
                 + texture(shadow_map, in_shadow_map + vec3(-step.x, -step.y, 0.0))
                 + texture(shadow_map, in_shadow_map + vec3(step.y, -step.x, 0.0)));
}

vec4 from_atlas(vec3 at) {
    return DRAFT ? texture(draft_atlas, at) : texture(fine_atlas, at);
}

// The normal map's frame comes from how the texture runs across the screen, so vertices need no tangents.
vec3 bent(vec3 facing, vec2 lean) {
    vec3 after_y = cross(dFdy(place), facing), after_x = cross(facing, dFdx(place));
    vec2 uv_x = dFdx(texel.xy), uv_y = dFdy(texel.xy);
    float handedness = sign(dot(dFdx(place), after_y));
    vec3 across = after_y * uv_x.x + after_x * uv_y.x, down = after_y * uv_x.y + after_x * uv_y.y;
    across *= handedness / max(length(across), 1e-18);
    down *= handedness / max(length(down), 1e-18);
    return normalize(across * lean.x - down * lean.y + facing * sqrt(max(1.0 - dot(lean, lean), 0.02)));
}

vec3 detailed(vec3 albedo, float sunlit) {
    vec3 detail = texture(details, vec3(texel.xy, tint_and_detail.w)).rgb;
    detail = tint_and_detail.w < 0.0 ? vec3(0.0, 0.0, 1.0) : vec3(detail.xy * 2.0 - 256.0 / 255.0, detail.z);
    vec3 flat_facing = normalize(smooth_facing), facing = bent(flat_facing, detail.xy), sun = sun_and_texel.xyz;
    vec3 to_eye = forward_and_fog.w > 0.0 ? normalize(eye_and_grid.xyz - place) : -forward_and_fog.xyz;
    vec3 direct = SUNLIGHT * sunlit * max(dot(facing, sun), 0.0) * min(max(dot(flat_facing, sun), 0.0) * 8.0, 1.0);
    float spread = max(detail.z * detail.z * detail.z * detail.z, 0.002), aligned = dot(facing, normalize(sun + to_eye));
    float lobe = aligned * aligned * (spread - 1.0) + 1.0, grazing = 1.0 - max(dot(facing, to_eye), 0.0);
    float sheen = (0.04 + 0.5 * grazing * grazing * grazing * grazing) * (1.0 - detail.z) * (1.0 - detail.z);
    vec3 shine = direct * min(0.02 * spread / (lobe * lobe) * (1.0 - spread), 2.0) + HORIZON * sheen;
    return albedo * tint_and_detail.rgb * (fill_on(facing) + direct) + shine;
}

void main() {
    vec4 surface = from_atlas(texel);
    float sun = PASS == UNSEEN ? 1.0 : sunlit();
    vec3 light = DETAIL ? detailed(surface.rgb, sun) : surface.rgb * (ambient + direct * sun);
    if (GLOW) light += glow_and_layer.rgb * from_atlas(vec3(texel.xy, glow_and_layer.w)).rgb;
    light = light * 1.55 / (1.0 + 0.55 * max(light.r, max(light.g, light.b)));
    float haze = forward_and_fog.w / gl_FragCoord.w;
    vec3 shown = encoded(mix(light, HORIZON, haze / (1.0 + haze)));
    if (GRID) {
        vec3 pixel_size = fwidth(place) + 1e-7;
        float line = grid_lines(place, pixel_size, grid_weights, eye_and_grid.w);
        shown = mix(shown, vec3(shown.g > 0.55 ? 0.1 : 0.95), 0.13 * line);
    }
    if (PASS == CUTOUT && surface.a < 0.5) discard;
    colour = vec4(shown, PASS == LIQUID ? 0.7 * surface.a : PASS == UNSEEN ? 0.3 : 1.0);
}
