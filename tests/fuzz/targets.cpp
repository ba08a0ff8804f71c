#include "fuzz/targets.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include "core/text.hpp"
#include "field/compiler.hpp"
#include "formats/exact_model.hpp"
#include "formats/heightmap.hpp"
#include "formats/model.hpp"
#include "formats/png.hpp"
#include "game/console.hpp"
#include "net/chunk_patch.hpp"
#include "net/handshake.hpp"
#include "net/invite.hpp"
#include "net/key_file.hpp"
#include "net/messages.hpp"
#include "net/server/paste_buffer.hpp"
#include "net/transport/websocket_frame.hpp"
#include "recipe/height_repair.hpp"
#include "recipe/knobs.hpp"
#include "recipe/passage_table.hpp"
#include "sound/jitter_buffer.hpp"
#include "store/carver.hpp"
#include "store/chunk_codec.hpp"
#include "store/compression.hpp"
#include "support/plain_field.hpp"
#include "world/edit_bytes.hpp"

namespace karst {
namespace {

const Recipe& sandbox() {
    static const Recipe recipe = read_recipe("sandbox", R"(
        terrain = { density = "x / 9 - y", material = "rock" }
        [materials]
        rock = { shape = "smooth" }
        brick = {}
        water = { shape = "liquid" }
        torch = { shape = "plant", emit = [20, 9, 0] })",
                                             {});
    return recipe;
}

/// Work that is merely long would starve the search, so it is cut short as by Ctrl-C.
World hasty_world() {
    static ThreadPool jobs(1);
    return {sandbox(), jobs, {.progress = [left = 40](std::string_view, double) mutable {
                if (--left < 0) throw InputError({}, "it takes too long", "");
            }}};
}

/// The first byte says which of several ways to take the rest.
unsigned take_choice(std::string_view& bytes, unsigned choices) {
    const unsigned choice = bytes.empty() ? 0 : static_cast<unsigned char>(bytes[0]) % choices;
    bytes.remove_prefix(bytes.empty() ? 0 : 1);
    return choice;
}

std::string deflated(std::string_view bytes) {
    uLongf size = compressBound(static_cast<uLong>(bytes.size()));
    std::string out(size, '\0');
    compress2(reinterpret_cast<Bytef*>(out.data()), &size,
              reinterpret_cast<const Bytef*>(bytes.data()), static_cast<uLong>(bytes.size()), 0);
    return out.erase(size);
}

/// A fuzzer cannot get past compression, so what follows this mark is deflated for it.
std::string with_tail_deflated(std::string_view bytes) {
    const std::size_t mark = bytes.find("DEFLATE");
    return mark == std::string_view::npos
               ? std::string(bytes)
               : std::string(bytes.substr(0, mark)) + deflated(bytes.substr(mark + 7));
}

/// Nor can it get past checksums.
std::string with_png_sums(std::string_view given) {
    std::string bytes(given);
    for (std::size_t at = 8; at + 12 <= bytes.size();) {
        const std::size_t length =
            ByteReader(given.substr(at), "", std::endian::big).number<std::uint32_t>();
        if (length > bytes.size() - at - 12) break;
        const uLong sum = crc32_z(0, reinterpret_cast<const Bytef*>(&bytes[at + 4]), length + 4);
        at += length + 8;
        for (int shift = 24; shift >= 0; shift -= 8) bytes[at++] = static_cast<char>(sum >> shift);
    }
    return bytes;
}

void formula(std::string_view bytes) {
    Tape tape;
    Compiler compiler(tape, 1);
    compiler.define("h", {"8 * perlin(x / 9, z / 9)"});
    const NodeId root = compiler.compile({clean_text(bytes)});
    Evaluator evaluator(tape);
    std::array<double, chunk_area> values{};
    evaluator.sample(root, -3, values);
    const Interval range = evaluator.bounds(root, {{0, -3, 0}, {31, -3, 31}});
    for (const double value : values) KARST_ASSERT(value >= range.low && value <= range.high);
    KARST_ASSERT(values[5 * chunk_edge + 7] == plain_values(tape, {7, -3, 5})[root]);
}

void recipe(std::string_view bytes) {
    // As for a saved world, so it can name no file.
    const Recipe made = compile_recipe({"fuzz.toml", std::string(bytes), 1, generator_version});
    (void)with_knobs(made.source.recipe, "", find_knobs(made.source.recipe, ""));
    (void)Generator(made).generate({0, -1, 0});
}

void console(std::string_view bytes) {
    World world = hasty_world();
    Console commands(world);
    const std::string text = clean_text(bytes);
    int left = 8;
    for (const std::string_view line : split(text, "\n")) {
        const std::string lower = lower_case(line);
        const std::vector<std::string_view> words = split(lower, " \t\v\f");
        const auto exceeds = [&](std::string_view command, std::size_t word, double most) {
            return words.size() > word && words[0] == command &&
                   parse_number(words[word]).value_or(0) > most;
        };
        // A paste with all its arguments would read this machine's files, and a save write one.
        if (--left < 0 || exceeds("walk", 3, 1) || exceeds("tick", 1, 1) || exceeds("ray", 7, 99) ||
            (words.size() > 1 && words[0] == "save") ||
            (!words.empty() && words[0] == "paste" &&
             line.find_first_of("/\\") != std::string_view::npos))
            return;
        (void)commands.run(line, {});
    }
}

void chunk(std::string_view bytes) {
    const MaterialTable& materials = sandbox().materials;
    static const Chunk untouched = Generator(sandbox()).generate({});
    const unsigned choice = take_choice(bytes, 4);
    if (choice == 3) {
        const std::optional<WorldClock> clock = decode_clock(bytes);
        if (!clock) throw InputError({}, "it is no clock", "");
        KARST_ASSERT(encode_clock(*clock) == bytes);
        return;
    }
    const std::optional<Chunk> made =
        choice == 2 ? apply_patch(compress(bytes), untouched, materials)
                    : decode_chunk(choice == 0 ? compress(bytes) : std::string(bytes), materials);
    if (!made) throw InputError({}, "it is no chunk", "");
    // Whatever is let in must be fit to save.
    KARST_ASSERT(decode_chunk(encode_chunk(*made, materials), materials));
}

/// What a game's own network may bring. A fuzzer cannot get past zstd or the checksum, so with an
/// odd first byte the rest is one chunk's place, a stretch of its mask, and its plain bytes.
void edit_bytes(std::string_view bytes) {
    const unsigned choice = take_choice(bytes, 4);
    std::string body(bytes);
    if (choice % 2 == 1 && bytes.size() > 16) {
        const auto sized = [](std::string_view plain) {
            const std::string packed = compress(plain);
            const auto size =
                std::bit_cast<std::array<char, 4>>(static_cast<std::uint32_t>(packed.size()));
            return std::string(size.data(), size.size()) + packed;
        };
        body = std::string(4, '\0') + std::string(bytes.substr(0, 12)) +
               sized(std::string(bytes.substr(12, 4)) + std::string(chunk_volume / 8 - 4, '\1')) +
               sized(bytes.substr(16));
    }
    World world = hasty_world();
    const auto kind = static_cast<EditBytes>(choice / 2);
    (void)apply_edit_bytes(world, seal_edit_bytes(world, kind, body), kind);
    for (const ChunkPos pos : world.chunks().edited())
        KARST_ASSERT(
            decode_chunk(encode_chunk(*world.chunk(pos), world.materials()), world.materials()));
}

void try_out(const Edit& edit) {
    check_edit(edit, sandbox().materials);
    if (bounds_of(edit.region).volume() < 1 << 14) hasty_world().apply(edit);
}

void try_out(const std::vector<MaterialText>& texts) { (void)with_materials(sandbox(), texts); }

const KeyPair& host_keys() {
    static const KeyPair keys = KeyPair::from_seed({});
    return keys;
}

/// Through the framing of a link, as a peer that has the key can send it.
std::vector<std::string> messages_in(std::string_view stream) {
    static const std::pair<Cipher, Cipher> ends = [] {
        const Key key{};
        const ClientHandshake handshake({.host = host_keys().public_key}, {});
        const Admission admission =
            answer_handshake(handshake.greeting(), host_keys(), std::span(&key, 1));
        return std::pair(handshake.finish(admission.reply), admission.cipher.value());
    }();
    Link link(nullptr);
    link.secure(ends.second, limits::request_bytes);
    (void)link.receive_unreliable(stream);
    return link.receive(ends.first.seal(stream, Link::stream, 0));
}

void packet(std::string_view bytes) {
    const Key key{};
    switch (take_choice(bytes, 9)) {
        case 0:
            if (const ToServer message = read_from_client(bytes);
                const auto* request = std::get_if<Request>(&message)) {
                if (const auto* edit = std::get_if<DoEdit>(&request->task)) try_out(edit->edit);
                if (const auto* piece = std::get_if<PastePiece>(&request->task)) {
                    PasteBuffer buffer;
                    buffer.add(*piece, sandbox().materials);
                    try_out(buffer.take({1}));
                }
                if (const auto* added = std::get_if<NewMaterials>(&request->task))
                    try_out(added->texts);
            }
            return;
        case 1:
            if (const ToClient message = read_from_server(bytes);
                const auto* change = std::get_if<Change>(&message))
                try_out(change->edit);
            return;
        case 2: return void(read_rows(bytes));
        case 3: return void(messages_in(bytes));
        case 4: return void(answer_handshake(bytes, host_keys(), std::span(&key, 1)));
        case 5: {
            const std::string text = Invite::parse(bytes).text();
            KARST_ASSERT(Invite::parse(text).text() == text &&
                         text.find_first_of(" \r\n") == std::string::npos);
            return;
        }
        case 6: return void(read_utterance(bytes));
        case 7:
            if (!event_in(bytes, nullptr)) throw ProtocolError("it is no frame");
            return;
        default: try { (void)ClientHandshake({.host = host_keys().public_key}, {}).finish(bytes);
            } catch (const Error& refusal) {
                throw ProtocolError(refusal.what());
            }
    }
}

/// A row of packets, as a friend can have them reach the decoder.
void speech(std::string_view bytes) {
    JitterBuffer buffer;
    std::array<float, speech_frame / 2> heard{};
    for (const PlayerSpeech& one : read_rows(bytes).speech) {
        buffer.add(one.packet);
        for (int reads = one.seat % 4; reads > 0; --reads) buffer.read(heard);
        KARST_ASSERT(
            std::ranges::all_of(heard, [](float sample) { return std::abs(sample) <= 1; }));
    }
}

void key_file(std::string_view bytes) {
    static const TempFolder folder;
    const KeyFile keys = load_host_keys(folder.write("keys", bytes));
    save_keys(folder / "keys", keys);
    KARST_ASSERT(load_host_keys(folder / "keys") == keys);
}

void try_out(const Model& model) {
    static const BlockTable blocks = [] {
        BlockTable table;
        table.add_file(built_in_blocks(), "");
        return table;
    }();
    const Translation translation = blocks.translate(model, sandbox().materials);
    if (translation.lacking.size() < 16) try_out(translation.lacking);
}

void try_out(Heightmap map) {
    KARST_ASSERT(map.values.size() == static_cast<std::size_t>(map.width) * map.depth);
    if (map.values.size() > 4096) return;
    fill_voids(map);
    for (const float value : map.values) KARST_ASSERT(std::isfinite(value));
}

void png(std::string_view given) {
    const bool is_texture = take_choice(given, 2) == 1;
    const std::string bytes = with_png_sums(given);
    is_texture ? void(decode_png(bytes, 256, "", {})) : try_out(read_heightmap(bytes, "f.png"));
}

void samples(std::string_view bytes) {
    const std::array names = {"f.raw", "f.r16", "N46E008.hgt", "f.r32"};
    const char* name = names.at(take_choice(bytes, names.size()));
    const auto width = static_cast<int>(take_choice(bytes, 16));
    try_out(read_heightmap(bytes, name, {width, width > 0 ? 3 : 0}));
}

/// What follows the checksum in a .vox that Karst has written.
void exact_model(std::string_view bytes) {
    ByteReader in(bytes, "f.vox", std::endian::little);
    try_out(read_exact_model(in));
}

void survex(std::string_view bytes) {
    const CaveSurvey survey = read_survex(bytes, "f.3d");
    if (survey.length() > 1e5 && survey.length() <= PassageTable::max_length) return;
    const Vec3 position = survey.stations.at(survey.legs.at(0)[0]).position;
    std::array<double, op_batch> depths{};
    PassageTable(survey, {}, {}, "")
        .sample({{{nullptr, position.x}, {nullptr, position.y}, {nullptr, position.z}}},
                depths.data(), op_batch);
    KARST_ASSERT(std::abs(depths[0]) <= PassageTable::reach);
}

void salvage(std::string_view bytes) {
    const auto read = [&](std::uint64_t offset, std::string& page) {
        return offset <= bytes.size() &&
               bytes.copy(page.data(), page.size(), offset) == page.size();
    };
    int rows = 0;
    carve_rows(read, bytes.size(), [&](std::int64_t, std::span<const Column>) { ++rows; });
    if (rows == 0) throw InputError({}, "it has no rows", "");
}

constexpr auto targets = std::to_array<FuzzTarget>({
    {"formula", formula},
    {"recipe", recipe},
    {"console", console},
    {"chunk", chunk},
    {"edits", edit_bytes},
    {"packet", packet},
    {"speech", speech},
    {"keys", key_file},
    {"vox", [](std::string_view bytes) { try_out(read_model(bytes, "f.vox")); }},
    {"schem",
     [](std::string_view bytes) { try_out(read_model(with_tail_deflated(bytes), "f.schem")); }},
    {"litematic", [](std::string_view bytes) { try_out(read_model(bytes, "f.litematic")); }},
    {"mts",
     [](std::string_view bytes) { try_out(read_model(with_tail_deflated(bytes), "f.mts")); }},
    {"png", png},
    {"tiff", [](std::string_view bytes) { try_out(read_heightmap(bytes, "f.tif")); }},
    {"exact", exact_model},
    {"samples", samples},
    {"asc", [](std::string_view bytes) { try_out(read_heightmap(bytes, "f.asc")); }},
    {"survex", survex},
    {"salvage", salvage},
});

}  // namespace

bool FuzzTarget::accepts(std::string_view bytes) const {
    try {
        parse(bytes);
        return true;
    } catch (const InputError&) {
        return false;
    } catch (const ProtocolError&) {
        return false;
    }
}

std::span<const FuzzTarget> fuzz_targets() { return targets; }

const FuzzTarget& fuzz_target(std::string_view name) {
    const auto* found = std::ranges::find(targets, name, &FuzzTarget::name);
    KARST_ASSERT(found != targets.end());
    return *found;
}

}  // namespace karst
