layout(constant_id = 3) const bool DETAIL = false;
layout(constant_id = 4) const bool GLOW = false;
layout(constant_id = 5) const bool BAKED = false;
layout(constant_id = 6) const bool TEXELS = false;
layout(constant_id = 7) const bool SHADOWED = true;

layout(set = 0, binding = 6) uniform sampler2D lightmap;

const float BRIGHTEST = 4.0, TEXEL_PARTS = 8.0;

// Stands in for baked light. It differs for every side of a room, so that shapes read where the sun does not reach.
vec3 fill_on(vec3 facing) {
    vec3 sun = sun_and_texel.xyz;
    vec3 fill = mix(vec3(0.26, 0.24, 0.23), vec3(0.44, 0.49, 0.58), facing.y * 0.5 + 0.5);
    return fill * (1.0 + 0.2 * dot(facing, sun) + 0.13 * dot(facing, vec3(-sun.z, 0.0, sun.x)));
}

// The light that arrives besides the sun's, and how much of the sun is seen.
vec4 decoded(vec4 baked) {
    vec3 light = baked.rgb * baked.rgb * BRIGHTEST;
    return vec4(light + max(sunlight_and_least.w - light.g, 0.0), baked.a);
}

vec2 over_ground(vec3 place) {
    return place.xz * ground_light.xz + ground_light.yw;
}
