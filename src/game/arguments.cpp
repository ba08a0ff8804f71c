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

std::optional<double> Arguments::relative(int axis) {
    if (!origin || taken_ == words_.size() || words_[taken_][0] != '~') return std::nullopt;
    const std::string_view word = next();
    const std::optional<double> offset = word.size() == 1 ? 0 : parse_number(word.substr(1));
    if (!offset) fail(in_quotes(word) + " is not ~ with or without a number");
    const double value = origin()[axis] + *offset;
    if (std::abs(value) > world_limit) fail(in_quotes(word) + " lies outside the world");
    return value;
}

std::int32_t Arguments::coordinate(int axis) {
    // Feet that rest on a block may be a rounding error below its top.
    const std::optional<double> value = relative(axis);
    return value ? static_cast<std::int32_t>(std::floor(*value + 1e-6))
                 : integer(-world_limit, world_limit);
}

VoxelPos Arguments::voxel() {
    VoxelPos p;
    for (int axis = 0; axis < 3; ++axis) p[axis] = coordinate(axis);
    return p;
}

VoxelBox Arguments::box() {
    const VoxelPos first = voxel();
    return VoxelBox::between(first, voxel());
}

Vec3 Arguments::point() {
    Vec3 p{};
    for (int axis = 0; axis < 3; ++axis) {
        const std::optional<double> value = relative(axis);
        p[axis] = value ? *value : number(-world_limit, world_limit + 1.0);
    }
    return p;
}

std::string Arguments::material() {
    std::string name(next());
    const auto closing =
        std::find_if(words_.begin() + static_cast<std::ptrdiff_t>(taken_), words_.end(),
                     [](std::string_view word) { return word.ends_with(']'); });
    while (name.find('[') != std::string::npos && name.find(']') == std::string::npos &&
           closing != words_.end())
        name += next();
    return name;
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
        return is_whole != nullptr && (parse_number(words_[taken_]) || words_[taken_][0] == '~') &&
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
