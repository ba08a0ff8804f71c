// 3MF: XML in a ZIP archive. The archive has three files and no options, so it is written here,
// straight into an AtomicFile, and zlib does the rest.
#include <fmt/format.h>
#include <meshoptimizer.h>
#include <zlib.h>

#include "core/text.hpp"
#include "exchange/mesh_writer.hpp"
#include "exchange/swatches.hpp"
#include "formats/bytes.hpp"

namespace karst {
namespace {

constexpr std::string_view xml_heading = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
constexpr std::string_view package_types =
    R"(<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">)"
    R"(<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>)"
    R"(<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/></Types>)";
constexpr std::string_view package_relationships =
    R"(<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">)"
    R"(<Relationship Target="/3D/3dmodel.model" Id="model" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/>)"
    R"(</Relationships>)";
/// It is held whole, and a ZIP counts in 32 bits.
constexpr std::size_t most_3mf_triangles = 16'000'000;

class ZipWriter {
public:
    explicit ZipWriter(const Path& path) : file_(path) {}

    void add(std::string_view name, std::string_view bytes) {
        const auto* data = reinterpret_cast<const Bytef*>(bytes.data());
        uLongf size = compressBound(static_cast<uLong>(bytes.size()));
        std::string packed(size, '\0');
        if (compress2(reinterpret_cast<Bytef*>(packed.data()), &size, data,
                      static_cast<uLong>(bytes.size()), 3) != Z_OK)
            throw std::bad_alloc();
        // A ZIP has the stream without zlib's two bytes before it and four after.
        const std::string_view stream = std::string_view(packed).substr(2, size - 6);
        constexpr std::uint16_t version = 20, deflated = 8, new_year_1980 = 33, none = 0;
        std::string about;
        append_values(about, version, none, deflated, none, new_year_1980,
                      static_cast<std::uint32_t>(crc32_z(0, data, bytes.size())),
                      static_cast<std::uint32_t>(stream.size()),
                      static_cast<std::uint32_t>(bytes.size()),
                      static_cast<std::uint16_t>(name.size()), none);
        directory_ += "PK\1\2";
        append_values(directory_, version);
        directory_ += about;
        append_values(directory_, none, none, none, std::uint32_t{0},
                      static_cast<std::uint32_t>(file_.size()));
        directory_ += name;
        file_.append(fmt::format("PK\3\4{}{}", about, name));
        file_.append(stream);
        ++files_;
    }

    void finish() {
        std::string end = "PK\5\6";
        append_values(end, std::uint32_t{0}, files_, files_,
                      static_cast<std::uint32_t>(directory_.size()),
                      static_cast<std::uint32_t>(file_.size()),
                      static_cast<std::uint16_t>(three_mf_mark.size()));
        file_.append(fmt::format("{}{}{}", directory_, end, three_mf_mark));
        file_.finish();
    }

private:
    AtomicFile file_;
    std::string directory_;
    std::uint16_t files_ = 0;
};

class ThreeMfWriter : public MeshWriter {
public:
    explicit ThreeMfWriter(const MeshFile& file)
        : file_(file), zip_(file.path), swatches_(file.recipe) {}

    void add(const Part& part) override {
        for (const std::uint32_t index : part.indices)
            corners_.push_back(turned_z_up(part.corners[index].position));
        colors_.resize(corners_.size() / 3,
                       static_cast<std::uint32_t>(swatches_.index_of(part.key)));
        if (colors_.size() > most_3mf_triangles) fail_too_large(file_.path, "16 million triangles");
    }

    void finish() override {
        std::string model = fmt::format(
            R"({}<model unit="{}" xml:lang="en-US" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02">)"
            "\n<metadata name=\"Application\">Karst</metadata>\n<resources>\n<basematerials "
            "id=\"1\">\n",
            xml_heading, file_.is_in_millimetres ? "millimeter" : "meter");
        const auto out = std::back_inserter(model);
        // A swatch's name has no sign that XML would need escaped.
        for (const Swatch& swatch : swatches_.all())
            fmt::format_to(out, "<base name=\"{}\" displaycolor=\"{}\"/>\n", swatch.name,
                           color_text(swatch.mean));
        model +=
            "</basematerials>\n<object id=\"2\" type=\"model\" name=\"terrain\" pid=\"1\" "
            "pindex=\"0\">\n<mesh>\n<vertices>\n";
        std::vector<std::uint32_t> numbers(corners_.size());
        meshopt_generateVertexRemap(numbers.data(), nullptr, corners_.size(), corners_.data(),
                                    corners_.size(), sizeof(glm::vec3));
        for (std::size_t i = 0, listed = 0; i < numbers.size(); ++i) {
            if (numbers[i] < listed) continue;
            fmt::format_to(out, "<vertex x=\"{}\" y=\"{}\" z=\"{}\"/>\n", corners_[i].x,
                           corners_[i].y, corners_[i].z);
            ++listed;
        }
        model += "</vertices>\n<triangles>\n";
        for (std::size_t i = 0; i < colors_.size(); ++i) {
            const std::uint32_t a = numbers[3 * i], b = numbers[3 * i + 1], c = numbers[3 * i + 2];
            if (a != b && b != c && a != c)
                fmt::format_to(out,
                               "<triangle v1=\"{}\" v2=\"{}\" v3=\"{}\" pid=\"1\" p1=\"{}\"/>\n", a,
                               b, c, colors_[i]);
        }
        model +=
            "</triangles>\n</mesh>\n</object>\n</resources>\n<build><item "
            "objectid=\"2\"/></build>\n</model>\n";
        zip_.add("[Content_Types].xml", fmt::format("{}{}", xml_heading, package_types));
        zip_.add("_rels/.rels", fmt::format("{}{}", xml_heading, package_relationships));
        zip_.add("3D/3dmodel.model", model);
        zip_.finish();
    }

private:
    MeshFile file_;
    ZipWriter zip_;
    Swatches swatches_;
    std::vector<glm::vec3> corners_;
    std::vector<std::uint32_t> colors_;  ///< The swatch of each triangle.
};

}  // namespace

std::unique_ptr<MeshWriter> three_mf_writer(const MeshFile& file) {
    return std::make_unique<ThreeMfWriter>(file);
}

}  // namespace karst
