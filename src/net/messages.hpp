// What clients and the server say to each other. docs/protocol.md tells when.
#pragma once
#include "net/keys.hpp"
#include "net/wire.hpp"
#include "world/waypoints.hpp"

namespace karst {

/// Raised with any change to a message, or to what an Edit does.
inline constexpr std::uint16_t protocol_version = 3;

namespace limits {

inline constexpr std::size_t name_bytes = 32;
inline constexpr std::size_t request_bytes = 1 << 16;    ///< Of a message to the server.
inline constexpr std::size_t source_bytes = 128 << 20;   ///< Of a recipe with its pictures.
inline constexpr std::size_t unanswered_requests = 128;  ///< Of one client.
inline constexpr double edit_voxels = 1 << 24;           ///< In the box round one edit.
inline constexpr double edit_chunks = 4096;              ///< That that box touches.
inline constexpr std::size_t held_chunks = 1 << 18;      ///< That a client may ask to have again.
inline constexpr int players = 128;

inline constexpr std::size_t history_bytes = 16 << 20;  ///< Of edits that each player can undo.
inline constexpr std::size_t paste_bytes = 64
                                           << 20;  ///< That a model takes while its pieces gather.
}  // namespace limits

/// Of one player, for as long as they keep their seat.
using SeatId = std::uint16_t;

#define KARST_FIELDS(...) \
    static auto tie([[maybe_unused]] auto& m) { return std::tie(__VA_ARGS__); }

/// A presence, and when it was so: milliseconds on its owner's clock, wrapping round.
struct PoseSnapshot {
    std::array<unsigned char, 2> time{};
    Presence presence;
    KARST_FIELDS(m.time, m.presence)
};

// From a client.

struct Join {
    std::string name;
    PublicKey identity{};
    Signature proof{};  ///< Of this connection's transcript.
    Digest source{};    ///< Of the recipe that the client has, or zeros.
    KARST_FIELDS(m.name, m.identity, m.proof, m.source)
};

struct DoEdit {
    Edit edit;
    std::uint32_t stroke = 0;
    KARST_FIELDS(m.edit, m.stroke)
};

struct UndoRedo {
    bool redo = false;
    KARST_FIELDS(m.redo)
};

struct Grab {
    VoxelPos treasure;
    Vec3 feet{};
    KARST_FIELDS(m.treasure, m.feet)
};

struct Save {
    KARST_FIELDS()
};

struct Sync {
    VoxelBox box;
    KARST_FIELDS(m.box)
};

/// Hurries the liquids on.
struct FastForward {
    static constexpr double max_seconds = 3600;

    double seconds = 0;
    KARST_FIELDS(m.seconds)
};

/// Materials that a model needs. From the server, they have been added, in this order.
struct NewMaterials {
    static constexpr std::size_t most_asked = 15;

    std::vector<MaterialText> texts;
    KARST_FIELDS(m.texts)
};

/// Part of a model, within one chunk. It changes nothing until the Paste.
struct PastePiece {
    std::uint32_t number = 0;  ///< From 0, which begins a new model.
    VoxelBox whole;
    Edit edit;
    KARST_FIELDS(m.number, m.whole, m.edit)
};
/// Places the model as one edit, if all its pieces have come.
struct Paste {
    std::uint32_t pieces = 0;
    KARST_FIELDS(m.pieces)
};

/// The time of day. The server sends it each second, which also shows that it is still there.
struct Hour {
    double hour = 0;
    KARST_FIELDS(m.hour)
};

/// A Waypoint. From the server, it has been set.
struct Mark {
    std::string name;
    bool is_set = false;
    Vec3 feet{};
    KARST_FIELDS(m.name, m.is_set, m.feet)

    static Mark of(const Waypoint& waypoint) {
        return {waypoint.name, waypoint.feet.has_value(), waypoint.feet.value_or(Vec3(0))};
    }
    [[nodiscard]] Waypoint waypoint() const {
        return {name, is_set ? std::optional(feet) : std::nullopt};
    }
};

/// Each is answered with a Done, in order.
struct Request {
    using Task = std::variant<DoEdit, UndoRedo, Grab, Save, Sync, Signal, FastForward, NewMaterials,
                              PastePiece, Paste, Hour, Mark>;

    std::uint64_t id = 0;    ///< From 1 up, through reconnections.
    bool predicted = false;  ///< The client has gone ahead.
    Task task;
    KARST_FIELDS(m.id, m.predicted, m.task)
};

struct PlayerPosition {
    SavedPlayer player;
    KARST_FIELDS(m.player)
};

struct Watch {
    std::uint16_t metres = 0;  ///< With 0, chunks come only when asked for.
    KARST_FIELDS(m.metres)
};

/// Chunks that the client has changed, and which a restarted server may not know of.
struct Holding {
    std::vector<ChunkPos> chunks;
    KARST_FIELDS(m.chunks)
};

struct Leave {
    KARST_FIELDS()
};

using ToServer = std::variant<Join, Request, PlayerPosition, Watch, Holding, Leave>;
/// An unreliable packet from a client.
using Utterance = std::variant<PoseSnapshot, SpeechPacket>;

// From the server.

struct Asset {
    std::string name, bytes;
    KARST_FIELDS(m.name, m.bytes)
};

struct Source {
    std::string recipe;
    std::int64_t seed = 0;
    std::int32_t generator = 0;
    std::vector<Asset> assets;
    KARST_FIELDS(m.recipe, m.seed, m.generator, m.assets)
};

struct Welcome {
    std::string name;
    bool may_edit = false;
    Key seat_key{};  ///< Leads back to this seat. Another than before means a new seat.
    Key run{};       ///< Another than before means that the server has started again.
    SavedPlayer start;
    std::vector<VoxelPos> finds;
    double hour = 0;
    std::vector<MaterialText> materials;  ///< All that have been added.
    KARST_FIELDS(m.name, m.may_edit, m.seat_key, m.run, m.start, m.finds, m.hour, m.materials)
};

/// An edit for the client to make to its copy.
struct Change {
    Edit edit;
    KARST_FIELDS(m.edit)
};

struct ChunkPatch {
    ChunkPos pos;
    std::string bytes;
    KARST_FIELDS(m.pos, m.bytes)
};

struct Done {
    std::uint64_t id = 0;
    std::int64_t changed = 0;   ///< For a Save, 1 unless the world is a throw-away one.
    bool as_predicted = false;  ///< The client is to make its edit at this point.
    std::string cause, remedy;  ///< Empty unless it failed.
    bool is_refusal = false;    ///< The request is at fault, and not the server.
    Warning warning;            ///< Its cause is empty if there is none.
    KARST_FIELDS(m.id, m.changed, m.as_predicted, m.cause, m.remedy, m.is_refusal, m.warning.cause,
                 m.warning.remedy)
};

struct Arrived {
    SeatId seat = 0;
    std::string name;
    bool is_new = false;  ///< Else they were here before this client.
    PoseSnapshot snapshot;
    KARST_FIELDS(m.seat, m.name, m.is_new, m.snapshot)
};

struct Left {
    SeatId seat = 0;
    KARST_FIELDS(m.seat)
};

struct Told {
    std::string who;
    Signal signal;
    KARST_FIELDS(m.who, m.signal)
};

struct Found {
    std::string who;
    VoxelPos treasure;
    KARST_FIELDS(m.who, m.treasure)
};

struct Farewell {
    std::string cause, remedy;
    bool may_return = false;
    KARST_FIELDS(m.cause, m.remedy, m.may_return)
};

using ToClient = std::variant<Source, Welcome, Change, ChunkPatch, Done, Arrived, Left, Told, Found,
                              Farewell, NewMaterials, Hour, Mark>;

/// An unreliable packet from the server is one of these, and then a row of that kind.
enum class Row : std::uint8_t { snapshots, speech };

struct PlayerSpeech {
    SeatId seat = 0;
    SpeechPacket packet;
    KARST_FIELDS(m.seat, m.packet)
};

struct PlayerSnapshot {
    SeatId seat = 0;
    PoseSnapshot snapshot;
    KARST_FIELDS(m.seat, m.snapshot)
};

#undef KARST_FIELDS

/// Each is defined once, which spares every other file the templates.
[[nodiscard]] std::string to_bytes(const ToServer& message);
[[nodiscard]] std::string to_bytes(const ToClient& message);
[[nodiscard]] ToServer read_from_client(std::string_view bytes);
/// Its text is `printable`, but for a Source's recipe and assets.
[[nodiscard]] ToClient read_from_server(std::string_view bytes);

[[nodiscard]] Utterance read_utterance(std::string_view bytes);

struct Rows {
    std::vector<PlayerSnapshot> snapshots;
    std::vector<PlayerSpeech> speech;
};
[[nodiscard]] Rows read_rows(std::string_view bytes);

/// Throws InputError if it is past the limits of a shared world, or cannot be made in this one.
void check_edit(const Edit& edit, const MaterialTable& materials);

/// Whether clients may be told to make it themselves, within a frame. Any other goes as patches.
[[nodiscard]] bool is_small(const Edit& edit);

/// Of a player who stands there with no tracked head or hands.
[[nodiscard]] Presence presence_of(const SavedPlayer& player);

}  // namespace karst
