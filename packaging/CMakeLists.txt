include(CMakePackageConfigHelpers)

set(config ${CMAKE_INSTALL_LIBDIR}/cmake/Karst)
install(TARGETS karst_library EXPORT KarstConfig)
if(TARGET karst_static)
  install(TARGETS karst_static EXPORT KarstConfig)
endif()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)
if(KARST_SELF_CONTAINED)
  install(DIRECTORY ${dependencies}/licenses TYPE DOC)
else()
  # These are compiled in, though the others are the system's.
  foreach(package libglm-dev nlohmann-json3-dev libtomlplusplus-dev libutfcpp-dev libhwy-dev libfmt-dev libcli11-dev
                  libimgui-dev libstb-dev)
    install(FILES /usr/share/doc/${package}/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR}/licenses RENAME ${package}.txt OPTIONAL)
  endforeach()
endif()
# The library keeps its dependencies to itself, so its exported target is the whole configuration.
install(EXPORT KarstConfig NAMESPACE Karst:: DESTINATION ${config})
write_basic_package_version_file(KarstConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/KarstConfigVersion.cmake DESTINATION ${config})

# By relative paths, so that it holds wherever it is installed.
file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(karst.pc.in karst.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/karst.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(NOT KARST_PROGRAM)
  return()
endif()

install(FILES ${PROJECT_SOURCE_DIR}/README.md TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples ${PROJECT_SOURCE_DIR}/recipes
                  ${PROJECT_SOURCE_DIR}/data TYPE DOC PATTERN gallery EXCLUDE PATTERN imports EXCLUDE)
if(KARST_SELF_CONTAINED)
  install(DIRECTORY ${dependencies}/program-licenses/ DESTINATION ${CMAKE_INSTALL_DOCDIR}/licenses)
endif()
set(KARST_SITE ${PROJECT_BINARY_DIR}/web CACHE PATH "The game's page, which is installed if it has been built")
if(WIN32)
  # They are what one sees first in the unpacked folder.
  install(TARGETS karst karst_console DESTINATION .)
  install(FILES ${dependencies}/bin/vulkan-1.dll DESTINATION .)
  install(DIRECTORY ${KARST_SITE}/ DESTINATION web OPTIONAL)
  return()
endif()

set(data ${CMAKE_INSTALL_DATADIR})
install(TARGETS karst)
install(DIRECTORY ${KARST_SITE}/ DESTINATION ${data}/karst/web OPTIONAL)
install(FILES karst.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES karst.bash DESTINATION ${data}/bash-completion/completions RENAME karst)
install(FILES karst.desktop DESTINATION ${data}/applications)
install(FILES karst.xml DESTINATION ${data}/mime/packages)
install(FILES karst.svg DESTINATION ${data}/icons/hicolor/scalable/apps)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The Karst project")
  set(CPACK_PACKAGE_DESCRIPTION
      "Endless worlds of blocks and smooth caves, made from short recipes.\nThis has the program, and the library with its C API.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION games)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
  # These are found when it runs, so no linker tells of them.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "mesa-vulkan-drivers | vulkan-icd, fonts-dejavu-core")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libegl1, libgles2")
  include(CPack)
endif()
