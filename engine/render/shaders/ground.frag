#version 450
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"
#include "light.glsl"
#include "noise.glsl"
#include "shading.glsl"

layout(constant_id = 9) const bool GUIDES = false;
layout(constant_id = 10) const bool COMPARED = false;

layout(set = 0, binding = 7) uniform sampler2DArray paint;

layout(location = 0) in vec3 place;
layout(location = 0) out vec4 colour;

struct Cover { vec4 tint_and_layer; vec4 repeats_and_detail; float weight; };

// The two that show most. Taking away the third's weight keeps the blend whole where that changes.
void strongest(float weights[COVERS], out Cover first, out Cover second) {
    first = second = Cover(covers[0], covers[COVERS], 0.0);
    float third = 0.0;
    for (int slot = 0; slot < COVERS; slot++) {
        int row = (COMPARED ? 2 * COVERS : 0) + slot;
        Cover own = Cover(covers[row], covers[row + COVERS], weights[slot]);
        if (!DRAFT) {
            third = max(third, min(own.weight, second.weight));
            if (own.weight > second.weight) second = own.weight > first.weight ? first : own;
        }
        if (own.weight > first.weight) first = own;
    }
    first.weight += 1e-4 - third;
    second.weight -= third;
}

vec3 at_scale(Cover cover, vec2 uv, vec2 right, vec2 down, float scale) {
    vec2 repeats = cover.repeats_and_detail.xy * scale;
    return textureGrad(fine_atlas, vec3(uv * repeats, cover.tint_and_layer.w), right * repeats, down * repeats).rgb;
}

// From above, and from the side that a cliff faces. Far off it is larger, so that no repeat shows.
vec3 colour_of(Cover cover, vec3 at, bool faces_x, float side, float far) {
    vec3 right = dFdx(at), down = dFdy(at);
    vec2 uv = faces_x ? at.zy : at.xy, uv_right = faces_x ? right.zy : right.xy, uv_down = faces_x ? down.zy : down.xy;
    vec3 top = mix(at_scale(cover, at.xz, right.xz, down.xz, 1.0), at_scale(cover, at.zx, right.zx, down.zx, 0.11), far);
    vec3 wall = mix(at_scale(cover, -uv, uv_right, uv_down, 0.5), at_scale(cover, -uv, uv_right, uv_down, 0.09), far);
    return mix(top, wall, side) * cover.tint_and_layer.rgb;
}

vec3 with_guides(vec3 shown) {
    float rise = abs(normalize(cross(dFdx(place), dFdy(place))).y), pixel = fwidth(place.y) + 1e-6;
    if (guides.y > 0.0) shown = mix(shown, rise < guides.y ? vec3(1.0, 0.15, 0.1) : rise < guides.z ? vec3(1.0, 0.8, 0.1) : vec3(0.2, 0.8, 0.4), 0.45);
    for (int order = 0; order < 3 && guides.x > 0.0; order++) {
        float line = grid_lines(place + 0.003, vec3(pixel), vec3(0.0, 1.0, 0.0), guides.x * pow(5.0, float(order)));
        shown = mix(shown, vec3(1.0, 0.95, 0.8), line * 0.4);
    }
    return shown;
}

void main() {
    vec2 at = place.xz * paint_frame.xz + paint_frame.yw;
    vec4 some = texture(paint, vec3(at, 0.0)), more = texture(paint, vec3(at, 1.0));
    vec2 lean = more.zw * 2.0 - 256.0 / 255.0;
    vec3 facing = vec3(lean.x, sqrt(max(1.0 - dot(lean, lean), 0.01)), lean.y);
    float patchy = noise(place.xz * 0.021) - 0.5, ragged = noise((place.xz + place.y) * guides.w) - 0.5;
    float base = max(1.0 - dot(some, vec4(1.0)) - more.x - more.y, 0.0), edge = 0.7 * ragged;
    float weights[COVERS] = float[](base * (1.0 + edge), some.x * (1.0 - edge), some.y * (1.0 - 0.6 * edge), some.z * (1.0 - 0.2 * edge),
                                    some.w * (1.0 + 0.2 * edge), more.x * (1.0 - 0.8 * edge), more.y * (1.0 - 0.4 * edge));
    Cover first, second;
    strongest(weights, first, second);
    // A slow waver takes the repeats off their grid.
    vec3 wavering = place + vec3(1.0, 0.6, -0.8) * patchy * 4.0 + 0.2 * sin(place.zxx * 0.31);
    bool faces_x = abs(lean.x) > abs(lean.y) + 0.2 * ragged;
    float side = smoothstep(0.76, 0.64, facing.y + 0.12 * ragged), distance = length(place - eye_and_grid.xyz);
    vec3 albedo;
    if (DRAFT) {
        vec2 uv = side < 0.5 ? wavering.xz : -0.5 * (faces_x ? wavering.zy : wavering.xy);
        uv *= distance * (1.0 + ragged) > 70.0 ? 0.14 : 1.0;
        albedo = texture(draft_atlas, vec3(uv * first.repeats_and_detail.xy, first.tint_and_layer.w)).rgb * first.tint_and_layer.rgb;
    } else {
        float far = 0.15 + 0.7 * smoothstep(15.0, 120.0, distance), share = second.weight / (first.weight + second.weight);
        albedo = mix(colour_of(first, wavering, faces_x, side, far), colour_of(second, wavering, faces_x, side, far), smoothstep(0.25, 0.75, share));
    }
    albedo *= 1.0 + vec3(0.5, 0.36, 0.2) * patchy + 0.14 * ragged;
    if (DETAIL) {
        vec2 bump = texture(details, vec3(wavering.xz * first.repeats_and_detail.xy, first.repeats_and_detail.z)).xy * 2.0 - 1.0;
        facing = normalize(facing + vec3(bump.x, 0.0, -bump.y) * (1.0 - side) * step(0.0, first.repeats_and_detail.z));
    }
    vec4 around = BAKED ? decoded(texture(lightmap, over_ground(place))) : vec4(fill_on(facing), 1.0);
    around.a = sun_seen((to_shadow * vec4(place + facing * sun_and_texel.w * 3.0, 1.0)).xyz, around.a);
    albedo = TEXELS ? checked(over_ground(place)) : BAKED ? brightened(albedo) : albedo;
    vec3 light = albedo * (around.rgb + sunlight_and_least.rgb * around.a * max(dot(facing, sun_and_texel.xyz), 0.0));
    vec3 shown = finished(light, around, place, vec3(1.0, 0.0, 1.0));
    colour = vec4(GUIDES ? with_guides(shown) : shown, 1.0);
}
