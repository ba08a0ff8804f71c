#include "formats/heightmap.hpp"

#include "support/made_files.hpp"

namespace karst {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::IsNan;

TEST(Heightmap, APngOfAnyKindGivesItsSamplesWithNoGamma) {
    const std::string gamma = png_chunk("gAMA", big(100000, 4));
    const auto values = [](const std::string& bytes) {
        return read_heightmap(bytes, "f.PNG").values;
    };
    EXPECT_THAT(values(png_file(2, 8, 0, {big(0x0040, 2), big(0x80ff, 2)}, gamma)),
                ElementsAre(0, 64, 128, 255));
    EXPECT_THAT(values(png_file(2, 16, 0, {big(0x12341235, 4)}, gamma)),
                ElementsAre(0x1234, 0x1235));

    EXPECT_THAT(values(png_file(1, 16, 2, {big(0x123412341234, 6)})), ElementsAre(0x1234));
    EXPECT_THAT(
        values(png_file(2, 4, 3, {big(0x10, 1)}, png_chunk("PLTE", big(0xc8c8c8070707, 6)))),
        ElementsAre(7, 200));
    EXPECT_THAT(values(png_file(2, 8, 4, {big(0x09ff0900, 4)})), ElementsAre(9, IsNan()));
    EXPECT_THAT(values(png_file(2, 1, 0, {big(0x80, 1)})), ElementsAre(255, 0));
    EXPECT_EQ(read_heightmap(png_file(1, 16, 0, {big(1, 2)}), "f.png").white, 65535);
}

TEST(Heightmap, AColouredPictureIsReadOnlyByTheEncodingThatIsNamed) {
    const std::string tile = png_file(2, 8, 2, {big(0x01adb083e880, 6)});
    EXPECT_THAT(refusal([&] { (void)read_heightmap(tile, "f.png"); }),
                AllOf(HasSubstr("terrain-rgb"), HasSubstr("terrarium"), HasSubstr("brightness")));
    const auto read = [&](Encoding encoding) {
        return read_heightmap(tile, "f.png", {.encoding = encoding});
    };
    EXPECT_EQ(read(Encoding::terrain_rgb).values[0], 1000);
    EXPECT_EQ(read(Encoding::terrarium).values[1], 1000.5);
    EXPECT_FALSE(read(Encoding::terrarium).white);
    EXPECT_THAT(read(Encoding::brightness).values[0], FloatNear(136.65F, 0.01F));
}

TEST(Heightmap, ARawFileThatIsNoiseAsGivenNamesTheLayoutThatMakesGround) {
    std::string floats, swapped;
    for (int i = 0; i < 256; ++i) {
        const double height = 1000 + 10 * (i % 16) + 7 * std::sin((i >> 4) * 0.3);
        floats += little({std::bit_cast<std::int32_t>(static_cast<float>(height))});
        swapped += big(static_cast<std::uint64_t>(height * 13), 2);
    }
    EXPECT_THAT(refusal([&] { (void)read_heightmap(floats, "f.raw"); }), HasSubstr("--size 16x16"));
    EXPECT_EQ(read_heightmap(floats, "f.raw", {16, 16}).values[15], 1150);
    EXPECT_EQ(read_heightmap(floats, "f.r32").values[15], 1150);
    EXPECT_THAT(refusal([&] { (void)read_heightmap(swapped, "f.raw"); }),
                HasSubstr("add --big-endian"));
    EXPECT_EQ(read_heightmap(swapped, "f.raw", {.order = std::endian::big}).values[0], 13000);
}

TEST(Heightmap, ARawFileTellsItsDepthByItsSize) {
    EXPECT_THAT(read_heightmap(big(0x01020304, 4), "f.raw").values, ElementsAre(1, 2, 3, 4));
    EXPECT_THAT(read_heightmap(big(0x0100020003000001, 8), "f.RAW").values,
                ElementsAre(1, 2, 3, 256));
    EXPECT_THAT(read_heightmap(big(0x000100020100, 6), "f.r16", {3, 1, std::endian::big}).values,
                ElementsAre(1, 2, 256));
    EXPECT_THAT(refusal([] { (void)read_heightmap(big(0, 4), "f.r16"); }),
                AllOf(HasSubstr("not square"), HasSubstr("--size WxH")));
}

TEST(Heightmap, AnSrtmTileIsAsWideAsItsLatitudeMakesIt) {
    std::string tile(std::size_t{2} * 1201 * 1201, 0);
    tile.replace(0, 6, big(0x0102fff68000, 6));
    const Heightmap map = read_heightmap(tile, "maps/S61E008.HGT");
    EXPECT_THAT(std::span(map.values).first(3), ElementsAre(258, -10, IsNan()));
    EXPECT_NEAR(map.spacing_z, 92.66, 0.01);
    EXPECT_NEAR(map.spacing_x, map.spacing_z * std::cos(glm::radians(60.5)), 1e-9);
    EXPECT_THAT(refusal([&] { (void)read_heightmap(tile.substr(2), "f.hgt"); }),
                HasSubstr("truncated"));
}

TEST(Heightmap, AnAsciiGridReadsAsProgramsReallySaveIt) {
    for (const char* text : {"ncols 2\nnrows 2\nxllcorner 5\nyllcorner 6\ncellsize "
                             "2.5\nNODATA_value -1\n1.5 -1\n3 4\n",
                             "\xef\xbb\xbfNROWS\t2\r\nNCOLS  2\r\nXLLCENTER 5\r\nYLLCENTER "
                             "6\r\nCELLSIZE 2,5\r\n 1,5 -9999 3\r\n\r\n+4e0",
                             "ncols 2\rnrows 2\rdx 2.5\rdy 2.5\rnodata_value nan\r1.5 NaN 3 4",
                             "ncols 2 nrows 2 cellsize 2.5 1.5 -3.4028235e+38 3 4"}) {
        const Heightmap map = read_heightmap(text, "f.asc");
        EXPECT_THAT(map.values, ElementsAre(1.5, IsNan(), 3, 4));
        EXPECT_EQ(map.spacing_x, 2.5);
        EXPECT_FALSE(map.is_rounded);
    }
    EXPECT_NEAR(
        read_heightmap("ncols 1 nrows 1 xllcorner -105 yllcorner 60 cellsize 0.001 7", "f.asc")
            .spacing_x,
        55.6, 0.1);
}

TEST(Heightmap, BadFilesNameTheirFault) {
    const std::string png = png_file(2, 8, 0, {big(1, 2)});
    for (std::size_t size = 0; size < png.size(); ++size)
        EXPECT_THAT(refusal([&] { (void)read_heightmap(png.substr(0, size), "f.png"); }),
                    StartsWith("f.png: "))
            << size;
    const std::vector<std::array<std::string, 3>> cases = {
        {"f.png", png_file(1 << 30, 8, 0, {""}), "past the limits"},
        {"f.png", png_file(8000, 16, 6, std::vector<std::string>(8000)), "truncated"},
        {"f.png", png_file(1, 8, 4, {big(0, 2)}), "none of its samples"},
        {"f.raw", "", "truncated"},
        {"f.asc", "", "f.asc:1: the header has no ncols"},
        {"f.asc", "ncols 2\nnrow 2", "f.asc:2: unknown keyword \"nrow\""},
        {"f.asc", "ncols 2\nnrows -2", "f.asc:2: nrows is not a whole"},
        {"f.asc", "ncols 2\nnrows 1\ncellsize 0\n1 2", "f.asc:3: cellsize"},
        {"f.asc", "ncols 2\nnrows 2\n1 2\n3 x", "f.asc:4: \"x\" is not a number"},
        {"f.asc", "ncols 8000\nnrows 8000\n1 2\n", "f.asc:3: it is truncated"},
        {"f.asc", "ncols 1\nnrows 1\n1\n2", "f.asc:4: it has more"},
        {"f.asc", "ncols 1e18\nnrows 1\n1", "past the limits"}};
    for (const auto& one : cases)
        EXPECT_THAT(refusal([&] { (void)read_heightmap(one[1], one[0]); }), HasSubstr(one[2]));
}

}  // namespace
}  // namespace karst
