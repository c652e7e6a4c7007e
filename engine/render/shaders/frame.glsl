layout(constant_id = 0) const bool DRAFT = false;
layout(constant_id = 1) const bool GRID = false;

const int COVERS = 7;

layout(set = 0, binding = 0) uniform Frame {
    mat4 projection;  // From offsets from the eye.
    mat4 to_shadow;
    vec4 eye_and_grid;
    vec4 sun_and_texel;  // Toward the sun, and the width of a shadow texel in world units.
    vec4 right;  // With up and forward, the ray through a pixel. Its last number brightens dark materials.
    vec4 up;
    vec4 forward_and_fog;
    vec4 zenith_and_night;
    vec4 horizon_and_time;
    vec4 sunlight_and_least;  // The last is the editor's work light.
    vec4 nearer;  // From the wide shadow map to the fine one.
    vec4 paint_frame;  // A scale and an offset from X, and then from Z, to the ground's paint.
    vec4 ground_light;  // The same, to its part of the lightmap. It is zero if it has none.
    vec4 guides;  // The contours' interval, the rises of the steepest and of a nearly steep slope, and how ragged paint is.
    vec4 covers[4 * COVERS];  // Two rows of each one's material, and then the same for the other side of a comparison.
};

// Lifts the middle tones, and lets bright colours pale toward white without clipping.
vec3 toned(vec3 light) {
    return min(light * (1.9 * light + 0.42) / (light * (1.85 * light + 0.8) + 0.42), 1.0);
}

// The target is not an sRGB format, whose blending is slow on software drivers.
vec3 encoded(vec3 light) {
    vec3 root = sqrt(light);
    return DRAFT ? root * (1.14 - 0.14 * root) : pow(light, vec3(1.0 / 2.2));
}

// How much of a pixel the lines of a grid cover. Lines fade out before they crowd.
float grid_lines(vec3 position, vec3 pixel_size, vec3 weights, float pitch) {
    vec3 to_line = abs(fract(position / pitch + 0.5) - 0.5) * pitch / pixel_size;
    vec3 cover = clamp(1.0 - to_line, 0.0, 1.0) * clamp(pitch / pixel_size * 0.12 - 0.4, 0.0, 1.0) * weights;
    return max(cover.x, max(cover.y, cover.z));
}
