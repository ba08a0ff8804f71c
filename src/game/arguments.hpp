#pragma once
#include <string>
#include <string_view>
#include <vector>

#include <functional>
#include "core/text.hpp"
#include "voxel/material.hpp"
#include "voxel/space.hpp"
#include "voxel/stains.hpp"

namespace karst {

/// Takes typed values from the front of a command's words, or of a flag's comma-joined parts.
/// Every mistake is an InputError that shows `usage`.
class Arguments {
public:
    Arguments(std::vector<std::string_view> words, std::string usage, Location where)
        : words_(std::move(words)), usage_(std::move(usage)), where_(std::move(where)) {}

    double number(double low, double high);
    int integer(int low, int high);
    std::string_view word() { return next(); }
    /// One of a voxel's.
    std::int32_t coordinate(int axis);
    VoxelPos voxel();
    /// Two opposite corners in either order.
    VoxelBox box();
    Vec3 point();
    /// A material's name, with any states, which may have blanks between them.
    std::string material();
    /// A colour, or `none`.
    Stain stain();
    /// All the words that are left, with single spaces between. There must be one.
    std::string rest();
    /// A file's name, with any blanks in it, that has `after` more words behind it. It may be in
    /// quotes. The words must point into one line.
    /// With no quotes it also ends at a word that `is_whole` holds for, if a number is next.
    std::string path(std::size_t after, bool (*is_whole)(const std::string&) = nullptr);
    [[nodiscard]] const Location& where() const { return where_; }
    /// Takes the next word if it is `word`, in any case.
    bool accept(std::string_view word);
    /// Refuses any word that is left, unless it starts a `#` comment.
    void finish();
    [[nodiscard]] bool is_done() const {
        return taken_ == words_.size() || words_[taken_].starts_with('#');
    }

    [[noreturn]] void fail(const std::string& cause) const;

    /// If it is set, a coordinate may be `~` or `~N`, from the point that it gives.
    std::function<Vec3()> origin;

private:
    std::string_view next();
    std::optional<double> relative(int axis);

    std::vector<std::string_view> words_;
    std::size_t taken_ = 0;
    std::string usage_;
    Location where_;
};

/// Returns `read(Arguments&)` over the parts of a flag's value. `form` is like "X,Y,Z".
template <class Read>
auto read_flag(const std::string& flag, const std::string& value, const std::string& form,
               Read read) {
    Arguments args(split(value, form == "WxH"   ? "xX"
                                : form == "I/K" ? "/"
                                                : ", "),
                   flag + " " + form, {flag});
    const auto result = read(args);
    args.finish();
    return result;
}

}  // namespace karst
