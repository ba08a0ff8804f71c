// This library is preloaded between the game and the system, to make things go wrong. A fault
// holds while a file of its name is in the folder KARST_FAULTS.
#pragma once
#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <string>

inline std::string file_of(const char* name) {
    const char* folder = std::getenv("KARST_FAULTS");
    return std::string(folder != nullptr ? folder : ".") + "/" + name;
}

inline bool holds(const char* fault) { return ::access(file_of(fault).c_str(), F_OK) == 0; }

#define REAL(name) reinterpret_cast<decltype(&::name)>(::dlsym(RTLD_NEXT, #name))
