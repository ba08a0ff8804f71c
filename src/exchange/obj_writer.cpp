#include <fmt/format.h>
#include <meshoptimizer.h>

#include <charconv>

#include "core/color.hpp"

#include "exchange/mesh_writer.hpp"
#include "exchange/obj_files.hpp"
#include "exchange/swatches.hpp"

namespace karst {
namespace {

void put_whole(std::string& text, std::uint64_t value) {
    std::array<char, 20> digits{};
    text.append(digits.data(),
                std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr);
}

/// To four places, which tells apart any two positions.
void put_number(std::string& text, double value) {
    constexpr std::uint64_t unit = 10000;
    const auto steps = static_cast<std::uint64_t>(std::llround(std::abs(value) * unit));
    text += value < 0 && steps > 0 ? " -" : " ";
    put_whole(text, steps / unit);
    if (steps % unit != 0) text += '.';
    for (std::uint64_t rest = steps % unit; rest > 0; rest = rest * 10 % unit)
        text += static_cast<char>('0' + rest * 10 / unit);
}

class ObjWriter : public MeshWriter {
public:
    explicit ObjWriter(const MeshFile& file)
        : file_(file), beside_(file.path, file.guard), output_(file.path), swatches_(file.recipe) {
        output_.append(fmt::format("# Karst; a unit is a {}, and y is up\nmtllib {}.mtl\no {}\n",
                                   file.is_in_millimetres ? "millimetre" : "metre", beside_.stem(),
                                   beside_.stem()));
    }

    void add(const Part& part) override {
        const std::size_t swatch = swatches_.index_of(part.key);
        text_ = "usemtl " + swatches_.all()[swatch].name + "\n";
        const std::array numbers = {
            list(part, &Corner::position, 0, "v",
                 [&](glm::vec3 p) { return Vec3(p) + corner_of(file_.offset); }),
            list(part, &Corner::uv, 1, "vt",
                 [](glm::vec2 uv) { return glm::dvec2(uv.x, 1 - uv.y); }),
            list(part, &Corner::normal, 2, "vn", [](glm::vec3 normal) { return Vec3(normal); })};
        for (std::size_t i = 0; i < part.indices.size(); ++i) {
            if (i % 3 == 0) text_ += 'f';
            for (std::size_t kind = 0; kind < 3; ++kind) {
                text_ += kind == 0 ? ' ' : '/';
                put_whole(text_, numbers[kind][i]);
            }
            if (i % 3 == 2) text_ += '\n';
        }
        output_.append(text_);
    }

    void finish() override {
        std::map<std::string, std::string_view> textures;
        std::string library;
        for (const Swatch& swatch : swatches_.all()) {
            const Color c = to_color(swatch.factor);
            const glm::vec3 color = glm::vec3(c.r, c.g, c.b) / 255.F,
                            glow = color * swatch.emission;
            library += fmt::format(
                "newmtl {}\nKd {:.4f} {:.4f} {:.4f}\nKs 0 0 0\nKe {:.4f} {:.4f} {:.4f}\nd "
                "{:.2f}\nillum 1\n",
                swatch.name, color.r, color.g, color.b, glow.r, glow.g, glow.b, swatch.factor.a);
            if (!swatch.png.empty()) {
                const std::string texture = beside_.texture_path(swatch.name);
                textures[texture] = swatch.png;
                library += "map_Kd " + texture + "\n";
                if (swatch.emission > 0) library += "map_Ke " + texture + "\n";
                if (swatch.bucket != RenderBucket::solid && swatch.bucket != RenderBucket::smooth &&
                    swatch.factor.a == 1)
                    library += "map_d " + texture + "\n";
            }
            library += "\n";
        }
        beside_.write(library, textures);
        output_.finish();
    }

private:
    /// Writes each different value of a member once. Returns its number for each index.
    template <class Value, class Convert>
    std::vector<std::uint64_t> list(const Part& part, Value Corner::*member, std::size_t kind,
                                    const char* word, Convert convert) {
        const std::size_t count = part.corners.size();
        const meshopt_Stream stream{&(part.corners[0].*member), sizeof(Value), sizeof(Corner)};
        std::vector<std::uint32_t> positions(count);
        meshopt_generateVertexRemapMulti(positions.data(), part.indices.data(), part.indices.size(),
                                         count, &stream, 1);
        std::vector<std::uint64_t> numbers;
        const std::uint64_t first = listed_[kind] + 1;
        for (const std::uint32_t i : part.indices) {
            if (numbers.emplace_back(first + positions[i]) <= listed_[kind]) continue;
            ++listed_[kind];
            text_ += word;
            const auto value = convert(part.corners[i].*member);
            for (int axis = 0; axis < value.length(); ++axis) put_number(text_, value[axis]);
            text_ += '\n';
        }
        return numbers;
    }

    MeshFile file_;
    ObjFiles beside_;
    AtomicFile output_;
    Swatches swatches_;
    std::array<std::uint64_t, 3> listed_{};
    std::string text_;
};

}  // namespace

std::unique_ptr<MeshWriter> obj_writer(const MeshFile& file) {
    return std::make_unique<ObjWriter>(file);
}

}  // namespace karst
