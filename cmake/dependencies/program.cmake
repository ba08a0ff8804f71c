# What the program needs beyond the library's dependencies.

plain_dependency(imgui imgui)
plain_dependency(libsodium sodium)
plain_dependency(qr-code-generator qrcodegencpp)
plain_dependency(libepoxy epoxy)
dependency(enet)
dependency(opus OPTIONS OPUS_STACK_PROTECTOR=OFF OPUS_FORTIFY_SOURCE=OFF)
dependency(cli11 OPTIONS CLI11_BUILD_TESTS=OFF CLI11_BUILD_EXAMPLES=OFF CLI11_BUILD_DOCS=OFF)

# On Linux, SDL loads whichever of the display's and the sound's libraries are there when it runs.
dependency(libsdl2 OPTIONS SDL_SHARED=OFF SDL_STATIC=ON SDL_STATIC_PIC=ON SDL_TEST=OFF SDL2_DISABLE_SDL2MAIN=ON
           SDL_RENDER=OFF SDL_POWER=OFF SDL_LOCALE=OFF SDL_LIBSAMPLERATE=OFF SDL_SNDIO=OFF SDL_KMSDRM=OFF)

# OpenSSL has no CMake build. It must read no configuration and load no module, since the folder that it
# would look in is one that anyone may make on a player's machine.
if(WIN32)
  set(openssl_target mingw64 RC=${CMAKE_RC_COMPILER})
endif()
set(unused apps argon2 aria async autoload-config bf blake2 camellia cast cmp cms comp ct des docs dsa dso dtls ec2m engine idea
           legacy md4 mdc2 module ocb quic rc2 rc4 rmd160 scrypt seed shared siphash siv slh-dsa sm2 sm3 sm4 srp srtp tests ts
           ui-console whirlpool makedepend)
list(TRANSFORM unused PREPEND no-)
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
ExternalProject_Add(openssl SOURCE_DIR ${KARST_SOURCES}/openssl
  CONFIGURE_COMMAND perl <SOURCE_DIR>/Configure ${openssl_target} ${unused} --prefix=${prefix} --libdir=lib --openssldir=/etc/ssl
                    CC=${CMAKE_C_COMPILER} AR=${CMAKE_AR} RANLIB=${CMAKE_RANLIB} CFLAGS=${flags}
  BUILD_COMMAND make -j${cores} build_libs
  INSTALL_COMMAND make install_dev
  LOG_CONFIGURE ON LOG_BUILD ON LOG_INSTALL ON LOG_OUTPUT_ON_FAILURE ON)
dependency(libwebsockets AFTER openssl OPTIONS LWS_WITH_SHARED=OFF LWS_STATIC_PIC=ON LWS_WITHOUT_TESTAPPS=ON
           LWS_WITH_MINIMAL_EXAMPLES=OFF DISABLE_WERROR=ON LWS_WITH_HTTP2=ON LWS_WITH_LEJP_CONF=OFF
           LWS_HAVE_LIBCAP=OFF LWS_HAVE_SYS_CAPABILITY_H=OFF
           OPENSSL_USE_STATIC_LIBS=ON OPENSSL_ROOT_DIR=${prefix})

dependency(libjsoncpp OPTIONS JSONCPP_WITH_TESTS=OFF JSONCPP_WITH_POST_BUILD_UNITTEST=OFF BUILD_OBJECT_LIBS=OFF)
ExternalProject_Add(vulkan-headers SOURCE_DIR ${KARST_SOURCES}/vulkan-loader/vulkan-headers
                    CMAKE_ARGS ${common} -DVULKAN_HEADERS_ENABLE_MODULE=OFF -DVULKAN_HEADERS_ENABLE_TESTS=OFF LOG_CONFIGURE ON)
dependency(openxr-sdk-source AFTER libjsoncpp vulkan-headers OPTIONS DYNAMIC_LOADER=OFF BUILD_API_LAYERS=OFF BUILD_TESTS=OFF
           BUILD_CONFORMANCE_TESTS=OFF BUILD_SPECIFICATION=OFF CMAKE_INSTALL_SYSCONFDIR=/etc)
if(WIN32)
  # This is the name that it gives pkg-config.
  ExternalProject_Add_Step(libwebsockets rename DEPENDEES install WORKING_DIRECTORY ${prefix}/lib
                           COMMAND ${CMAKE_COMMAND} -E copy libwebsockets_static.a libwebsockets.a)
  # A PC with no Vulkan driver has no loader either, and the program would not start there even to serve.
  dependency(vulkan-loader AFTER vulkan-headers OPTIONS LOADER_CODEGEN=ON VULKAN_HEADERS_INSTALL_DIR=${prefix})
  file(MAKE_DIRECTORY ${KARST_SOURCES}/vulkan-loader/loader/generated)
  ExternalProject_Add_Step(vulkan-loader generate COMMAND ${CMAKE_COMMAND} --build <BINARY_DIR> --target loader_codegen
                           DEPENDEES configure DEPENDERS build LOG ON)
endif()
