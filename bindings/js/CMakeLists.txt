add_executable(karst_js native/calls.cpp)
target_link_libraries(karst_js PRIVATE karst_api embind)
set_target_properties(karst_js PROPERTIES OUTPUT_NAME native)
# With no dynamic execution it runs under a content security policy. Kernels keep large arrays on the stack.
target_link_options(karst_js PRIVATE -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web -sDYNAMIC_EXECUTION=0 -sSTACK_SIZE=8MB
                    -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=64MB -sEXPORTED_RUNTIME_METHODS=FS)
