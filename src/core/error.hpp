#pragma once
#include <filesystem>
#include <stdexcept>
#include <string>

namespace karst {

/// Where in the user's input something stands.
struct Location {
    Location() = default;
    /// `name` is text or a path.
    template <std::convertible_to<std::filesystem::path> Name>
    Location(const Name& name, int number = 0) : line(number) {
        if constexpr (std::same_as<Name, std::filesystem::path>) {
            file = name.string();
        } else {
            file = name;
        }
    }

    std::string file;  ///< As the user spelled it; empty for input that is no file.
    int line = 0;      ///< From 1; 0 for the file as a whole.

    /// "file:line: ", or as much of that as is known.
    [[nodiscard]] std::string prefix() const;
};

/// Something that the user can act on. `what()` reads "file:line: cause\n  fix: remedy".
/// Thrown as it is, it means that the machine failed us (exit status 1).
class Error : public std::runtime_error {
public:
    Error(const Location& where, std::string cause, std::string remedy);

    [[nodiscard]] const Location& where() const { return where_; }
    [[nodiscard]] const std::string& cause() const { return cause_; }
    [[nodiscard]] const std::string& remedy() const { return remedy_; }

private:
    Location where_;
    std::string cause_;
    std::string remedy_;
};

/// The input or the usage is at fault (exit status 2).
class InputError : public Error {
public:
    using Error::Error;
};

/// Karst itself is at fault. It is thrown, as a library must not end the program that uses it.
class Bug : public std::logic_error {
public:
    using std::logic_error::logic_error;
};

[[noreturn]] void fail_invariant(const char* condition, const char* file, int line);

}  // namespace karst

/// Checks an invariant of ours, in every build. Never for the user's input.
#define KARST_ASSERT(condition) \
    ((condition) ? void() : ::karst::fail_invariant(#condition, __FILE__, __LINE__))
