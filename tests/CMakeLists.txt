find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(karst_tests ${sources})
target_include_directories(karst_tests PRIVATE .)
target_link_libraries(karst_tests PRIVATE karst_cli GTest::gmock GTest::gtest_main)
# The library is optimised; the tests build much faster with little of that.
target_compile_options(karst_tests PRIVATE -O1)
target_compile_definitions(karst_tests PRIVATE KARST_PROGRAM="$<TARGET_FILE:karst>"
                                               KARST_SOURCE="${PROJECT_SOURCE_DIR}"
                                               KARST_BUILD="${PROJECT_BINARY_DIR}")
add_dependencies(karst_tests karst)
gtest_discover_tests(karst_tests DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 150)
