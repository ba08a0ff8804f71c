// MagicaVoxel's files. Their z is up, so their (x, y, z) is our (x, z, -y).
#include <fmt/format.h>

#include <set>

#include "core/text.hpp"
#include "formats/exact_model.hpp"
#include "formats/model.hpp"
#include "formats/vox.hpp"

namespace karst {
namespace {

constexpr int max_scene_depth = 256;
constexpr std::size_t max_nodes = 1 << 18;  ///< In the file, and met in a walk of its scene.
constexpr int max_shift = 1 << 20;

using Dictionary = std::map<std::string_view, std::string_view>;

/// A cube of six levels a channel from white down, less black; then ramps of red, green, blue and
/// grey.
std::array<VoxColor, 256> default_palette() {
    std::array<VoxColor, 256> palette;
    const auto color = [](int r, int g, int b) {
        return Color{static_cast<std::uint8_t>(r), static_cast<std::uint8_t>(g),
                     static_cast<std::uint8_t>(b)};
    };
    for (int i = 0; i < 215; ++i)
        palette[i + 1].color = color(255 - i / 36 * 51, 255 - i / 6 % 6 * 51, 255 - i % 6 * 51);
    for (int i = 0; i < 40; ++i) {
        const int level = 17 * (14 - i % 10 - i % 10 / 2), ramp = i / 10;
        const auto part = [&](int channel) { return ramp == channel || ramp == 3 ? level : 0; };
        palette[216 + i].color = color(part(0), part(1), part(2));
    }
    return palette;
}

/// Named after all that it is, so that models share the materials that are alike.
MaterialText material_of(const VoxColor& entry) {
    const std::string color = color_text(entry.color);
    const std::array<int, 3> channels = {entry.color.r, entry.color.g, entry.color.b};
    const int brightest = std::ranges::max(channels);
    std::string name = "vox_" + color.substr(1), more;
    std::array<int, 3> levels{};
    if (entry.emission > 0) {
        // The exponent is exact, where a logarithm might differ between machines.
        const int most = std::clamp(
            VoxColor::unit_level + VoxColor::levels_a_doubling * std::ilogb(entry.emission), 13,
            31);
        for (std::size_t i = 0; i < 3; ++i)
            levels[i] = std::max(most - (brightest - channels[i]) / 14, 0) *
                        (channels[i] > 0 || brightest == 0 ? 1 : 0);
        name += fmt::format("_lamp{}", most);
        more = fmt::format(", emit = [{}]", fmt::join(levels, ", "));
    } else if (entry.is_glass) {
        for (std::size_t i = 0; i < 3; ++i) levels[i] = (brightest - channels[i]) / 32;
        name += "_glass";
        more = fmt::format(", absorb = [{}, 1]", fmt::join(levels, ", "));
    }
    return {name, fmt::format(R"({{ color = "{}", pattern = "{}"{} }})", color,
                              entry.is_glass && entry.emission <= 0 ? "pane" : "plain", more)};
}

/// A turn or a mirroring, and then a move, along the file's axes.
struct Transform {
    std::array<int, 3> source{0, 1, 2}, sign{1, 1, 1};
    VoxelPos shift;

    [[nodiscard]] Transform after(const Transform& inner) const {
        Transform both;
        for (int axis = 0; axis < 3; ++axis) {
            both.source[axis] = inner.source[source[axis]];
            both.sign[axis] = sign[axis] * inner.sign[source[axis]];
            both.shift[axis] = shift[axis] + sign[axis] * inner.shift[source[axis]];
        }
        return both;
    }
    /// A voxel of a model, which turns about the corner at half its size, to ours.
    [[nodiscard]] VoxelPos position(VoxelPos voxel, VoxelPos size) const {
        VoxelPos p;
        for (int axis = 0; axis < 3; ++axis) {
            const int from_pivot = voxel[source[axis]] - size[source[axis]] / 2;
            p[axis] = shift[axis] + (sign[axis] > 0 ? from_pivot : -1 - from_pivot);
        }
        return {p.x, p.z, -1 - p.y};
    }
};

/// Ken Silverman's SLAB6 has three sizes, a byte for each voxel, and a palette.
bool is_slab6(std::string_view bytes) {
    constexpr std::size_t header_bytes = 12, palette_bytes = 768;
    if (bytes.size() <= header_bytes + palette_bytes) return false;
    ByteReader in(bytes, "", std::endian::little);
    double voxels = 1;
    for (int axis = 0; axis < 3; ++axis) voxels *= in.number<std::uint32_t>();
    return voxels == static_cast<double>(bytes.size() - header_bytes - palette_bytes);
}

class VoxReader {
public:
    VoxReader(std::string_view bytes, const std::string& file)
        : in_(bytes, file, std::endian::little) {
        if (!bytes.starts_with("VOX ") && is_slab6(bytes))
            in_.fail(
                "this is another program's .vox, that of SLAB6 or Voxlap, and not MagicaVoxel's",
                "open it in MagicaVoxel or Goxel, and save it as MagicaVoxel's .vox");
        if (!bytes.starts_with("VOX "))
            in_.fail("this is not a MagicaVoxel file: it does not start with VOX",
                     "other programs use the ending too; save it as MagicaVoxel's .vox");
        in_.take(4);
        if (const auto version = in_.number<std::int32_t>(); version < 1 || version > 200)
            in_.fail(fmt::format("its version is {}, and Karst reads up to 200", version),
                     "save it from MagicaVoxel 0.99");
        if (in_.take(4) != "MAIN") in_.fail("it is damaged: it has no MAIN chunk");
        const auto own = in_.number<std::uint32_t>(), children = in_.number<std::uint32_t>();
        in_.take(own);
        const std::string_view all = in_.take(children);
        for (ByteReader chunks = in_.over(all); chunks.left() > 0;) {
            const std::string_view before = all.substr(0, all.size() - chunks.left());
            const std::string_view id = chunks.take(4);
            const auto size = chunks.number<std::uint32_t>(),
                       inner = chunks.number<std::uint32_t>();
            ByteReader chunk = in_.over(chunks.take(size));
            chunks.take(inner);
            // It holds only while the rest is as Karst left it.
            if (id == exact_model_id && chunks.left() == 0 && size >= 8 &&
                chunk.number<std::uint32_t>() == exact_model_version &&
                chunk.number<std::uint32_t>() == crc_of(before))
                exact_ = chunk;
            read_chunk(id, chunk);
            check_count(nodes_.size() + shapes_.size() + hidden_layers_.size());
        }
    }

    Model model() {
        if (exact_) return read_exact_model(*exact_);
        if (is_teardown_)
            in_.fail(
                "this is another program's .vox: Teardown has packed its voxels in TDCZ chunks",
                "use the MagicaVoxel file that it was made from");
        if (shapes_.empty()) in_.fail("it holds no model", "check that it is the right file");
        if (nodes_.empty()) {
            instances_.push_back({&shapes_[0], {}});
            has_frames_ = shapes_.size() > 1;
        } else {
            walk(nodes_.contains(0) ? 0 : nodes_.begin()->first, {}, 0);
        }
        if (instances_.empty())
            in_.fail("all its models are hidden", "show one, and save it again");
        Model model{draw()};
        for (const VoxColor& entry : std::span(palette_).subspan(1))
            model.palette.push_back(material_of(entry));
        if (has_frames_) model.notes.emplace_back("it is animated; this is the first frame");
        if (has_hidden_) model.notes.emplace_back("its hidden objects are left out");
        return model;
    }

private:
    struct Shape {
        VoxelPos size;
        std::string_view voxels;
    };
    struct Node {
        Transform transform;
        std::vector<std::int32_t> children;
        std::optional<std::uint32_t> shape;
        std::int32_t layer = -1;
        bool is_hidden = false;
    };
    struct Instance {
        const Shape* shape;
        Transform transform;
    };

    void check_count(std::size_t count) const {
        if (count > max_nodes)
            in_.fail(fmt::format("its scene has more than the limit of {} nodes", max_nodes),
                     "split it into parts");
    }

    static Dictionary dictionary(ByteReader& chunk) {
        constexpr std::size_t most_kept = 64;
        Dictionary entries;
        for (auto count = chunk.number<std::uint32_t>(); count > 0; --count) {
            const std::string_view key = chunk.take(chunk.number<std::uint32_t>());
            const std::string_view value = chunk.take(chunk.number<std::uint32_t>());
            if (entries.size() < most_kept) entries[key] = value;
        }
        return entries;
    }

    void read_chunk(std::string_view id, ByteReader& chunk) {
        if (id == "SIZE") {
            VoxelPos& size = size_.emplace();
            for (int axis = 0; axis < 3; ++axis) size[axis] = chunk.number<std::int32_t>();
            if (std::min({size.x, size.y, size.z}) < 1 ||
                std::max({size.x, size.y, size.z}) > vox_max_side)
                in_.fail(fmt::format(
                    "a model's size is {} x {} x {}, and the format allows 1 to {} a side", size.x,
                    size.y, size.z, vox_max_side));
        } else if (id == "XYZI") {
            if (!size_) in_.fail("it is damaged: a model has no size");
            shapes_.push_back(
                {*size_, chunk.take(std::uint64_t{4} * chunk.number<std::uint32_t>())});
        } else if (id == "TDCZ") {
            is_teardown_ = true;
        } else if (id == "RGBA") {
            for (VoxColor& entry : std::span(palette_).subspan(1)) {
                entry.color = std::bit_cast<Color>(chunk.number<std::uint32_t>());
            }
        } else if (id == "MATL" || id == "MATT") {
            read_material(chunk, id == "MATT");
        } else if (id == "LAYR") {
            const auto layer = chunk.number<std::int32_t>();
            if (dictionary(chunk)["_hidden"] == "1") hidden_layers_.insert(layer);
        } else if (id == "nTRN" || id == "nGRP" || id == "nSHP") {
            read_node(id, chunk);
        }
    }

    void read_material(ByteReader& chunk, bool is_old) {
        const auto index = chunk.number<std::uint32_t>();
        if (index >= palette_.size()) return;
        VoxColor& entry = palette_[index];
        if (is_old) {
            const auto kind = chunk.number<std::int32_t>();
            entry.is_glass = kind == 2;
            entry.emission = kind == 3 ? 2 : 0;
            return;
        }
        Dictionary keys = dictionary(chunk);
        const auto number = [&](std::string_view key, double otherwise) {
            return parse_number(keys[key]).value_or(otherwise);
        };
        entry.is_glass = keys["_type"] == "_glass" ||
                         (keys["_type"] == "_blend" && number("_trans", number("_alpha", 0)) > 0);
        if (keys["_type"] == "_emit")
            entry.emission = std::ldexp(std::clamp(number("_emit", number("_weight", 1)), 0.0, 1.0),
                                        static_cast<int>(std::clamp(number("_flux", 0), 0.0, 4.0)));
    }

    [[nodiscard]] Transform transform_of(Dictionary frame) const {
        Transform transform;
        if (frame.contains("_r")) {
            const std::int64_t bits = parse_integer(frame["_r"]).value_or(0);
            const auto first = static_cast<int>(bits & 3), second = static_cast<int>(bits >> 2 & 3);
            if (first == second || first == 3 || second == 3)
                in_.fail("it is damaged: " + in_quotes(frame["_r"]) + " is no rotation");
            transform.source = {first, second, 3 - first - second};
            for (int axis = 0; axis < 3; ++axis)
                transform.sign[axis] = (bits >> (4 + axis) & 1) != 0 ? -1 : 1;
        }
        const std::vector<std::string_view> parts = split(frame["_t"].substr(0, 256), " ");
        for (int axis = 0; axis < 3 && !parts.empty(); ++axis) {
            const auto shift = parts.size() == 3 ? parse_integer(parts[axis]) : std::nullopt;
            if (!shift || *shift < -max_shift || *shift > max_shift)
                in_.fail(
                    fmt::format("a model is moved by {}, and the limit is three numbers up to {}",
                                in_quotes(frame["_t"]), max_shift),
                    "move it closer to the origin");
            transform.shift[axis] = static_cast<std::int32_t>(*shift);
        }
        return transform;
    }

    void read_node(std::string_view id, ByteReader& chunk) {
        Node& node = nodes_[chunk.number<std::int32_t>()] = {};
        node.is_hidden = dictionary(chunk)["_hidden"] == "1";
        if (id == "nTRN") {
            node.children = {chunk.number<std::int32_t>()};
            chunk.take(4);
            node.layer = chunk.number<std::int32_t>();
        }
        const auto count = chunk.number<std::uint32_t>();
        if (id == "nGRP") {
            for (std::uint32_t i = 0; i < count; ++i)
                node.children.push_back(chunk.number<std::int32_t>());
        } else if (count > 0) {
            has_frames_ = has_frames_ || count > 1;
            if (id == "nTRN") node.transform = transform_of(dictionary(chunk));
            if (id == "nSHP") node.shape = chunk.number<std::uint32_t>();
        }
    }

    void walk(std::int32_t id, Transform transform, int depth) {
        if (depth > max_scene_depth)
            in_.fail(fmt::format("its scene has a loop, or nests deeper than the limit of {}",
                                 max_scene_depth));
        check_count(++visits_);
        const auto found = nodes_.find(id);
        if (found == nodes_.end() || found->second.shape.value_or(0) >= shapes_.size())
            in_.fail("it is truncated or damaged: its scene names a part that it lacks");
        const Node& node = found->second;
        if (node.is_hidden || hidden_layers_.contains(node.layer)) {
            has_hidden_ = true;
            return;
        }
        transform = transform.after(node.transform);
        if (node.shape) instances_.push_back({&shapes_[*node.shape], transform});
        for (const std::int32_t child : node.children) walk(child, transform, depth + 1);
    }

    [[nodiscard]] Volume draw() const {
        VoxelBox box = VoxelBox::nothing();
        double count = 0;
        for (const auto& [shape, transform] : instances_) {
            box = box.joined(
                VoxelBox::between(transform.position({}, shape->size),
                                  transform.position(shape->size.moved(-1, -1, -1), shape->size)));
            count += static_cast<double>(shape->voxels.size()) / 4;
        }
        const auto too_large = [&] {
            in_.fail(fmt::format("its scene is {} x {} x {} with {:.0f} voxels, past the limits of "
                                 "{} a side, {} voxels and {} chunks",
                                 box.size(0), box.size(1), box.size(2), count, Model::max_side,
                                 Model::max_voxels, Model::max_chunks),
                     "split it into parts");
        };
        if (count > Model::max_voxels ||
            std::max({box.size(0), box.size(1), box.size(2)}) > Model::max_side)
            too_large();

        using Colors = std::array<std::uint8_t, chunk_volume>;
        std::unordered_map<ChunkPos, Colors, ChunkPosHash> chunks;
        std::pair<const ChunkPos, Colors>* last = nullptr;
        for (const auto& [shape, transform] : instances_) {
            const auto* bytes = reinterpret_cast<const std::uint8_t*>(shape->voxels.data());
            for (const auto* end = bytes + shape->voxels.size(); bytes != end; bytes += 4) {
                if (bytes[0] >= shape->size.x || bytes[1] >= shape->size.y ||
                    bytes[2] >= shape->size.z)
                    in_.fail("it is damaged: a voxel lies outside its model");
                const VoxelPos p = transform.position({bytes[0], bytes[1], bytes[2]}, shape->size)
                                       .moved(-box.min.x, -box.min.y, -box.min.z);
                if (last == nullptr || last->first != chunk_of(p))
                    last = &*chunks.try_emplace(chunk_of(p)).first;
                if (static_cast<double>(chunks.size()) > Model::max_chunks) too_large();
                if (bytes[3] != 0) last->second[index_in_chunk(p)] = bytes[3];
            }
        }
        Volume volume(box.moved(-box.min).max.moved(1, 1, 1));
        while (!chunks.empty()) {
            const auto chunk = chunks.extract(chunks.begin());
            volume.fill(chunk.key(), [&](VoxelPos p) { return chunk.mapped()[index_in_chunk(p)]; });
        }
        return volume;
    }

    ByteReader in_;
    std::array<VoxColor, 256> palette_ = default_palette();
    std::optional<VoxelPos> size_;
    std::vector<Shape> shapes_;
    std::map<std::int32_t, Node> nodes_;
    std::set<std::int32_t> hidden_layers_;
    std::vector<Instance> instances_;
    std::size_t visits_ = 0;
    std::optional<ByteReader> exact_;
    bool has_frames_ = false, has_hidden_ = false, is_teardown_ = false;
};

}  // namespace

Model read_vox(std::string_view bytes, const std::string& file) {
    return VoxReader(bytes, file).model();
}

}  // namespace karst
