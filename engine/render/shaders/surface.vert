#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"
#include "light.glsl"
#include "materials.glsl"
#include "placing.glsl"

layout(push_constant) uniform Look { vec4 first_material; };

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in uvec2 role_and_in_repeats;
layout(location = 4) in uvec2 baked;

layout(location = 0) out vec3 texel;
layout(location = 1) out vec4 ambient;  // With baked light, a texel from the probes.
layout(location = 2) out vec3 direct;
layout(location = 3) out vec2 in_light_map;
layout(location = 4) out vec3 place;
layout(location = 5) flat out vec3 grid_weights;
layout(location = 6) out vec3 smooth_facing;
layout(location = 7) flat out vec4 tint_and_detail;
layout(location = 8) flat out vec4 glow_and_layer;
layout(location = 9) out vec3 in_shadow_map;

void main() {
    Material material = materials[uint(first_material.x) + role_and_in_repeats.x];
    vec3 facing = turned(normal.xyz), tint = material.tint_and_layer.rgb * (PLANTS ? plant_turn_and_shade.z : 1.0);
    place = placed(position);
    texel = texel_of(material, uv, role_and_in_repeats.y);
    direct = sunlight_and_least.rgb * max(dot(facing, sun_and_texel.xyz), 0.0);
    ambient = vec4(fill_on(facing), 1.0);
    in_light_map = vec2(0.0);
    if (BAKED && PLANTS) {  // It takes the light of the ground under it, less its own shadow.
        vec4 below = decoded(textureLod(lightmap, over_ground(plant_place_and_size.xyz), 0.0));
        ambient = vec4(below.rgb * (0.85 + 0.3 * facing.y), smoothstep(0.0, 0.4, below.a));
    } else if (BAKED) {
        bool is_mapped = normal.w > 0.75;  // Otherwise it reads the black corner of the lightmap.
        ambient = is_mapped ? vec4(0.0) : unpackUnorm4x8(baked.x | baked.y << 16);
        in_light_map = (is_mapped ? vec2(baked) / TEXEL_PARTS : vec2(1.0)) / vec2(textureSize(lightmap, 0));
    }
    // A plant's shadow is cast by another level of its detail, which must not shade it.
    vec3 clear = PLANTS ? place + sun_and_texel.xyz * 2.5 * plant_place_and_size.w : place;
    in_shadow_map = (to_shadow * vec4(clear + facing * sun_and_texel.w * (PLANTS ? 5.0 : 1.6 + nearer.w), 1.0)).xyz;
    vec3 size = abs(facing);
    grid_weights = 1.0 - step(max(size.x, max(size.y, size.z)), size) * step(0.6, size);
    smooth_facing = facing;
    tint_and_detail = vec4(tint, material.repeats_and_detail.z);
    glow_and_layer = material.glow_and_layer;
    gl_Position = projection * vec4(place - eye_and_grid.xyz, 1.0);
}
