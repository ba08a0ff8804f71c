# The library is made of these too, and shows nothing but its API.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

# In layer order: a module links, and includes, only modules above it.
add_library(karst_os STATIC os/linux.cpp os/mingw_paths.cpp os/web.cpp os/windows.cpp)
target_include_directories(karst_os PUBLIC .)
target_link_libraries(karst_os PUBLIC Threads::Threads "$<$<BOOL:${WIN32}>:ws2_32;iphlpapi;winmm>")
if(MINGW)
  target_link_options(karst_os INTERFACE LINKER:--wrap=mbrtowc,--undefined=__wrap_mbrtowc)
endif()

karst_module(core karst_os fmt::fmt glm::glm hwy::hwy utf8::cpp)
# Scalar, SSE4, AVX2, AVX-512 and NEON are enough kernels to build. They keep vectors in arrays, which SVE forbids.
# Older Highways have no names for SSE2 (bit 14), or for the kinds of AVX-512 below HWY_AVX3.
target_compile_definitions(karst_core PUBLIC
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|0x4000|(HWY_AVX3-1)|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")

karst_module(voxel karst_core)
karst_module(noise karst_voxel)
# GCC would leave each of the kernels' long chains of operations whole, and not interleave them.
target_compile_options(karst_noise PRIVATE "$<$<CXX_COMPILER_ID:GNU>:-fschedule-insns;-fsched-pressure>")
karst_module(mesh karst_voxel)
karst_module(light karst_voxel)
karst_module(texture karst_voxel)
karst_module(formats karst_voxel PNG::PNG TIFF::TIFF ${tiff_codecs} ZLIB::ZLIB tomlplusplus::tomlplusplus)

karst_module(field karst_noise)
# GCC would store an interval's two ends apart and load them as one vector, which stalls the CPU.
target_compile_options(karst_field PRIVATE -fno-tree-slp-vectorize)

karst_module(structures karst_field)
karst_module(landform karst_field)
karst_module(recipe karst_structures karst_landform karst_formats)
file(GLOB presets CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/recipes/*.toml)
karst_embed(karst_recipe embedded_presets ${presets})
karst_embed(karst_recipe embedded_tables ${PROJECT_SOURCE_DIR}/data/blocks.toml)
karst_embed(karst_recipe embedded_catalog ${PROJECT_SOURCE_DIR}/data/catalog.toml)
karst_embed(karst_recipe embedded_shapes ${PROJECT_SOURCE_DIR}/data/shapes.toml)
karst_module(terrain karst_recipe)
karst_module(physics karst_mesh)

karst_module(store karst_voxel SQLite::SQLite3 PkgConfig::zstd PkgConfig::xxhash)
karst_module(world karst_terrain karst_store karst_light)

karst_module(lod karst_world karst_mesh)
karst_module(scene karst_lod)


karst_module(exchange karst_scene karst_texture meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json)
file(GLOB templates CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/data/imports/*.txt)
karst_embed(karst_exchange embedded_templates ${templates})

karst_embed(karst_exchange embedded_minecraft_names ${PROJECT_SOURCE_DIR}/data/minecraft.toml)
karst_module(game karst_exchange karst_physics)

karst_module(api karst_game)
target_include_directories(karst_api PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(karst_api PRIVATE KARST_BUILD_VERSION="${PROJECT_VERSION}")
karst_embed(karst_api embedded_curves ${CMAKE_CURRENT_SOURCE_DIR}/light/curves.glsl)
if(NOT EMSCRIPTEN)
  include(${PROJECT_SOURCE_DIR}/cmake/libraries.cmake)
endif()

if(EMSCRIPTEN)
  set(imgui ${dependencies}/lib/libimgui.a)
  find_package(Opus REQUIRED)
  set(opus Opus::opus)
  set(network ${dependencies}/lib/libsodium.a websocket.js)
elseif(KARST_PROGRAM)
  set(imgui PkgConfig::imgui)
  set(graphics Vulkan::Vulkan PkgConfig::epoxy)
  set(sdl SDL2::SDL2)
  set(opus PkgConfig::opus)
  set(network PkgConfig::sodium enet PkgConfig::websockets)
else()
  return()
endif()

karst_module(sound karst_voxel ${opus})
karst_module(input karst_formats ${sdl})
karst_module(view karst_scene)
karst_module(render karst_view karst_texture ${graphics} ${imgui})
karst_shaders(karst_render ${CMAKE_CURRENT_SOURCE_DIR}/render/shaders)
karst_module(app karst_render karst_input karst_sound karst_game)
karst_module(net karst_game ${network})
karst_module(web karst_app karst_exchange karst_net)
if(EMSCRIPTEN)
  return()
endif()

karst_module(desktop karst_render karst_input karst_sound)
karst_module(xr karst_render PkgConfig::openxr)
karst_module(native karst_app karst_desktop karst_xr karst_net PkgConfig::qrcode)

karst_module(cli karst_native karst_exchange)
add_library(karst_main OBJECT cli/main.cpp)
# Parsing flags and printing results take no time to run, and long to optimise.
target_compile_options(karst_cli PRIVATE $<$<CONFIG:Release>:-O1>)
target_compile_options(karst_main PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(karst_main PUBLIC karst_cli PRIVATE CLI11::CLI11)
target_compile_definitions(karst_main PRIVATE KARST_VERSION="${PROJECT_VERSION}")
add_executable(karst)
target_link_libraries(karst PRIVATE karst_main)
if(KARST_SELF_CONTAINED)
  target_link_options(karst_main INTERFACE LINKER:--gc-sections)
endif()
if(WIN32)
  include(${PROJECT_SOURCE_DIR}/packaging/windows/programs.cmake)
endif()
