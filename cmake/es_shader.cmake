# Script mode: writes OUTPUT, the GLSL ES form of SHADER: with its includes in place, es_main.glsl
# after it, and no comments. The back end puts the version and the definitions of a variant before it.
function(expand file result)
  file(READ ${file} text)
  string(REGEX REPLACE " *//[^\n]*|#version 450" "" text "${text}")
  cmake_path(GET file PARENT_PATH folder)
  while(text MATCHES "#include \"([^\"]+)\"")
    set(line "${CMAKE_MATCH_0}")
    expand(${folder}/${CMAKE_MATCH_1} included)
    string(REPLACE "${line}" "${included}" text "${text}")
  endwhile()
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

expand(${SHADER} text)
expand(${CMAKE_CURRENT_LIST_DIR}/../src/render/shaders/es_main.glsl ending)
string(REGEX REPLACE "\n[ \n]+" "\n" text "${text}${ending}")
file(WRITE ${OUTPUT} "${text}")
