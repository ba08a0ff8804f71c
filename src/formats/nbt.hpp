// Minecraft's Named Binary Tags.
#pragma once
#include <functional>
#include <map>
#include <optional>

#include "formats/bytes.hpp"

namespace karst {

enum class NbtTag : std::uint8_t {
    end,
    int8,
    int16,
    int32,
    int64,
    float32,
    float64,
    bytes,
    text,
    list,
    compound,
    int32s,
    int64s
};

/// A value among a file's bytes, which is parsed only as far as it is asked about. It must not
/// outlive its NbtFile. Damage is an InputError, and a value of another type counts as empty.
class Nbt {
public:
    static constexpr int max_depth = 512;
    static constexpr std::size_t max_fields = 65535;
    using Fields = std::map<std::string_view, Nbt>;

    Nbt() = default;
    Nbt(NbtTag tag, std::string_view payload, const ByteReader& file)
        : tag_(tag), payload_(payload), file_(&file) {}

    [[nodiscard]] NbtTag tag() const { return tag_; }
    /// One of 16 bits is taken to have no sign, as sizes have none.
    [[nodiscard]] std::optional<std::int32_t> integer() const;
    /// Of a text or an array, as they lie: numbers are big-endian.
    [[nodiscard]] std::string_view bytes() const;
    /// A compound's. Asking that for a name that it lacks gives an empty value.
    [[nodiscard]] Fields fields() const;
    void for_each_item(const std::function<void(const Nbt&)>& visit) const;

private:
    NbtTag tag_ = NbtTag::end;
    std::string_view payload_;
    const ByteReader* file_ = nullptr;
};

/// With gzip or without.
class NbtFile {
public:
    /// `bytes` must outlive this. `kind` is what the file should be, such as "a Sponge schematic".
    NbtFile(std::string_view bytes, const std::string& name, std::string_view kind);
    NbtFile(const NbtFile&) = delete;
    NbtFile& operator=(const NbtFile&) = delete;

    ByteReader in;  ///< To fail with.
    Nbt::Fields root;

private:
    std::string unpacked_;
};

/// Writes the fields of a compound, which starts open.
class NbtWriter {
public:
    void int16(std::string_view name, int value);
    void int32(std::string_view name, std::int32_t value);
    void text(std::string_view name, std::string_view value);
    void bytes(std::string_view name, std::string_view values);
    void int32s(std::string_view name, std::span<const std::int32_t> values);
    void compound(std::string_view name, const std::function<void()>& write_fields);
    /// The whole file, with gzip.
    [[nodiscard]] std::string finish() const;

private:
    void start(NbtTag tag, std::string_view name);
    void number(std::uint64_t value, int bytes);

    std::string out_{"\x0a\0\0", 3};
};

}  // namespace karst
