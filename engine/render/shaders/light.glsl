layout(constant_id = 3) const bool DETAIL = false;
layout(constant_id = 4) const bool GLOW = false;

const vec3 SUNLIGHT = vec3(0.98, 0.87, 0.68);

// It differs for every side of a room, so that shapes read where the sun does not reach.
vec3 fill_on(vec3 facing) {
    vec3 sun = sun_and_texel.xyz;
    vec3 fill = mix(vec3(0.30, 0.28, 0.27), vec3(0.56, 0.61, 0.72), facing.y * 0.5 + 0.5);
    return fill * (1.0 + 0.2 * dot(facing, sun) + 0.13 * dot(facing, vec3(-sun.z, 0.0, sun.x)));
}
