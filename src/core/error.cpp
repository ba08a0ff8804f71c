#include "core/error.hpp"

#include <fmt/core.h>

#include <cstdlib>

namespace karst {
namespace {

std::string prefix(const Location& where) {
    if (where.file.empty()) return "";
    return where.line > 0 ? fmt::format("{}:{}: ", where.file, where.line) : where.file + ": ";
}

}  // namespace

Error::Error(const Location& where, std::string cause, std::string remedy)
    : std::runtime_error(prefix(where) + cause + "\n  fix: " + remedy),
      where_(where),
      cause_(std::move(cause)),
      remedy_(std::move(remedy)) {}

void fail_invariant(const char* condition, const char* file, int line) {
    fmt::print(stderr, "{}:{}: a bug in Karst: expected {}\n", file, line, condition);
    std::abort();
}

}  // namespace karst
