#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"
#include "noise.glsl"

layout(location = 0) in vec3 ray;
layout(location = 0) out vec4 colour;

vec3 above(vec3 direction) {
    float near_sun = dot(direction, sun_and_texel.xyz), night = zenith_and_night.w, rise = direction.y;
    vec3 horizon = horizon_and_time.rgb, sunlight = sunlight_and_least.rgb;
    vec3 light = mix(horizon, zenith_and_night.rgb, rise / (rise + 0.2) * 1.2) + sunlight * 0.004 / (1.008 - near_sun);
    light += sunlight * smoothstep(0.0, 0.00006, near_sun - mix(0.9998, 0.9992, night)) * 7.0;
    if (night > 0.0) {
        vec3 cell = floor(direction * 130.0);
        float star = max(hashed(cell) - 0.975, 0.0) * 40.0;
        light += night * star * star * min(rise * 5.0, 1.0) * max(1.0 - 3.2 * length(direction * 130.0 - cell - 0.5), 0.0) * 1.6;
    }
    vec2 overhead = direction.xz / (rise + 0.16) * vec2(1.3, 2.4);
    float cloud = 0.62 * noise(overhead) + 0.38 * noise(overhead * 2.7);
    if (!DRAFT) cloud += 0.16 * noise(overhead * 7.0) - 0.08;
    vec3 lit = horizon * 0.9 + sunlight * (0.2 + 0.3 * near_sun * near_sun) * (1.0 - 0.8 * night);
    return mix(light, lit, smoothstep(0.52, 0.85, cloud) * min(rise * 6.0, 0.8));
}

void main() {
    vec3 direction = normalize(ray), horizon = horizon_and_time.rgb;
    float rise = abs(direction.y);
    vec3 ground = GRID ? vec3(0.028, 0.033, 0.045) : horizon * 0.45;
    vec3 shown = encoded(toned(direction.y > 0.0 ? above(direction) : mix(horizon, ground, rise / (rise + 0.03) * 1.02)));
    if (GRID) {
        float reach = -eye_and_grid.y / direction.y, pitch = eye_and_grid.w;
        vec3 place = eye_and_grid.xyz + direction * reach;
        vec3 pixel_size = fwidth(place) + 1e-7, level = vec3(1.0, 0.0, 1.0) * step(0.0, reach);
        shown = mix(shown, vec3(0.8), max(0.16 * grid_lines(place, pixel_size, level, pitch),
                                          0.34 * grid_lines(place, pixel_size, level, pitch * 8.0)));
        vec3 on_axis = clamp(1.2 - abs(place) / pixel_size, 0.0, 0.8) * level * min(rise * 20.0, 1.0);
        shown = mix(mix(shown, vec3(0.9, 0.35, 0.35), on_axis.z), vec3(0.35, 0.55, 0.95), on_axis.x);
    }
    bool orthographic = forward_and_fog.w == 0.0;
    colour = vec4(orthographic ? vec3(0.105, 0.115, 0.14) : shown, 1.0);
}
