// The end of every shader's ES form. Shaders work in Vulkan's clip space and in linear light, and
// this suits the result to the framebuffer.
#undef main

void main() {
#ifdef HAS_INSTANCE
    load_instance();
#endif
    shader_main();
#ifdef VERTEX
    gl_Position.yz = vec2(gl_Position.y * pass.from_vulkan_clip.x, dot(gl_Position.zw, pass.from_vulkan_clip.yz));
#elif !defined(CASTING)
#ifdef FADING
    if (is_discarded) discard;
#endif
    if (pass.from_vulkan_clip.w != 0.0) {
        mediump vec3 linear = clamp(pixel.rgb, 0.0, 1.0);
        pixel.rgb = min(linear * 12.92, 1.055 * exp2(log2(max(linear, 0.0031308)) / 2.4) - 0.055);
    }
#endif
}
