find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/tests/(chaos/|faults/|fuzz/main|xr/loopback)")
if(NOT KARST_PROGRAM)
  set(KARST_TEST_FOLDERS "core|field|formats|light|mesh|noise|release|scene|terrain"
      CACHE STRING "Without the program, the folders of tests to build besides api")
  list(FILTER sources INCLUDE REGEX "/tests/(support|api|${KARST_TEST_FOLDERS})/")
  list(FILTER sources EXCLUDE REGEX "/tables_test")
elseif(WIN32)
  # These drive Xvfb and Monado, or limit a process's memory.
  list(FILTER sources EXCLUDE REGEX "/tests/(xr/|app/window_test|cli/limits_test)")
endif()
# The names of the public API would clash with the engine's in the precompiled header.
set(api_sources ${sources})
list(FILTER api_sources INCLUDE REGEX "/tests/api/")
list(FILTER sources EXCLUDE REGEX "/tests/api/")
add_library(karst_api_tests OBJECT ${api_sources})
karst_unity(karst_api_tests 0)

add_executable(karst_tests ${sources})
target_link_libraries(karst_tests PRIVATE karst_api_tests GTest::gtest_main)
target_precompile_headers(karst_tests PRIVATE support/common.hpp)
# A unity batch for each folder, whose files are mostly changed together.
set_target_properties(karst_tests PROPERTIES UNITY_BUILD ${KARST_UNITY} UNITY_BUILD_MODE GROUP)
foreach(source ${sources})
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME folder)
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
endforeach()
# Both kinds take these. The library is optimised; the tests build much faster with little of that.
target_include_directories(karst_api_tests PUBLIC .)
target_link_libraries(karst_api_tests PUBLIC karst_scene karst_game GTest::gmock Karst::karst)
target_compile_options(karst_api_tests PUBLIC -Og)
target_compile_definitions(karst_api_tests PUBLIC
  KARST_PROGRAM="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/karst${CMAKE_EXECUTABLE_SUFFIX}"
  KARST_SOURCE="${PROJECT_SOURCE_DIR}" KARST_CMAKE="${CMAKE_COMMAND}" KARST_BUILD="${PROJECT_BINARY_DIR}")
set(patience 150)
if(CMAKE_CROSSCOMPILING OR CMAKE_CXX_FLAGS MATCHES sanitize)
  set(patience 900)
endif()
gtest_discover_tests(karst_tests DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT ${patience})
if(NOT KARST_PROGRAM)
  return()
endif()
target_link_libraries(karst_tests PRIVATE karst_cli karst_web)
add_dependencies(karst_tests karst)
if(WIN32)
  target_compile_definitions(karst_tests PRIVATE KARST_FAULTS="")
  return()
endif()

file(GLOB faults CONFIGURE_DEPENDS faults/*.cpp)
add_library(karst_faults MODULE ${faults})
target_include_directories(karst_faults PRIVATE ${openxr_INCLUDE_DIRS} ${Vulkan_INCLUDE_DIRS})
add_library(karst_stalls MODULE chaos/stalls.cpp)
add_library(karst_loopback MODULE xr/loopback.cpp)
# Monado is built with no sanitizer.
target_compile_options(karst_loopback PRIVATE -fno-sanitize=all)
target_link_options(karst_loopback PRIVATE -fno-sanitize=all)
target_compile_definitions(karst_tests PRIVATE KARST_FAULTS="$<TARGET_FILE:karst_faults>"
                                               KARST_LOOPBACK="$<TARGET_FILE:karst_loopback>")
add_dependencies(karst_tests karst_faults karst_loopback karst_shader_lengths)

foreach(name prefix viewer package fetch)
  add_test(NAME Install.${name}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/${name} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
  set_tests_properties(Install.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)
endforeach()

# `./dev fuzz` builds this one, with Clang.
add_executable(karst_fuzz EXCLUDE_FROM_ALL fuzz/main.cpp fuzz/targets.cpp)
target_include_directories(karst_fuzz PRIVATE .)
target_link_libraries(karst_fuzz PRIVATE karst_net karst_sound)
target_link_options(karst_fuzz PRIVATE -fsanitize=fuzzer)

# Not built here, but known to the linter.
add_library(karst_examples OBJECT EXCLUDE_FROM_ALL ../examples/viewer/main.cpp ../examples/dig.c)
target_link_libraries(karst_examples PRIVATE Karst::karst SDL2::SDL2)
