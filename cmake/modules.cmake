# CMake would mark all that is precompiled as the system's, which hides the warnings in our own headers.
set(CMAKE_PCH_PROLOGUE "")

# The headers that most files need are parsed once, which halves a build. Modules that can see the world
# share a precompiled header with that in it too, unless each file is to compile alone.
function(karst_precompile target)
  set(headers ${PROJECT_SOURCE_DIR}/cmake/common.hpp)
  if(KARST_UNITY AND target MATCHES "^karst_(world|lod|scene|exchange|game|api|app|net|web|native|cli)$")
    list(APPEND headers ${PROJECT_SOURCE_DIR}/src/world/world.hpp)
  endif()
  # A browser must download these, and spends little time in them.
  if(EMSCRIPTEN AND target MATCHES "^karst_(formats|recipe|store|exchange|api|render|app)$")
    set(options -Os)
  elseif(EMSCRIPTEN AND target MATCHES "^karst_(game|input|net|web)$")
    set(options -Oz)
  endif()
  target_compile_options(${target} PRIVATE ${options})
  get_property(first GLOBAL PROPERTY "first with ${headers} ${options}")
  if(first)
    target_precompile_headers(${target} REUSE_FROM ${first})
  else()
    target_precompile_headers(${target} PRIVATE ${headers})
    set_property(GLOBAL PROPERTY "first with ${headers} ${options}" ${target})
  endif()
endfunction()

# A unity build compiles several files as one, which halves a build again. Batches are small, so that
# a change to one file is soon rebuilt. Names in a module's anonymous namespaces must therefore differ.
function(karst_unity target batch)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${KARST_UNITY} UNITY_BUILD_BATCH_SIZE ${batch})
endfunction()

# karst_module(NAME libraries...) makes the static library karst_NAME from the sources under src/NAME.
function(karst_module name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  # A browser has no Vulkan, SDL or sockets, and hosts no world.
  if(EMSCRIPTEN)
    list(FILTER sources EXCLUDE REGEX "/vulkan/|/net/(server/|sockets/|key_file)|_sdl\\.cpp$")
  else()
    list(FILTER sources EXCLUDE REGEX "_web\\.cpp$")
  endif()
  add_library(karst_${name} STATIC ${sources})
  target_include_directories(karst_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(karst_${name} PUBLIC ${ARGN})
  set_property(GLOBAL APPEND PROPERTY karst_modules karst_${name})
  karst_precompile(karst_${name})
  karst_unity(karst_${name} 10)
  # With no optimisation, GCC 12 mixes up the intrinsics of Highway's targets after such a header.
  foreach(source ${sources})
    file(STRINGS ${source} kernels REGEX "hwy/foreach_target")
    if(kernels)
      set_source_files_properties(${source} PROPERTIES SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
  endforeach()
endfunction()

# karst_embed(TARGET FUNCTION files...) compiles the files into TARGET, which gains
#   std::span<const karst::EmbeddedFile> karst::FUNCTION();
function(karst_embed target function)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} -DFUNCTION=${function} "-DFILES=${ARGN}"
            -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    DEPENDS ${ARGN} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
  set_source_files_properties(${output} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# karst_shaders(TARGET FOLDER) embeds FOLDER's shaders as GLSL ES text and as SPIR-V. One in standalone/
# is named standalone_NAME, and so is the SPIR-V of one that has that variant within it. Those of the
# terrain are compiled again with FADING defined, as fading_NAME.
function(karst_shaders target folder)
  file(GLOB shaders CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*.vert ${folder}/*.frag ${folder}/standalone/*.frag)
  file(GLOB_RECURSE includes CONFIGURE_DEPENDS ${folder}/*.glsl ${PROJECT_SOURCE_DIR}/src/light/*.glsl)
  foreach(shader ${shaders})
    string(REPLACE / _ name ${shader})
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${name}.es)
    add_custom_command(
      OUTPUT ${output}
      COMMAND ${CMAKE_COMMAND} -DSHADER=${folder}/${shader} -DOUTPUT=${output} -P ${PROJECT_SOURCE_DIR}/cmake/es_shader.cmake
      DEPENDS ${folder}/${shader} ${includes} ${PROJECT_SOURCE_DIR}/cmake/es_shader.cmake
      VERBATIM)
    list(APPEND texts ${output})
    if(EMSCRIPTEN)
      continue()
    endif()

    set(variants ${name})
    if(name MATCHES "^((blocks|lod|lod_box|liquid|plants|smooth|sky)\\.vert)")
      list(APPEND variants standalone_${name})
    endif()
    if(name MATCHES "^(standalone_)?(blocks|cutout\\.|lod|glass|liquid|plants|smooth)")
      list(TRANSFORM variants PREPEND fading_ OUTPUT_VARIABLE fading)
      list(APPEND variants ${fading})
    endif()
    foreach(variant ${variants})
      set(output ${CMAKE_CURRENT_BINARY_DIR}/${variant}.spv)
      string(REGEX MATCHALL "fading|standalone|vert$" words ${variant})
      string(REPLACE vert vertex words "${words}")
      list(TRANSFORM words TOUPPER)
      list(TRANSFORM words PREPEND -D)
      add_custom_command(
        OUTPUT ${output}
        COMMAND Vulkan::glslc --target-env=vulkan1.1 -O -Werror ${words} ${folder}/${shader} -o ${output}
        DEPENDS ${folder}/${shader} ${includes}
        VERBATIM)
      list(APPEND binaries ${output})
    endforeach()
  endforeach()
  karst_embed(${target} embedded_es_shaders ${texts})
  if(binaries)
    karst_embed(${target} embedded_shaders ${binaries})
  endif()
endfunction()
