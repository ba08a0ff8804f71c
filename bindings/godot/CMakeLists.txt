# The add-on's library. `./dev package godot` builds it, and puts it with the scripts.
file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
add_library(karst_godot MODULE ${sources})
target_include_directories(karst_godot SYSTEM PRIVATE ${KARST_GODOT})
target_link_libraries(karst_godot PRIVATE karst_api)
karst_unity(karst_godot 6)
# It shows one symbol and needs only the C runtime, so it cannot clash with Godot's own libraries.
set(symbols ${CMAKE_CURRENT_SOURCE_DIR}/native/symbols.map)
target_link_options(karst_godot PRIVATE -s -static-libgcc -static-libstdc++
                    LINKER:--gc-sections LINKER:--version-script=${symbols})
set_target_properties(karst_godot PROPERTIES CXX_VISIBILITY_PRESET hidden LINK_DEPENDS ${symbols})
