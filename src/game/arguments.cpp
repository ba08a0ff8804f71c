#include "game/arguments.hpp"

#include <fmt/core.h>

#include <span>

#include "core/text.hpp"

namespace karst {

void Arguments::fail(const std::string& cause) const {
    throw InputError(where_, cause, "write " + usage_);
}

std::string_view Arguments::next() {
    if (taken_ == words_.size()) fail("too few arguments");
    return words_[taken_++];
}

double Arguments::number(double low, double high) {
    const std::string_view word = next();
    const auto value = parse_number(word);
    if (!value) fail(in_quotes(word) + " is not a number");
    if (*value < low || *value > high)
        fail(fmt::format("{} is outside the range {} to {}", in_quotes(word), low, high));
    return *value;
}

int Arguments::integer(int low, int high) {
    const double value = number(low, high);
    if (value != std::floor(value)) fail(in_quotes(words_[taken_ - 1]) + " is not a whole number");
    return static_cast<int>(value);
}

VoxelPos Arguments::voxel() {
    VoxelPos p;
    for (int axis = 0; axis < 3; ++axis) p[axis] = integer(-world_limit, world_limit);
    return p;
}

VoxelBox Arguments::box() {
    const VoxelPos first = voxel();
    return VoxelBox::between(first, voxel());
}

Vec3 Arguments::point() {
    Vec3 p{};
    for (int axis = 0; axis < 3; ++axis) p[axis] = number(-world_limit, world_limit + 1.0);
    return p;
}

Material Arguments::material(const MaterialTable& materials) {
    return materials.require(next(), where_);
}

Stain Arguments::stain() {
    if (accept("none")) return Stain::none;
    const std::string_view word = next();
    const auto color = parse_color(word);
    if (!color) fail(in_quotes(word) + " is not a colour like #80ff00");
    return stain_of(*color);
}

std::string Arguments::rest() {
    std::string text(next());
    while (taken_ < words_.size()) (text += ' ') += next();
    return text;
}

std::string Arguments::path(std::size_t after, bool (*is_whole)(const std::string&)) {
    const std::string_view first = next();
    const auto so_far = [&] { return std::string_view(first.begin(), words_[taken_ - 1].end()); };
    if (first[0] == '"' || first[0] == '\'') {
        while (so_far().size() < 2 || !words_[taken_ - 1].ends_with(first[0])) {
            if (taken_ == words_.size()) fail("the quotes round the file's name are not closed");
            ++taken_;
        }
        return std::string(so_far().substr(1, so_far().size() - 2));
    }
    const auto ends_here = [&] {
        return is_whole != nullptr && parse_number(words_[taken_]) &&
               is_whole(std::string(words_[taken_ - 1]));
    };
    while (taken_ + after < words_.size() && !ends_here() &&
           std::ranges::none_of(std::span(words_).subspan(taken_, after + 1),
                                [](std::string_view word) { return word[0] == '#'; }))
        ++taken_;
    return std::string(so_far());
}

bool Arguments::accept(std::string_view word) {
    if (taken_ == words_.size() || lower_case(words_[taken_]) != word) return false;
    ++taken_;
    return true;
}

void Arguments::finish() {
    if (taken_ < words_.size() && !words_[taken_].starts_with('#'))
        fail("unexpected " + in_quotes(words_[taken_]));
}

}  // namespace karst
