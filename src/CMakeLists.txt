# In layer order: a module links, and includes, only modules above it.
karst_module(core fmt::fmt glm::glm hwy::hwy Threads::Threads)
# Scalar, SSE4, AVX2 and AVX-512 are enough kernels to build.
target_compile_definitions(karst_core PUBLIC HWY_DISABLED_TARGETS=HWY_SSSE3)

karst_module(noise karst_core)
karst_module(mesh karst_core)
karst_module(light karst_core)
karst_module(sound karst_core)
karst_module(formats karst_core PNG::PNG tomlplusplus::tomlplusplus)

karst_module(field karst_noise)

karst_module(terrain karst_field karst_formats)
file(GLOB presets CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/recipes/*.toml)
karst_embed(karst_terrain embedded_presets ${presets})

karst_module(store karst_core SQLite::SQLite3 PkgConfig::zstd PkgConfig::xxhash)
karst_module(world karst_terrain karst_store karst_light)

karst_module(scene karst_world karst_mesh)
karst_module(game karst_world karst_mesh nlohmann_json::nlohmann_json)

karst_module(net karst_game PkgConfig::enet PkgConfig::sodium)
karst_module(render karst_scene Vulkan::Vulkan PkgConfig::imgui)
karst_shaders(karst_render ${CMAKE_CURRENT_SOURCE_DIR}/render/shaders)

karst_module(desktop karst_render karst_formats karst_sound SDL2::SDL2)
karst_module(xr karst_render PkgConfig::openxr)

karst_module(app karst_desktop karst_xr karst_net)

karst_module(cli karst_app)
add_executable(karst cli/main.cpp)
target_link_libraries(karst PRIVATE karst_cli CLI11::CLI11)
target_compile_definitions(karst PRIVATE KARST_VERSION="${PROJECT_VERSION}")
