// glTF 2.0 in one file. Libraries for it hold a whole model in memory; here the geometry goes
// straight to disk, and the JSON is put in front of it at the end.
#include <meshoptimizer.h>

#include <glm/common.hpp>
#include <nlohmann/json.hpp>

#include "exchange/mesh_writer.hpp"
#include "exchange/swatches.hpp"
#include "formats/bytes.hpp"

namespace karst {
namespace {

using Json = nlohmann::json;

constexpr std::size_t mesh_bytes = std::size_t{32} << 20;  ///< Gathered before they make a mesh.

// OpenGL's numbers, which glTF borrows.
constexpr int signed_byte = 5120, unsigned_byte = 5121, unsigned_short = 5123, unsigned_int = 5125,
              single_float = 5126;
constexpr int array_buffer = 34962, element_array_buffer = 34963;
constexpr int gl_nearest = 9728, gl_linear = 9729, linear_mipmap_linear = 9987;

constexpr const char* meshopt_extension = "EXT_meshopt_compression";

class GlbWriter : public MeshWriter {
public:
    explicit GlbWriter(const MeshFile& file)
        : file_(file), output_(file.path), swatches_(file.recipe) {}

    void add(const Part& part) override {
        Part& primitive = pending_[swatches_.index_of(part.key)];
        for (const std::uint32_t index : part.indices)
            primitive.indices.push_back(static_cast<std::uint32_t>(primitive.corners.size()) +
                                        index);
        primitive.corners.insert(primitive.corners.end(), part.corners.begin(), part.corners.end());
        pending_bytes_ +=
            std::span(part.corners).size_bytes() + std::span(part.indices).size_bytes();
        if (pending_bytes_ > mesh_bytes) write_mesh();
    }

    void finish() override {
        write_mesh();
        for (const Swatch& swatch : swatches_.all()) append("materials", material_of(swatch));
        root_["asset"] = {{"version", "2.0"}, {"generator", "Karst"}};
        root_["scene"] = append("scenes", {{"nodes", nodes_}});
        append("buffers", {{"byteLength", output_.size()}});
        if (has_light()) append("extensionsUsed", "KHR_materials_unlit");
        if (file_.is_compressed) {
            // The buffer that a reader unpacks into.
            append("buffers", {{"byteLength", unpacked_bytes_},
                               {"extensions", {{meshopt_extension, {{"fallback", true}}}}}});
            for (const char* name : {meshopt_extension, "KHR_mesh_quantization"}) {
                append("extensionsUsed", name);
                append("extensionsRequired", name);
            }
        }
        std::string json = root_.dump(-1, ' ', false, Json::error_handler_t::replace);
        json.resize((json.size() + 3) / 4 * 4, ' ');
        const std::uint64_t whole = 28 + json.size() + output_.size();
        check_size(whole);
        std::string head = "glTF";
        append_values(head, std::uint32_t{2}, static_cast<std::uint32_t>(whole),
                      static_cast<std::uint32_t>(json.size()));
        head += "JSON" + json;
        append_values(head, static_cast<std::uint32_t>(output_.size()),
                      std::array{'B', 'I', 'N', '\0'});
        output_.prepend(head);
        output_.finish();
    }

private:
    [[nodiscard]] bool has_light() const {
        return file_.vertex_colors == MeshFile::VertexColors::light;
    }
    void check_size(std::uint64_t bytes) const {
        if (bytes > UINT32_MAX) fail_too_large(file_.path, "4 GiB");
    }
    /// Returns its place in that list.
    std::size_t append(const char* list, Json item) {
        root_[list].push_back(std::move(item));
        return root_[list].size() - 1;
    }
    /// Returns where they lie.
    Json write(std::string_view bytes) {
        Json place = {{"buffer", 0}, {"byteOffset", output_.size()}, {"byteLength", bytes.size()}};
        check_size(output_.size() + bytes.size());
        output_.append(bytes);
        output_.append(std::string(-bytes.size() % 4, '\0'));
        return place;
    }
    Json write_packed(std::span<const unsigned char> packed, std::size_t count, std::size_t stride,
                      const char* mode) {
        Json source = write(bytes_in(packed));
        source.update({{"byteStride", stride}, {"count", count}, {"mode", mode}});
        Json view = {{"buffer", 1},
                     {"byteOffset", unpacked_bytes_},
                     {"byteLength", count * stride},
                     {"extensions", {{meshopt_extension, source}}}};
        unpacked_bytes_ += (count * stride + 3) / 4 * 4;
        return view;
    }

    /// Of `value(corner)` for each corner, which is a multiple of 4 bytes.
    template <class Get>
    std::size_t write_attribute(const Part& primitive, int component, const char* type, Get value,
                                Json accessor = Json::object()) {
        using Value = decltype(value(Corner{}));
        std::vector<Value> values;
        for (const Corner& corner : primitive.corners) values.push_back(value(corner));
        std::vector<unsigned char> packed(
            file_.is_compressed ? meshopt_encodeVertexBufferBound(values.size(), sizeof(Value))
                                : 0);
        if (file_.is_compressed)
            packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), values.data(),
                                                     values.size(), sizeof(Value)));
        Json view = file_.is_compressed
                        ? write_packed(packed, values.size(), sizeof(Value), "ATTRIBUTES")
                        : write(bytes_in<Value>(values));
        view.update({{"byteStride", sizeof(Value)}, {"target", array_buffer}});
        accessor.update({{"bufferView", append("bufferViews", std::move(view))},
                         {"componentType", component},
                         {"count", values.size()},
                         {"type", type}});
        if (component != single_float) accessor["normalized"] = true;
        return append("accessors", std::move(accessor));
    }

    std::size_t write_indices(const Part& primitive) {
        const std::vector<std::uint32_t>& indices = primitive.indices;
        const bool is_short = primitive.corners.size() < UINT16_MAX;
        Json view;
        if (file_.is_compressed) {
            std::vector<unsigned char> packed(
                meshopt_encodeIndexBufferBound(indices.size(), primitive.corners.size()));
            packed.resize(meshopt_encodeIndexBuffer(packed.data(), packed.size(), indices.data(),
                                                    indices.size()));
            view = write_packed(packed, indices.size(), is_short ? 2 : 4, "TRIANGLES");
        } else if (is_short) {
            view = write(bytes_in<std::uint16_t>(
                std::vector<std::uint16_t>(indices.begin(), indices.end())));
        } else {
            view = write(bytes_in<std::uint32_t>(indices));
        }
        view["target"] = element_array_buffer;
        return append("accessors", {{"bufferView", append("bufferViews", std::move(view))},
                                    {"componentType", is_short ? unsigned_short : unsigned_int},
                                    {"count", indices.size()},
                                    {"type", "SCALAR"}});
    }

    /// The codecs rest on each vertex being like the one before.
    static void order_for_compression(Part& primitive) {
        // These are the versions of the extension. They are settings of the whole process.
        [[maybe_unused]] static const bool is_set =
            (meshopt_encodeVertexVersion(0), meshopt_encodeIndexVersion(1), true);
        auto& [key, corners, indices] = primitive;
        meshopt_optimizeVertexCacheStrip(indices.data(), indices.data(), indices.size(),
                                         corners.size());
        corners.resize(meshopt_optimizeVertexFetch(corners.data(), indices.data(), indices.size(),
                                                   corners.data(), corners.size(), sizeof(Corner)));
    }

    Json write_primitive(Part& primitive, std::size_t material) {
        if (file_.is_compressed) order_for_compression(primitive);
        glm::vec3 low(INFINITY), high(-INFINITY);
        for (const Corner& corner : primitive.corners) {
            low = glm::min(low, corner.position);
            high = glm::max(high, corner.position);
        }
        Json attributes;
        attributes["POSITION"] = write_attribute(
            primitive, single_float, "VEC3", [](const Corner& c) { return c.position; },
            {{"min", {low.x, low.y, low.z}}, {"max", {high.x, high.y, high.z}}});
        attributes["NORMAL"] = file_.is_compressed
                                   ? write_attribute(primitive, signed_byte, "VEC3",
                                                     [](const Corner& c) {
                                                         return glm::vec<4, std::int8_t>(
                                                             glm::round(c.normal * 127.F), 0);
                                                     })
                                   : write_attribute(primitive, single_float, "VEC3",
                                                     [](const Corner& c) { return c.normal; });
        if (!swatches_.all()[material].png.empty())
            attributes["TEXCOORD_0"] = write_attribute(primitive, single_float, "VEC2",
                                                       [](const Corner& c) { return c.uv; });
        if (has_light())
            attributes["COLOR_0"] = write_attribute(primitive, unsigned_short, "VEC4",
                                                    [](const Corner& c) { return c.light; });
        if (file_.vertex_colors == MeshFile::VertexColors::whole)
            attributes["COLOR_0"] =
                write_attribute(primitive, unsigned_byte, "VEC4", [](const Corner& c) {
                    return glm::vec<4, std::uint8_t>(
                        (glm::ivec4(c.light[0], c.light[1], c.light[2], c.light[3]) + 128) / 257);
                });
        return {{"attributes", attributes},
                {"material", material},
                {"indices", write_indices(primitive)}};
    }

    void write_mesh() {
        if (pending_.empty()) return;
        Json primitives = Json::array();
        for (auto& [material, primitive] : pending_)
            primitives.push_back(write_primitive(primitive, material));
        Json node = {{"name", "terrain_" + std::to_string(nodes_.size())},
                     {"mesh", append("meshes", {{"primitives", primitives}})}};
        if (file_.offset != VoxelPos{})
            node["translation"] = {file_.offset.x, file_.offset.y, file_.offset.z};
        nodes_.push_back(append("nodes", std::move(node)));
        pending_.clear();
        pending_bytes_ = 0;
    }

    Json material_of(const Swatch& swatch) {
        const glm::vec4 factor = swatch.factor;
        Json material = {{"name", swatch.name}};
        Json surface = {{"baseColorFactor", {factor.r, factor.g, factor.b, factor.a}},
                        {"metallicFactor", 0},
                        {"roughnessFactor", swatch.roughness}};
        if (!swatch.png.empty()) {
            const std::size_t image =
                append("images", {{"name", swatch.name},
                                  {"mimeType", "image/png"},
                                  {"bufferView", append("bufferViews", write(swatch.png))}});
            const std::size_t sampler = append(
                "samplers",
                {{"magFilter", swatch.bucket == RenderBucket::smooth ? gl_linear : gl_nearest},
                 {"minFilter", linear_mipmap_linear}});
            surface["baseColorTexture"] = {
                {"index", append("textures", {{"source", image}, {"sampler", sampler}})}};
        }
        if (has_light()) {
            material["extensions"]["KHR_materials_unlit"] = Json::object();
        } else if (swatch.emission > 0) {
            material["emissiveFactor"] = {factor.r * swatch.emission, factor.g * swatch.emission,
                                          factor.b * swatch.emission};
            if (!swatch.png.empty()) material["emissiveTexture"] = surface["baseColorTexture"];
        }
        if (swatch.bucket == RenderBucket::cutout || swatch.bucket == RenderBucket::plant)
            material["alphaMode"] = "MASK";
        if (swatch.bucket == RenderBucket::glass || factor.a < 1) material["alphaMode"] = "BLEND";
        material["pbrMetallicRoughness"] = std::move(surface);
        return material;
    }

    MeshFile file_;
    AtomicFile output_;
    Swatches swatches_;
    std::map<std::size_t, Part> pending_;  ///< By swatch.
    std::uint64_t unpacked_bytes_ = 0;
    std::size_t pending_bytes_ = 0;
    std::vector<std::size_t> nodes_;
    Json root_ = Json::object();
};

}  // namespace

std::unique_ptr<MeshWriter> glb_writer(const MeshFile& file) {
    return std::make_unique<GlbWriter>(file);
}

}  // namespace karst
