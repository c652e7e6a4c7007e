struct Material {
    vec4 tint_and_layer;
    vec4 repeats_and_detail;  // Repeats to a world unit, and the layer of detail or -1.
    vec4 glow_and_layer;
};

layout(set = 0, binding = 1) readonly buffer Materials { Material materials[]; };

vec3 texel_of(Material material, vec2 uv, uint in_repeats) {
    return vec3(in_repeats == 1u ? uv : uv * material.repeats_and_detail.xy, material.tint_and_layer.w);
}
