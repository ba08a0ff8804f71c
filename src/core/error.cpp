#include "core/error.hpp"

#include <fmt/core.h>

namespace karst {

std::string Location::prefix() const {
    if (file.empty()) return "";
    return line > 0 ? fmt::format("{}:{}: ", file, line) : file + ": ";
}

Error::Error(const Location& where, std::string cause, std::string remedy)
    : std::runtime_error(where.prefix() + cause + "\n  fix: " + remedy),
      where_(where),
      cause_(std::move(cause)),
      remedy_(std::move(remedy)) {}

void fail_invariant(const char* condition, const char* file, int line) {
    throw Bug(fmt::format("{}:{}: a bug in Karst: expected {}\n  fix: please report it", file, line,
                          condition));
}

}  // namespace karst
