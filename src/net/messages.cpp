#include "net/messages.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "physics/body.hpp"

namespace karst {
namespace {

constexpr std::size_t max_sentence_bytes = 400;

void tidy(Signal& signal) {
    if (auto* chat = std::get_if<Chat>(&signal))
        chat->text = printable(chat->text, Chat::max_bytes);
    constexpr double top_speed = 40, farthest = 1024;
    if (const auto* flare = std::get_if<FlareThrow>(&signal);
        flare != nullptr && (glm::length(flare->velocity) > top_speed ||
                             glm::distance(flare->from, flare->rest) > farthest))
        throw ProtocolError("a flare flies too far");
}

void check(const SpeechPacket& packet) {
    if (packet.opus.empty() || packet.opus.size() > SpeechPacket::max_bytes)
        throw ProtocolError("a packet of speech is empty or too long");
}

}  // namespace

std::string to_bytes(const ToServer& message) { return encode(message); }
std::string to_bytes(const ToClient& message) { return encode(message); }

ToServer read_from_client(std::string_view bytes) {
    auto message = decode<ToServer>(bytes);
    if (auto* join = std::get_if<Join>(&message))
        join->name = printable(join->name, limits::name_bytes);
    if (auto* request = std::get_if<Request>(&message)) {
        if (auto* signal = std::get_if<Signal>(&request->task)) tidy(*signal);
    }
    return message;
}

ToClient read_from_server(std::string_view bytes) {
    auto message = decode<ToClient>(bytes);
    std::visit(
        [](auto& m) {
            // A name may have a number added.
            if constexpr (
                requires { m.name; } && !requires { m.is_set; })
                m.name = printable(m.name, 2 * limits::name_bytes);
            if constexpr (requires { m.who; }) m.who = printable(m.who, 2 * limits::name_bytes);
            if constexpr (requires { m.signal; }) tidy(m.signal);
            const auto tidy_sentences = [](auto& said) {
                said.cause = printable(said.cause, max_sentence_bytes);
                said.remedy = printable(said.remedy, max_sentence_bytes);
            };
            if constexpr (requires { m.cause; }) tidy_sentences(m);
            if constexpr (requires { m.warning; }) tidy_sentences(m.warning);
        },
        message);
    return message;
}

Utterance read_utterance(std::string_view bytes) {
    auto utterance = decode<Utterance>(bytes);
    if (const auto* packet = std::get_if<SpeechPacket>(&utterance)) check(*packet);
    return utterance;
}

Rows read_rows(std::string_view bytes) {
    Reader reader(bytes);
    const auto kind = static_cast<Row>(reader.number(1));
    Rows rows;
    while (!reader.at_end()) {
        if (kind == Row::snapshots) {
            reader.get(rows.snapshots.emplace_back());
        } else {
            check(rows.speech.emplace_back(reader.take<PlayerSpeech>()).packet);
        }
    }
    return rows;
}

void check_edit(const Edit& edit, const MaterialTable& materials) {
    const bool opens = edit.mode == Edit::Mode::smooth || edit.mode == Edit::Mode::flatten;
    if (static_cast<std::size_t>(std::max(edit.material, edit.from)) >= materials.size() ||
        (opens && materials.is_solid(edit.material)) ||
        (edit.stamp && std::ranges::any_of(edit.stamp->materials, [&](std::optional<Material> m) {
             return static_cast<std::size_t>(m.value_or(Material::air)) >= materials.size();
         })))
        throw InputError({}, "this edit cannot be made with that material", "choose another");
    const VoxelBox box = bounds_of(edit.region);
    if (box.volume() > limits::edit_voxels || chunks_of(box).volume() > limits::edit_chunks)
        throw InputError({},
                         fmt::format("this spans {:.0f} voxels in {:.0f} chunks, and the limits "
                                     "for an edit to a shared world are {} and {}",
                                     box.volume(), chunks_of(box).volume(), limits::edit_voxels,
                                     limits::edit_chunks),
                         "split it into parts; a cube of 256 m always fits");
}

bool is_small(const Edit& edit) {
    const VoxelBox box = bounds_of(edit.region);
    return !edit.stamp && box.volume() <= 1 << 16 && chunks_of(box.grown(4)).volume() <= 27;
}

Presence presence_of(const SavedPlayer& player) {
    return {player.feet, Pose::looking(Body{.feet = player.feet}.eye(), player.look)};
}

}  // namespace karst
