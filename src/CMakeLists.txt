# In layer order: a module links, and includes, only modules above it.
karst_module(core fmt::fmt glm::glm hwy::hwy Threads::Threads)
# Scalar, SSE4, AVX2 and AVX-512 are enough kernels to build.
target_compile_definitions(karst_core PUBLIC HWY_DISABLED_TARGETS=HWY_SSSE3)

karst_module(noise karst_core)
karst_module(mesh karst_core)
karst_module(formats karst_core PNG::PNG tomlplusplus::tomlplusplus)

karst_module(field karst_noise)

karst_module(terrain karst_field karst_formats)
file(GLOB presets CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/recipes/*.toml)
karst_embed(karst_terrain embedded_presets ${presets})
