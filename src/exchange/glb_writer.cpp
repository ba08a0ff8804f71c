// glTF 2.0 in one file. Libraries for it hold a whole model in memory; here the geometry goes
// straight to disk, and the JSON is put in front of it at the end.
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
constexpr int unsigned_short = 5123, unsigned_int = 5125, single_float = 5126;
constexpr int array_buffer = 34962, element_array_buffer = 34963;
constexpr int gl_nearest = 9728, gl_linear = 9729, linear_mipmap_linear = 9987;

class GlbWriter : public MeshWriter {
public:
    explicit GlbWriter(const MeshFile& file)
        : file_(file), output_(file.path), swatches_(file.recipe) {}

    void add(const Part& part) override {
        Primitive& primitive = pending_[swatches_.index_of(part.key)];
        for (const std::uint32_t index : part.indices)
            primitive.indices.push_back(primitive.count + index);
        for (const Corner& corner : part.corners) {
            primitive.corners.append(reinterpret_cast<const char*>(&corner), stride());
            primitive.low = glm::min(primitive.low, corner.position);
            primitive.high = glm::max(primitive.high, corner.position);
        }
        primitive.count += static_cast<std::uint32_t>(part.corners.size());
        pending_bytes_ += part.corners.size() * stride() + std::span(part.indices).size_bytes();
        if (pending_bytes_ > mesh_bytes) write_mesh();
    }

    void finish() override {
        write_mesh();
        for (const Swatch& swatch : swatches_.all()) append("materials", material_of(swatch));
        root_["asset"] = {{"version", "2.0"}, {"generator", "Karst"}};
        root_["scene"] = append("scenes", {{"nodes", nodes_}});
        append("buffers", {{"byteLength", output_.size()}});
        if (file_.has_light) append("extensionsUsed", "KHR_materials_unlit");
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
    struct Primitive {
        std::string corners;
        std::uint32_t count = 0;
        std::vector<std::uint32_t> indices;
        glm::vec3 low{INFINITY}, high{-INFINITY};
    };

    [[nodiscard]] std::size_t stride() const {
        return file_.has_light ? sizeof(Corner) : offsetof(Corner, light);
    }
    void check_size(std::uint64_t bytes) const {
        if (bytes > UINT32_MAX) fail_too_large(file_.path, "4 GiB");
    }
    /// Returns its place in that list.
    std::size_t append(const char* list, Json item) {
        root_[list].push_back(std::move(item));
        return root_[list].size() - 1;
    }
    std::size_t add_view(std::string_view bytes, Json view = Json::object()) {
        view.update({{"buffer", 0}, {"byteOffset", output_.size()}, {"byteLength", bytes.size()}});
        check_size(output_.size() + bytes.size());
        output_.append(bytes);
        output_.append(std::string(-bytes.size() % 4, '\0'));
        return append("bufferViews", std::move(view));
    }

    Json write_primitive(const Primitive& primitive, std::size_t material) {
        const std::size_t corners =
            add_view(primitive.corners, {{"byteStride", stride()}, {"target", array_buffer}});
        const auto attribute = [&](std::size_t offset, const char* type,
                                   const Json& more = Json::object()) {
            Json accessor = {{"bufferView", corners},
                             {"byteOffset", offset},
                             {"componentType", single_float},
                             {"count", primitive.count},
                             {"type", type}};
            accessor.update(more);
            return append("accessors", std::move(accessor));
        };
        const glm::vec3 low = primitive.low, high = primitive.high;
        Json attributes = {{"POSITION", attribute(offsetof(Corner, position), "VEC3",
                                                  {{"min", {low.x, low.y, low.z}},
                                                   {"max", {high.x, high.y, high.z}}})},
                           {"NORMAL", attribute(offsetof(Corner, normal), "VEC3")}};
        if (!swatches_.all()[material].png.empty())
            attributes["TEXCOORD_0"] = attribute(offsetof(Corner, uv), "VEC2");
        if (file_.has_light)
            attributes["COLOR_0"] =
                attribute(offsetof(Corner, light), "VEC4",
                          {{"componentType", unsigned_short}, {"normalized", true}});
        const std::size_t indices = add_view(bytes_in<std::uint32_t>(primitive.indices),
                                             {{"target", element_array_buffer}});
        return {{"attributes", attributes},
                {"material", material},
                {"indices", append("accessors", {{"bufferView", indices},
                                                 {"componentType", unsigned_int},
                                                 {"count", primitive.indices.size()},
                                                 {"type", "SCALAR"}})}};
    }

    void write_mesh() {
        if (pending_.empty()) return;
        Json primitives = Json::array();
        for (const auto& [material, primitive] : pending_)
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
            const std::size_t image = append("images", {{"name", swatch.name},
                                                        {"mimeType", "image/png"},
                                                        {"bufferView", add_view(swatch.png)}});
            const std::size_t sampler = append(
                "samplers",
                {{"magFilter", swatch.bucket == RenderBucket::smooth ? gl_linear : gl_nearest},
                 {"minFilter", linear_mipmap_linear}});
            surface["baseColorTexture"] = {
                {"index", append("textures", {{"source", image}, {"sampler", sampler}})}};
        }
        if (file_.has_light) {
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
    std::map<std::size_t, Primitive> pending_;  ///< By swatch.
    std::size_t pending_bytes_ = 0;
    std::vector<std::size_t> nodes_;
    Json root_ = Json::object();
};

}  // namespace

std::unique_ptr<MeshWriter> glb_writer(const MeshFile& file) {
    return std::make_unique<GlbWriter>(file);
}

}  // namespace karst
