# libkarst: the C API and all under it, showing nothing else.

set(headers $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set(symbols ${PROJECT_SOURCE_DIR}/src/api/symbols.map)

add_library(karst_library SHARED $<TARGET_OBJECTS:karst_api>)
add_library(Karst::karst ALIAS karst_library)
target_link_libraries(karst_library PRIVATE karst_api)
target_include_directories(karst_library PUBLIC ${headers})
# The standard library's templates would show, whatever the visibility.
target_link_options(karst_library PRIVATE "LINKER:--version-script=${symbols}")
# A sanitizer's functions come with the program.
if(NOT CMAKE_CXX_FLAGS MATCHES sanitize)
  target_link_options(karst_library PRIVATE LINKER:--no-undefined)
endif()
set_target_properties(karst_library PROPERTIES OUTPUT_NAME karst EXPORT_NAME karst LINK_DEPENDS ${symbols}
                                               VERSION ${PROJECT_VERSION} SOVERSION 0)
if(KARST_SELF_CONTAINED)
  target_link_options(karst_library PRIVATE LINKER:--gc-sections)
endif()

if(NOT KARST_SELF_CONTAINED OR NOT LINUX)
  return()
endif()

# The static library is linked into one object beforehand, in which all but the API is made local. So
# it cannot clash with a game's own zlib or SQLite.
get_property(modules GLOBAL PROPERTY karst_modules)
list(TRANSFORM modules REPLACE "(.+)" "$<TARGET_FILE:\\1>" OUTPUT_VARIABLE archives)
file(GLOB others ${dependencies}/lib/*.a)
add_custom_command(
  OUTPUT karst.o
  COMMAND ${CMAKE_LINKER} -r --force-group-allocation $<TARGET_OBJECTS:karst_api> --start-group ${archives}
          $<TARGET_FILE:karst_os> ${others} --end-group -o karst.o
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=karst_* karst.o
  DEPENDS ${modules} karst_os
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(karst_static STATIC karst.o)
add_library(Karst::static ALIAS karst_static)
target_include_directories(karst_static PUBLIC ${headers})
target_link_libraries(karst_static INTERFACE stdc++ m pthread)
set_target_properties(karst_static PROPERTIES OUTPUT_NAME karst EXPORT_NAME static LINKER_LANGUAGE C)
