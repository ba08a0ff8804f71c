file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX shader_lengths)
add_executable(karst_shader_lengths shader_lengths.cpp)
target_link_libraries(karst_shader_lengths PRIVATE karst_render)

add_executable(karst_bench EXCLUDE_FROM_ALL ${sources})
target_link_libraries(karst_bench PRIVATE karst_cli Karst::karst ZLIB::ZLIB CLI11::CLI11)
# These use the public API, whose names would clash with the engine's in one batch.
set_source_files_properties(mesh_bench.cpp noise_bench.cpp smooth_bench.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# The baseline for light is the plain twin that the tests use.
target_include_directories(karst_bench PRIVATE ${PROJECT_SOURCE_DIR}/tests)
karst_unity(karst_bench 8)
target_precompile_headers(karst_bench PRIVATE ${PROJECT_SOURCE_DIR}/cmake/common.hpp <nlohmann/json.hpp>)
