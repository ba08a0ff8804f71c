// Keeps the fuzz targets working, gives them somewhere to start, and holds what they have found.
#include <fmt/core.h>

#include "formats/bytes.hpp"
#include "formats/exact_model.hpp"
#include "fuzz/targets.hpp"
#include "net/handshake.hpp"
#include "net/messages.hpp"
#include "os/os.hpp"
#include "sound/speech_encoder.hpp"
#include "store/chunk_codec.hpp"
#include "support/made_files.hpp"
#include "support/process.hpp"

namespace karst {
namespace {

using Seeds = std::vector<std::string>;

std::string unpacked(std::string_view bytes) {
    return ByteReader(bytes, "", std::endian::big).inflate();
}

std::string of_release(const std::string& name) {
    return contents(KARST_SOURCE "/tests/release/0.1/" + name);
}

Seeds packets() {
    const Edit dig{Sphere{{1, 0, 2}, 3}}, wall{VoxelBox{{}, {3, 2, 0}}, Material{2}};
    const VoxelBox one;
    const Edit stamp{
        .region = one,
        .mode = Edit::Mode::stamp,
        .stamp = std::make_shared<Stamp>(Stamp{Volume({1, 1, 1}), {Material{1}}, {}, true})};
    const Invite invite{{"localhost", 9}, {}, KeyPair::from_seed({}).public_key};
    Seeds seeds = {big(0x0200, 2) + encode(PlayerSnapshot{}),
                   big(3, 1) + encode(std::string("ab")),
                   big(4, 1) + ClientHandshake(invite, {}).greeting(),
                   big(5, 1) + invite.text(),
                   big(5, 1) + "https://a.example/b/?c#join=" + std::string(96, '0'),
                   big(6, 1) + encode(Utterance(SpeechPacket{1, "a"})),
                   big(6, 1) + encode(Utterance()),
                   big(0x0701, 2) + "a"};
    for (const ToServer& message : std::vector<ToServer>{
             Join{"a"}, PlayerPosition{}, Holding{{{1, 2, 3}}}, Request{1, true, DoEdit{dig}},
             Request{1, false, DoEdit{wall}}, Request{1, false, PastePiece{0, one, stamp}},
             Request{1, false, Signal{Chat{"hi"}}},
             Request{1, false, NewMaterials{{{"a", "{ color = '#102030' }"}}}}})
        seeds.push_back(big(0, 1) + to_bytes(message));
    for (const ToClient& message : std::vector<ToClient>{Source{"b", 1, 1, {{"c", "d"}}}, Welcome{},
                                                         Change{dig}, Done{}, Arrived{}})
        seeds.push_back(big(1, 1) + to_bytes(message));
    return seeds;
}

Seeds speeches() {
    std::vector<float> hum(4 * speech_frame);
    for (std::size_t i = 0; i < hum.size(); ++i) hum[i] = static_cast<float>(i % 300) / 900;
    std::string row = big(1, 1);
    for (const SpeechPacket& packet : SpeechEncoder().encode(hum, SpeechEncoder::Gate::open))
        row += encode(PlayerSpeech{3, packet});
    return {row};
}

Seeds surveys() {
    Seeds seeds;
    for (int version = 3; version <= 8 && is_installed("cavern"); ++version)
        seeds.push_back(
            survex_file("*date 2001.02.03\n1 2 9 0 0\n2 3 9 90 5\n3 1 12 225 0\n*data passage "
                        "station left right up down\n1 1 2 3 4\n2 1 - 1 1\n",
                        version));
    return seeds;
}

std::map<std::string_view, Seeds> all_seeds() {
    const std::string schematic = mts_file(4, {2, 1, 1}, {"air", "default:stone"});
    const std::size_t packed = schematic.find("stone") + 5;
    Seeds recipes = {recipe_text("flat"), recipe_text("dungeon"), recipe_text("sea-cave"),
                     stone_where("-y")};
    std::string whole = of_release("recipe.toml");
    recipes.push_back(whole.erase(whole.find("[heightmaps")) + "\n[heightmaps]\n");
    recipes.back().replace(recipes.back().find("knoll(x, z)"), 11, "1");
    Seeds lines;
    std::istringstream script(of_release("recipe.txt"));
    for (std::string line; std::getline(script, line);) lines.push_back(line);
    return {
        {"formula",
         {"h - y",
          "if(x < 3 and not z > 2, clamp(sin(x) ^ 2, 0, 1), mix(1e3, -y, 0.5)) / length(x, z)",
          "ridged_simplex(x / 9, y, z, octaves = 2) + cellular(x, z) * smoothstep(0, 1, "
          "exp(floor(y)))"}},
        {"recipe", recipes},
        {"console", lines},
        {"chunk",
         {big(0, 1) + big(0x0100, 2) + big(5, 1) + "brick" + big(0x0100, 2) + big(0x02000300, 4) +
              "rgb",
          big(0, 1) + big(0x0200, 2) + big(3, 1) + "air" + big(4, 1) + "rock" +
              std::string(chunk_volume, 1) + big(0, 2) + std::string(chunk_volume, 9),
          big(2, 1) + big(0x0501010900, 5) + big(0, 1),
          big(3, 1) + encode_clock({9, 5, {{{1, 2, 3}, 4, 5}}})}},
        {"edits",
         {big(0, 1) + little({1, 1}) + "a" + little({21}) + "{ color = '#102030' }",
          big(1, 1) + little({1, -2, 3, 255}) + big(0x0100, 2) + big(5, 1) + "brick" +
              big(0x0100, 2) + big(0x02000300, 4) + "rgb",
          big(3, 1) + little({0, 0, 0, 1}) + big(0x0100, 2) + big(4, 1) + "rock" + big(0, 2) +
              std::string(chunk_volume, 9)}},
        {"packet", packets()},
        {"speech", speeches()},
        {"keys",
         {fmt::format("{0}\n{0}\n{0}\nkicked {0} {0}\nbanned {0} {0} Ann Lee\nlooks {0} {0} {0}\n",
                      to_hex(Key{}))}},
        {"vox",
         {vox_file(vox_model({3, 2, 1}, {{0, 1, 0, 216}, {2, 0, 0, 1}}) + vox_transform(0, 1, {}) +
                   vox_group(1, {2}) + vox_transform(2, 3, {{"_t", "1 -2 3"}, {"_r", "17"}}) +
                   vox_shape(3, 0) +
                   vox_chunk("MATL", little({1}) + vox_keys({{"_type", "_emit"}, {"_flux", "2"}})) +
                   vox_chunk("RGBA", std::string(1024, 9)))}},
        {"schem",
         {unpacked(schem_file(2, {2, 1, 1}, {"minecraft:air", "a:b[c=d]"})),
          unpacked(schem_file(3, {1, 1, 1}, {"stone"})), schem_file(2, {1, 1, 1}, {"a"}),
          mcedit_file({1, 2, 1}, {64, 64}, {1, 9})}},
        {"litematic", {litematic_file(2)}},
        {"mts",
         {schematic, schematic.substr(0, packed) + "DEFLATE" + unpacked(schematic.substr(packed)),
          mts_file(1, {1, 1, 1}, {"a"})}},
        {"png",
         {big(0, 1) + png_file(2, 16, 0, {"abcd", "efgh"}),
          big(0, 1) + png_file(2, 4, 3, {big(0x10, 1)}, png_chunk("PLTE", "abcdef")),
          big(1, 1) + png_file(1, 8, 6, {"rgba"})}},
        {"tiff",
         {tiff_file(2, 1, 8, 1, "ab"),
          tiff_file(1, 1, 32, 3, little({0x42c80000}),
                    {{33550, std::vector<double>{1, 1, 0}},
                     {34735, std::vector<std::uint16_t>{1, 1, 0, 1, 1024, 0, 1, 2}},
                     {42113, "-9"}})}},
        {"exact",
         {little({2, 1, 1, 1}) +
          encode_exact_chunk({},
                             [](VoxelPos p) {
                                 return Volume::Cell{p == VoxelPos{}, 5};
                             }) +
          encode_exact_materials({{1, {"rock", "{ shape = 'smooth' }"}}})}},
        {"samples",
         {big(0, 2) + "abcd", big(0x0102, 2) + "abcdefghijkl",
          big(0x0200, 2) + big(0x8000, 2) + "abcdef"}},
        {"asc",
         {of_release("knoll.asc"),
          "ncols 2\nnrows 1\nxllcenter 8\nyllcenter 46\ndx 0.01\ndy 0.02\nnodata_value 0\n0 1,5"}},
        {"survex", surveys()},
        {"salvage", {of_release("overworld.karst").substr(0, 16384)}}};
}

/// `./dev fuzz` sets KARST_SEEDS, to have them written there.
TEST(Fuzz, EachTargetTakesItsSeedsAndOnlyRefusesTheirMutations) {
    const std::map<std::string_view, Seeds> seeds = all_seeds();
    const Path folder = os::variable("KARST_SEEDS");
    Random random(1);
    for (const FuzzTarget& target : fuzz_targets()) {
        SCOPED_TRACE(target.name);
        const Seeds& own = seeds.at(target.name);
        const auto taken = std::ranges::count_if(
            own, [&](const std::string& seed) { return target.accepts(seed); });
        // Some of the script's lines name materials that only its own recipe has.
        EXPECT_GE(taken, target.name == "console" ? 10 : std::ssize(own));
        for (std::size_t i = 0; i < own.size(); ++i) {
            if (!folder.empty()) {
                std::filesystem::create_directories(folder / target.name);
                write_file(folder / target.name / fmt::format("seed{}", i), own[i]);
            }
            for (int round = 0; round < 20 && !own[i].empty(); ++round) {
                std::string bytes = own[i];
                bytes[random.next() % bytes.size()] = static_cast<char>(random.next());
                EXPECT_NO_THROW(target.accepts(bytes));
            }
        }
    }
}

}  // namespace
}  // namespace karst
