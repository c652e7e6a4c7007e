float hashed(vec3 cell) {
    cell = fract(cell * 0.1031);
    cell += dot(cell, cell.zyx + 31.32);
    return fract((cell.x + cell.y) * cell.z);
}

float noise(vec2 at) {
    vec2 cell = floor(at), part = smoothstep(0.0, 1.0, at - cell);
    vec3 corner = vec3(cell, 7.0);
    return mix(mix(hashed(corner), hashed(corner + vec3(1, 0, 0)), part.x),
               mix(hashed(corner + vec3(0, 1, 0)), hashed(corner + vec3(1, 1, 0)), part.x), part.y);
}
