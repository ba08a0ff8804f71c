# Script mode: writes OUTPUT, a C++ file whose FUNCTION lists FILES by name, less the last suffix.
set(text "#include \"core/embedded.hpp\"\nnamespace karst {\n")
set(index 0)
foreach(file ${FILES})
  get_filename_component(name ${file} NAME_WLE)
  file(READ ${file} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
  string(APPEND text "alignas(4) static constexpr char file${index}[] = \"${bytes}\";\n")
  string(APPEND rows "{\"${name}\", {file${index}, sizeof file${index} - 1}},\n")
  math(EXPR index "${index} + 1")
endforeach()
string(APPEND text "std::span<const EmbeddedFile> ${FUNCTION}() {\n"
       "static constexpr EmbeddedFile files[] = {\n${rows}};\nreturn files;\n}\n}\n")
file(WRITE ${OUTPUT} "${text}")
