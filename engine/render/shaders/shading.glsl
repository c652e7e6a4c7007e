// What surfaces and the ground share, pixel by pixel.

layout(set = 0, binding = 2) uniform sampler2DArray fine_atlas;
layout(set = 0, binding = 3) uniform sampler2DArray draft_atlas;
layout(set = 0, binding = 4) uniform sampler2DShadow shadow_map;
layout(set = 0, binding = 5) uniform sampler2DArray details;

// Inside the shadow maps, a bake gives only the shadows of what is too far off to be in them.
float sun_seen(vec3 at, float baked) {
    vec2 near = at.xy * nearer.x + nearer.yz;
    bool is_near = max(abs(near.x), abs(near.y)) < 0.98;
    float inside = clamp((1.0 - max(abs(at.x), abs(at.y))) * 16.0, 0.0, 1.0);
    at.xy = (is_near ? near + vec2(2.0, 0.0) : at.xy) * vec2(0.25, 0.5) + vec2(0.25, 0.5);
    vec2 step = vec2(0.75, 0.25) / float(textureSize(shadow_map, 0).y);
    float lit = DRAFT ? texture(shadow_map, at) : 0.25 * (
        texture(shadow_map, at + vec3(step.x * 0.5, step.y, 0.0)) + texture(shadow_map, at + vec3(-step.y * 0.5, step.x, 0.0))
        + texture(shadow_map, at + vec3(-step.x * 0.5, -step.y, 0.0)) + texture(shadow_map, at + vec3(step.y * 0.5, -step.x, 0.0)));
    return mix(baked, lit * smoothstep(0.0, 0.35, baked), inside);
}

vec3 brightened(vec3 albedo) {
    return albedo * right.w / (1.0 + (right.w - 1.0) * max(albedo.r, max(albedo.g, albedo.b)));
}

vec3 checked(vec2 in_light_map) {
    ivec2 square = ivec2(in_light_map * vec2(textureSize(lightmap, 0)));
    return vec3((square.x ^ square.y) % 2 == 0 ? 0.25 : 0.6);
}

vec3 finished(vec3 light, vec4 around, vec3 place, vec3 grid_weights) {
    float haze = forward_and_fog.w / gl_FragCoord.w;
    haze /= 1.0 + haze;
    // The air nearby is lit no better than what is seen through it, so a dark room does not glow.
    vec3 fog = min(horizon_and_time.rgb, around.rgb * 0.8 + horizon_and_time.rgb * (haze * 2.0 + around.a * 0.5));
    vec3 shown = encoded(toned(mix(light, fog, haze)));
    if (!GRID) return shown;
    float line = grid_lines(place, fwidth(place) + 1e-7, grid_weights, eye_and_grid.w);
    return mix(shown, vec3(shown.g > 0.55 ? 0.1 : 0.95), 0.13 * line);
}
