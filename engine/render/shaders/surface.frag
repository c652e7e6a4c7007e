#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"
#include "light.glsl"
#include "shading.glsl"

layout(constant_id = 2) const int PASS = 0;
layout(constant_id = 8) const bool PLANTS = false;
const int OPAQUE = 0, CUTOUT = 1, LIQUID = 2, UNSEEN = 3;

layout(location = 0) in vec3 texel;
layout(location = 1) in vec4 ambient;
layout(location = 2) in vec3 direct;
layout(location = 3) in vec2 in_light_map;
layout(location = 4) in vec3 place;
layout(location = 5) flat in vec3 grid_weights;
layout(location = 6) in vec3 smooth_facing;
layout(location = 7) flat in vec4 tint_and_detail;
layout(location = 8) flat in vec4 glow_and_layer;
layout(location = 9) in vec3 in_shadow_map;

layout(location = 0) out vec4 colour;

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

vec4 arriving() {
    if (PASS == UNSEEN) return vec4(0.7, 0.7, 0.7, 0.0);
    vec4 around = BAKED && !PLANTS ? decoded(texture(lightmap, in_light_map) + ambient) : ambient;
    return SHADOWED ? vec4(around.rgb, sun_seen(in_shadow_map, around.a)) : around;
}

vec3 to_eye() {
    return forward_and_fog.w > 0.0 ? normalize(eye_and_grid.xyz - place) : -forward_and_fog.xyz;
}

vec3 detailed(vec3 albedo, vec4 around) {
    vec3 detail = texture(details, vec3(texel.xy, tint_and_detail.w)).rgb;
    detail = tint_and_detail.w < 0.0 ? vec3(0.0, 0.0, 1.0) : vec3(detail.xy * 2.0 - 256.0 / 255.0, detail.z);
    vec3 flat_facing = normalize(smooth_facing), facing = bent(flat_facing, detail.xy), sun = sun_and_texel.xyz;
    vec3 sunlight = sunlight_and_least.rgb * around.a * max(dot(facing, sun), 0.0);
    sunlight *= min(max(dot(flat_facing, sun), 0.0) * 8.0, 1.0);
    // A lightmap has no direction, so its light is taken to come mostly from above.
    vec3 fill = around.rgb * (1.0 + dot(facing - flat_facing, vec3(0.0, 0.5, 0.0) + 0.3 * sun + 0.4 * flat_facing));
    float spread = max(detail.z * detail.z * detail.z * detail.z, 0.002), aligned = dot(facing, normalize(sun + to_eye()));
    float lobe = aligned * aligned * (spread - 1.0) + 1.0, grazing = 1.0 - max(dot(facing, to_eye()), 0.0);
    float sheen = (0.04 + 0.5 * grazing * grazing * grazing * grazing) * (1.0 - detail.z) * (1.0 - detail.z);
    vec3 shine = sunlight * min(0.02 * spread / (lobe * lobe) * (1.0 - spread), 2.0) + around.rgb * sheen;
    return albedo * (fill + sunlight) + shine;
}

// Ripples that mirror the sky and the sun, more as they are seen more from the side. The last is how much.
vec4 mirrored(vec4 around) {
    float time = horizon_and_time.w;
    vec2 at = place.xz + place.y;
    vec2 lean = sin(at * 2.3 + at.yx * 1.1 + time * vec2(1.3, 0.9)) + 0.6 * sin(at.yx * 5.3 - at * 3.1 + time * 1.7);
    vec3 eye = to_eye(), facing = normalize(smooth_facing + vec3(lean.x, 0.0, lean.y) * 0.035), away = reflect(-eye, facing);
    float grazing = 1.0 - abs(dot(eye, facing)), glint = max(dot(away, sun_and_texel.xyz) - 0.992, 0.0) * 125.0;
    vec3 sky = min(mix(horizon_and_time.rgb, zenith_and_night.rgb, sqrt(abs(away.y))), around.rgb * 2.0);
    float share = 0.06 + 0.8 * grazing * grazing * grazing * grazing;
    return vec4(sky + sunlight_and_least.rgb * around.a * glint * glint * 3.0 / share, share);
}

void main() {
    vec4 surface = from_atlas(PASS == LIQUID ? texel + vec3(0.02, 0.013, 0.0) * horizon_and_time.w : texel);
    vec4 around = arriving();
    vec3 albedo = surface.rgb * tint_and_detail.rgb;
    if (BAKED) albedo = brightened(albedo);
    if (TEXELS) albedo = ambient != vec4(0.0) ? vec3(0.5, 0.15, 0.6) : checked(in_light_map);
    vec3 light = DETAIL && !TEXELS ? detailed(albedo, around) : albedo * (around.rgb + direct * around.a);
    vec4 mirror = PASS == LIQUID ? mirrored(around) : vec4(0.0);
    if (PASS == LIQUID) light = mix(light, mirror.rgb, mirror.a);
    if (GLOW) light += glow_and_layer.rgb * from_atlas(vec3(texel.xy, glow_and_layer.w)).rgb;
    vec3 shown = finished(light, around, place, grid_weights);
    if (PASS == CUTOUT && surface.a < 0.5) discard;
    colour = vec4(shown, PASS == LIQUID ? (0.7 + 0.3 * mirror.a) * surface.a : PASS == UNSEEN ? 0.3 : 1.0);
}
