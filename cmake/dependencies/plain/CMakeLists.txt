# The static library NAME from the folder SOURCES, for two whose own builds do not serve: SQLite's
# knows no CMake toolchain, and zlib's always makes a shared library too.
cmake_minimum_required(VERSION 3.25)
project(${NAME} LANGUAGES C)

if(NAME STREQUAL sqlite3)
  add_library(sqlite3 ${SOURCES}/sqlite3.c)
  target_compile_definitions(sqlite3 PRIVATE SQLITE_OMIT_LOAD_EXTENSION SQLITE_OMIT_JSON HAVE_USLEEP)
  install(FILES ${SOURCES}/sqlite3.h TYPE INCLUDE)
else()
  file(GLOB files ${SOURCES}/*.c)
  list(FILTER files EXCLUDE REGEX "/gz[a-z]*\\.c$")
  add_library(z ${files})
  install(FILES ${SOURCES}/zlib.h ${SOURCES}/zconf.h TYPE INCLUDE)
endif()
install(TARGETS ${NAME})
