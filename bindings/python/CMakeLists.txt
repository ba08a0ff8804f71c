find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)

add_library(karst_python MODULE native.cpp)
target_link_libraries(karst_python PRIVATE karst_api Python::Module)
target_compile_definitions(karst_python PRIVATE Py_LIMITED_API=0x030B0000)
target_link_options(karst_python PRIVATE LINKER:--gc-sections LINKER:--exclude-libs,ALL)
set_target_properties(karst_python PROPERTIES OUTPUT_NAME _native PREFIX "" SUFFIX .abi3.so CXX_VISIBILITY_PRESET hidden)

install(TARGETS karst_python DESTINATION karst COMPONENT python EXCLUDE_FROM_ALL)
if(KARST_SELF_CONTAINED)
  install(DIRECTORY ${dependencies}/licenses DESTINATION karst COMPONENT python EXCLUDE_FROM_ALL)
endif()
