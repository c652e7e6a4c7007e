#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"

layout(location = 0) in vec3 ray;
layout(location = 0) out vec4 colour;

void main() {
    vec3 direction = normalize(ray);
    float rise = abs(direction.y), near_sun = max(dot(direction, sun_and_texel.xyz), 0.0);
    vec3 light = direction.y > 0.0 ? mix(HORIZON, vec3(0.10, 0.24, 0.58), rise / (rise + 0.22) * 1.2)
                                   : mix(HORIZON, vec3(0.028, 0.033, 0.045), rise / (rise + 0.02) * 1.02);
    float glow = 0.004 / (1.0035 - near_sun);
    vec3 shown = encoded(min(light + vec3(1.0, 0.85, 0.6) * glow * step(0.0, direction.y), 1.0));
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
