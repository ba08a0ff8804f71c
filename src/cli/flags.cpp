#include "cli/flags.hpp"
#include "desktop/window.hpp"

#include <fmt/core.h>

namespace karst {

std::optional<std::int64_t> seed_of(const Options& options) {
    if (!options.seed) return std::nullopt;
    const auto seed = parse_seed(*options.seed);
    if (!seed)
        throw InputError({"--seed"}, in_quotes(*options.seed) + " is not a whole number of 64 bits",
                         "write one from -2^63 to 2^64 - 1, like --seed 42");
    return seed;
}

void check_seed(const Options& options, const WorldSource& source) {
    if (seed_of(options).value_or(source.seed) == source.seed) return;
    throw InputError({Invite::looks_like_one(options.world) ? "--seed" : options.world},
                     fmt::format("this world was made with seed {}, and keeps it", source.seed),
                     "leave --seed out, or make another world with `karst new`");
}

int threads_of(const Options& options) {
    if (!options.threads) return 0;
    return read_flag("--threads", *options.threads, "N",
                     [](Arguments& args) { return args.integer(1, ThreadPool::max_threads); });
}

std::optional<VoxelBox> box_of(const Options& options) {
    if (!options.box) return std::nullopt;
    return read_flag("--box", *options.box, "X1,Y1,Z1,X2,Y2,Z2",
                     [](Arguments& args) { return args.box(); });
}

std::optional<int> scale_of(const Options& options) {
    if (!options.scale) return std::nullopt;
    return read_flag("--scale", *options.scale, "METRES",
                     [](Arguments& args) { return args.integer(1, 4096); });
}

HeightmapLayout heightmap_layout_of(const Options& options) {
    HeightmapLayout layout{.order = options.big_endian ? std::endian::big : std::endian::little};
    if (options.size)
        std::tie(layout.width, layout.depth) =
            read_flag("--size", *options.size, "WxH", [](Arguments& args) {
                return std::pair{args.integer(1, Heightmap::max_side),
                                 args.integer(1, Heightmap::max_side)};
            });
    if (options.encoding) layout.encoding = encoding_named(*options.encoding, {"--encoding"});
    return layout;
}

std::string name_of(const Options& options, const std::string& usual) {
    if (!options.name) return usual;
    std::string name = printable(*options.name, SIZE_MAX);
    if (name.empty() || name.size() > limits::name_bytes)
        throw InputError({"--name"}, in_quotes(*options.name) + " cannot be a name",
                         fmt::format("give one of 1 to {} bytes", limits::name_bytes));
    return name;
}

void refuse_invite(const std::string& name, std::string_view command) {
    if (Invite::looks_like_one(name))
        throw InputError({}, fmt::format("`karst {}` cannot take an invite", command),
                         "join with `karst play INVITE`");
}

std::optional<Backend> backend_of(const Options& options) {
    if (!options.renderer) return std::nullopt;
    const auto found = std::ranges::find(backend_names, lower_case(*options.renderer));
    if (found == backend_names.end())
        throw InputError({"--renderer"}, "unknown renderer " + in_quotes(*options.renderer),
                         suggest(*options.renderer, {backend_names.begin(), backend_names.end()}));
    const auto backend = static_cast<Backend>(found - backend_names.begin());
    if (options.vr && backend == Backend::gl)
        throw InputError({"--renderer"}, "OpenXR is drawn with Vulkan alone",
                         "leave --renderer out, or play in the headset's browser");
    return backend;
}

void check_picture_output(const Path& path) {
    std::error_code ignored;
    const std::string extension = extension_of(path);
    if (extension != ".png" && !std::filesystem::is_other(path, ignored)) {
        throw InputError({path}, "the picture is a PNG, and this name does not say so",
                         "give -o a name that ends in .png");
    }
    check_can_write(path);
}

}  // namespace karst
