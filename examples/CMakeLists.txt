# A project of its own, which uses Karst as any game would:
#   cmake -S examples -B build-examples && cmake --build build-examples
cmake_minimum_required(VERSION 3.25)
project(karst_examples LANGUAGES C CXX)

set(KARST_URL "" CACHE STRING "A git URL to build Karst from; else it must be installed")
option(WITH_VIEWER "Build the OpenGL viewer, which needs SDL2 and GLM" ON)

if(KARST_URL)
  include(FetchContent)
  FetchContent_Declare(karst GIT_REPOSITORY ${KARST_URL} GIT_TAG main)
  FetchContent_MakeAvailable(karst)
elseif(NOT TARGET Karst::karst)
  find_package(Karst 0.1 REQUIRED)
endif()

add_executable(dig dig.c)
target_link_libraries(dig PRIVATE Karst::karst)

if(WITH_VIEWER)
  find_package(OpenGL REQUIRED)
  find_package(SDL2 REQUIRED)
  find_package(glm REQUIRED)
  add_executable(viewer viewer/main.cpp)
  target_compile_features(viewer PRIVATE cxx_std_20)
  target_link_libraries(viewer PRIVATE Karst::karst OpenGL::GL SDL2::SDL2 glm::glm)
endif()
