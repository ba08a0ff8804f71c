#include "formats/heightmap.hpp"
#include "support/made_files.hpp"

namespace karst {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::IsNan;
using Shorts = std::vector<std::uint16_t>;
using Doubles = std::vector<double>;

std::string floats(std::initializer_list<float> values) {
    std::string bytes;
    for (const float value : values) bytes += little({std::bit_cast<std::int32_t>(value)});
    return bytes;
}

/// Two rows of 100, 200 and 300, 400. `keys` are pairs of a GeoKey and its value.
Heightmap placed(double spacing, double northing, const std::vector<Shorts>& keys,
                 TiffTags more = {}) {
    Shorts directory = {1, 1, 0, static_cast<std::uint16_t>(keys.size())};
    for (const Shorts& key : keys) directory.insert(directory.end(), {key[0], 0, 1, key[1]});
    more.insert({{33550, Doubles{spacing, spacing, 0}},
                 {33922, Doubles{0, 0, 0, 8, northing, 0}},
                 {34735, directory}});
    return read_heightmap(tiff_file(2, 2, 32, 3, floats({100, 200, 300, 400}), more), "f.TIF");
}

TEST(GeoTiff, HeightsAreMetresWithNorthUpAndNoDataLeftOut) {
    const Heightmap map = placed(30, 5e6, {{1024, 1}}, {{42113, "300"}});
    EXPECT_THAT(map.values, ElementsAre(100, 200, IsNan(), 400));
    EXPECT_TRUE(map.width == 2 && map.depth == 2 && map.spacing_x == 30 && map.spacing_z == 30 &&
                !map.white);
    EXPECT_THAT(placed(30, 0, {}, {{33550, Doubles{30, -30, 0}}}).values,
                ElementsAre(300, 400, 100, 200));
    EXPECT_THAT(
        placed(1, 0, {}, {{42112, R"(<Item name="SCALE" sample="0" role="scale">0.5</Item>)"}})
            .values,
        ElementsAre(50, 100, 150, 200));
    EXPECT_THAT(read_heightmap(tiff_file(2, 1, 16, 2, big(0xfbff0080, 4)), "f.tiff").values,
                ElementsAre(-5, IsNan()));
}

TEST(GeoTiff, DegreesFeetAndMercatorAreTakenToTrueMetres) {
    const Heightmap degrees = placed(1.0 / 3600, 60, {{1024, 2}});
    EXPECT_NEAR(degrees.spacing_x, 15.45, 0.1);
    EXPECT_NEAR(degrees.spacing_z, 30.9, 0.1);
    EXPECT_NEAR(placed(20, 8399738, {{1024, 1}, {3072, 3857}}).spacing_x, 10, 0.01);

    const auto expect = [](const Heightmap& map, double spacing, float height) {
        EXPECT_NEAR(map.spacing_x, spacing, 1e-3);
        EXPECT_THAT(map.values[0], FloatNear(height, 1e-3F));
    };
    expect(placed(10, 0, {{3076, 9002}}), 3.048, 30.48F);
    expect(placed(10, 0, {{3076, 9002}, {4099, 9001}}), 3.048, 100);
    expect(placed(10, 0, {{3076, 9002}}, {{42112, R"(<Item sample="0" role="unittype">m</Item>)"}}),
           3.048, 100);
    expect(placed(10, 0, {{4096, 6360}}, {{34737, "UTM zone 10N + NAVD88 height (ftUS)|"}}), 10,
           30.48F);
    expect(placed(10, 0, {{4096, 5703}}, {{34737, "California zone 3 (ftUS) + NAVD88 height|"}}),
           3.048, 100);
}

TEST(Tiff, APlainPictureIsReadAsAPngIsAndTilesAreUnpacked) {
    const Heightmap grey = read_heightmap(tiff_file(2, 1, 8, 1, big(0x10ff, 2)), "f.tif");
    EXPECT_THAT(grey.values, ElementsAre(16, 255));
    EXPECT_EQ(grey.white, 255);
    const std::string colored =
        tiff_file(1, 1, 8, 1, big(0x01adb0, 3), {{262, Shorts{2}}, {277, Shorts{3}}});
    EXPECT_THAT(refusal([&] { (void)read_heightmap(colored, "f.tif"); }), HasSubstr("--encoding"));
    EXPECT_THAT(read_heightmap(colored, "f.tif", {.encoding = Encoding::terrain_rgb}).values,
                ElementsAre(1000));

    std::string tile(256, 0);
    std::iota(tile.begin(), tile.end(), 0);
    const std::string tiled = tiff_file(2, 2, 8, 1, deflated(tile, false),
                                        {{259, Shorts{8}}, {322, Shorts{16}}, {323, Shorts{16}}});
    EXPECT_THAT(read_heightmap(tiled, "f.tif").values, ElementsAre(0, 1, 16, 17));
}

TEST(Tiff, WhatIsTruncatedTurnedOrTooLargeIsRefused) {
    const auto refused = [](const std::string& bytes) {
        return refusal([&] { (void)read_heightmap(bytes, "f.tif"); });
    };
    const std::string whole = tiff_file(2, 2, 32, 3, floats({1, 2, 3, 4}));
    for (std::size_t size = 0; size + 4 < whole.size(); ++size)
        EXPECT_THAT(refused(whole.substr(0, size)), StartsWith("f.tif: ")) << size;
    EXPECT_THAT(refused(tiff_file(1, 1, 8, 1, "a", {{34264, Doubles(16, 1)}})),
                HasSubstr("turned from north"));
    EXPECT_THAT(refused(tiff_file(60000, 60000, 8, 1, "a")), HasSubstr("limit"));
}

}  // namespace
}  // namespace karst
