// The corner, from -1 to 1, that each of six vertices has in a square of two triangles.
vec2 quad_corner(int vertex) {
    int index = vertex % 3 + vertex % 6 / 3;
    return vec2(index & 1, index >> 1) * 2.0 - 1.0;
}
