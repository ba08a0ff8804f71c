// Of SurfaceParameters: from 0 up for a small texture of a block, and from -1 down for a large one.
float layer_of(uint layer_and_flags) {
    const uint is_large = 1u << 21;
    float layer = float(layer_and_flags & 0xffffu);
    return (layer_and_flags & is_large) == 0u ? layer : -1.0 - layer;
}
