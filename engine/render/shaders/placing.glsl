layout(constant_id = 8) const bool PLANTS = false;

layout(location = 5) in vec4 plant_place_and_size;
layout(location = 6) in vec3 plant_turn_and_shade;

vec3 turned(vec3 way) {
    vec2 turn = plant_turn_and_shade.xy;
    return PLANTS ? vec3(turn.x * way.x + turn.y * way.z, way.y, turn.x * way.z - turn.y * way.x) : way;
}

vec3 placed(vec3 point) {
    return PLANTS ? turned(point) * plant_place_and_size.w + plant_place_and_size.xyz : point;
}
