#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"

struct Material {
    vec4 tint_and_layer;
    vec4 repeats_per_unit;
};
layout(set = 0, binding = 1) readonly buffer Materials { Material materials[]; };

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in uvec2 role_and_in_repeats;

layout(location = 0) out vec3 texel;
layout(location = 1) out vec3 ambient;
layout(location = 2) out vec3 direct;
layout(location = 3) out vec3 in_shadow_map;
layout(location = 4) out vec3 place;
layout(location = 5) flat out vec3 grid_weights;

void main() {
    Material material = materials[role_and_in_repeats.x];
    vec3 facing = normal.xyz, sun = sun_and_texel.xyz;
    float toward_sun = dot(facing, sun);
    texel = vec3(role_and_in_repeats.y == 1u ? uv : uv * material.repeats_per_unit.xy, material.tint_and_layer.w);

    // The fill differs for every side of a room, so that shapes read where the sun does not reach.
    vec3 fill = mix(vec3(0.30, 0.28, 0.27), vec3(0.56, 0.61, 0.72), facing.y * 0.5 + 0.5);
    fill *= 1.0 + 0.2 * toward_sun + 0.13 * dot(facing, vec3(-sun.z, 0.0, sun.x));
    ambient = material.tint_and_layer.rgb * fill;
    direct = material.tint_and_layer.rgb * vec3(0.98, 0.87, 0.68) * max(toward_sun, 0.0);

    in_shadow_map = (to_shadow * vec4(position + facing * sun_and_texel.w * 1.6, 1.0)).xyz;
    in_shadow_map.xy = in_shadow_map.xy * 0.5 + 0.5;
    place = position;
    vec3 size = abs(facing);
    grid_weights = 1.0 - step(max(size.x, max(size.y, size.z)), size) * step(0.6, size);
    gl_Position = projection * vec4(position - eye_and_grid.xyz, 1.0);
}
