file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(karst_bench ${sources})
target_link_libraries(karst_bench PRIVATE karst_cli ZLIB::ZLIB CLI11::CLI11)
