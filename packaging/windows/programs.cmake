# On Windows a program either has a console or has none. So karst.exe is for double clicks, and karst.com,
# which a prompt finds first, is the same program for typing.
set(icon ${CMAKE_CURRENT_BINARY_DIR}/karst.ico)
set(manifest ${CMAKE_CURRENT_LIST_DIR}/karst.manifest)
set(drawing ${PROJECT_SOURCE_DIR}/packaging/karst.svg)
foreach(side 16 24 32 48 64 256)
  list(APPEND draw COMMAND rsvg-convert -w ${side} -h ${side} ${drawing} -o icon-${side}.png)
endforeach()
add_custom_command(
  OUTPUT ${icon} ${draw}
  COMMAND icotool -c -o ${icon} icon-16.png icon-24.png icon-32.png icon-48.png icon-64.png -r icon-256.png
  DEPENDS ${drawing}
  VERBATIM)
configure_file(${CMAKE_CURRENT_LIST_DIR}/karst.rc.in karst.rc @ONLY)
add_library(karst_resources OBJECT karst.rc ${icon})
set_target_properties(karst_resources PROPERTIES COMPILE_OPTIONS "")
set_source_files_properties(karst.rc PROPERTIES OBJECT_DEPENDS "${icon};${manifest}")

add_executable(karst_console)
set_target_properties(karst_console PROPERTIES OUTPUT_NAME karst SUFFIX .com IMPORT_SUFFIX .com.a)
set_target_properties(karst PROPERTIES WIN32_EXECUTABLE ON)
target_link_libraries(karst PRIVATE karst_resources)
target_link_libraries(karst_console PRIVATE karst_resources karst_main)
# SDL's own options would ask for no console.
target_link_libraries(karst_console PRIVATE -Wl,--subsystem,console)
add_dependencies(karst karst_console)
configure_file(${dependencies}/bin/vulkan-1.dll ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/vulkan-1.dll COPYONLY)
