// This library is preloaded between the game and the system, to make things go wrong. A mishap
// holds while a file of its name is in the folder KARST_MISHAPS.
#pragma once
#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <string>

inline std::string file_of(const char* name) {
    const char* folder = std::getenv("KARST_MISHAPS");
    return std::string(folder != nullptr ? folder : ".") + "/" + name;
}

inline bool holds(const char* mishap) { return ::access(file_of(mishap).c_str(), F_OK) == 0; }

#define REAL(name) reinterpret_cast<decltype(&::name)>(::dlsym(RTLD_NEXT, #name))
