#include "exchange/mesh_writer.hpp"
#include "formats/bytes.hpp"

namespace karst {
namespace {

constexpr std::size_t title_bytes = 80;

class StlWriter : public MeshWriter {
public:
    explicit StlWriter(const MeshFile& file) : path_(file.path), file_(file.path) {
        std::string header = file.is_in_millimetres
                                 ? "Karst; a unit is a millimetre, and z is up"
                                 : "Karst; a unit is a metre of the world, and z is up";
        header.resize(title_bytes + sizeof(std::uint32_t));
        file_.append(header);
    }

    void add(const Part& part) override {
        facets_ += part.indices.size() / 3;
        if (facets_ > UINT32_MAX) fail_too_large(path_, "2^32 triangles");
        bytes_.clear();
        for (std::size_t first = 0; first < part.indices.size(); first += 3) {
            const auto turned = [&](std::size_t i) {
                return turned_z_up(part.corners[part.indices[first + i]].position);
            };
            const glm::vec3 a = turned(0), b = turned(1), c = turned(2);
            const Vec3 normal = glm::cross(Vec3(b - a), Vec3(c - a));
            append_values(bytes_, glm::vec3(normal == Vec3(0) ? normal : glm::normalize(normal)), a,
                          b, c, std::uint16_t{0});
        }
        file_.append(bytes_);
    }

    void finish() override {
        bytes_.clear();
        append_values(bytes_, static_cast<std::uint32_t>(facets_));
        file_.write_at(title_bytes, bytes_);
        file_.finish();
    }

private:
    Path path_;
    AtomicFile file_;
    std::uint64_t facets_ = 0;
    std::string bytes_;
};

}  // namespace

std::unique_ptr<MeshWriter> stl_writer(const MeshFile& file) {
    return std::make_unique<StlWriter>(file);
}

}  // namespace karst
