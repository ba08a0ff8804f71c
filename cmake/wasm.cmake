# For WebAssembly with SIMD. Emscripten's em-config must be on the PATH.
execute_process(COMMAND em-config EMSCRIPTEN_ROOT OUTPUT_VARIABLE emscripten OUTPUT_STRIP_TRAILING_WHITESPACE
                COMMAND_ERROR_IS_FATAL ANY)
include(${emscripten}/cmake/Modules/Platform/Emscripten.cmake)
# Not relaxed SIMD, whose results differ between CPUs.
set(CMAKE_C_FLAGS_INIT "-msimd128 -fwasm-exceptions -sSUPPORT_LONGJMP=wasm")
set(CMAKE_CXX_FLAGS_INIT ${CMAKE_C_FLAGS_INIT})

unset(ENV{PKG_CONFIG_PATH})
set(ENV{PKG_CONFIG_LIBDIR} ${CMAKE_BINARY_DIR}/dependencies/prefix/lib/pkgconfig)
