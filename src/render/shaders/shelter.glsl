// Whether the frame's RainShelter keeps a place dry. It knows only of those near the eye.
bool is_sheltered(vec3 position) {
    ivec3 cell = ivec3(floor(position - frame.shelter_corner.xyz));
    return frame.shelter_corner.w != 0.0 && (cell & 31) == cell && (flare_occluders(rain_shelter, (cell.y & 31) * 32 + (cell.z & 31)) >> (cell.x & 31) & 1u) != 0u;
}
