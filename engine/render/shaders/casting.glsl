#include "placing.glsl"

layout(push_constant) uniform Cascade { vec4 scale_and_offset; };

vec4 cast_from(vec3 point) {
    vec4 seen = to_shadow * vec4(placed(point), 1.0);
    return vec4(seen.xy * scale_and_offset.x + scale_and_offset.yz, seen.zw);
}
