find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/mishaps/")
add_library(karst_mishaps MODULE xr/mishaps/mishaps.cpp)
target_include_directories(karst_mishaps PRIVATE ${openxr_INCLUDE_DIRS})
add_executable(karst_tests ${sources})
target_include_directories(karst_tests PRIVATE .)
target_link_libraries(karst_tests PRIVATE karst_cli GTest::gmock GTest::gtest_main Karst::karst)
target_precompile_headers(karst_tests PRIVATE support/common.hpp)
# The library is optimised; the tests build much faster with little of that.
target_compile_options(karst_tests PRIVATE -O1)
target_compile_definitions(karst_tests PRIVATE KARST_PROGRAM="$<TARGET_FILE:karst>"
                                               KARST_MISHAPS="$<TARGET_FILE:karst_mishaps>"
                                               KARST_SOURCE="${PROJECT_SOURCE_DIR}"
                                               KARST_BUILD="${PROJECT_BINARY_DIR}")
add_dependencies(karst_tests karst karst_mishaps)
gtest_discover_tests(karst_tests DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 150)

foreach(name prefix viewer package fetch)
  add_test(NAME Install.${name}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/${name} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
  set_tests_properties(Install.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)
endforeach()
set_tests_properties(Install.fetch PROPERTIES PROCESSORS 2)

# Not built here, but known to the linter.
add_library(karst_examples OBJECT EXCLUDE_FROM_ALL ../examples/viewer.cpp ../examples/dig.c)
target_link_libraries(karst_examples PRIVATE Karst::karst SDL2::SDL2)
