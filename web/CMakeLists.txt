# The game, linked twice: for a page that may share memory between threads, and for one that may not.
set(KARST_WEB_OPTIMISATION -O3 CACHE STRING "How the game is linked; -O1 takes seconds, and not minutes")
add_library(karst_web_main OBJECT ${PROJECT_SOURCE_DIR}/src/web/main.cpp)
target_link_libraries(karst_web_main PUBLIC karst_web)

foreach(variant threads slices)
  add_executable(karst_${variant})
  target_link_libraries(karst_${variant} PRIVATE karst_web_main)
  set_target_properties(karst_${variant} PROPERTIES OUTPUT_NAME ${variant})
  # With no dynamic execution it runs under a content security policy. Kernels keep large arrays on the stack.
  target_link_options(karst_${variant} PRIVATE ${KARST_WEB_OPTIMISATION} --no-entry -sMODULARIZE -sEXPORT_ES6 -sDYNAMIC_EXECUTION=0
                      -sSTACK_SIZE=4MB -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=64MB -sMAXIMUM_MEMORY=1GB
                      -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 -sEXPORTED_FUNCTIONS=_free
                      -sEXPORTED_RUNTIME_METHODS=FS,GL,UTF8ToString,stringToNewUTF8)
endforeach()
target_link_options(karst_slices PRIVATE -sENVIRONMENT=web,worker)
target_link_options(karst_threads PRIVATE -sENVIRONMENT=web,worker -pthread -Wno-pthreads-mem-growth
                    -sPTHREAD_POOL_SIZE=moduleArg.poolSize -sDEFAULT_PTHREAD_STACK_SIZE=4MB)

configure_file(${EMSCRIPTEN_ROOT_PATH}/LICENSE ${PROJECT_BINARY_DIR}/emscripten-license.txt COPYONLY)
