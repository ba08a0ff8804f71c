#include "formats/nbt.hpp"

#include <fmt/core.h>

namespace karst {
namespace {

NbtTag take_tag(ByteReader& in) { return static_cast<NbtTag>(in.number<std::uint8_t>()); }
std::string_view take_text(ByteReader& in) { return in.take(in.number<std::uint16_t>()); }

void skip_payload(ByteReader& in, NbtTag tag, int depth) {
    if (depth > Nbt::max_depth)
        in.fail(fmt::format("its tags nest deeper than the limit of {}", Nbt::max_depth));
    const auto array = [&](std::uint64_t item_bytes) {
        in.take(in.number<std::uint32_t>() * item_bytes);
    };
    switch (tag) {
        case NbtTag::int8: in.take(1); break;
        case NbtTag::int16: in.take(2); break;
        case NbtTag::int32:
        case NbtTag::float32: in.take(4); break;
        case NbtTag::int64:
        case NbtTag::float64: in.take(8); break;
        case NbtTag::bytes: array(1); break;
        case NbtTag::int32s: array(4); break;
        case NbtTag::int64s: array(8); break;
        case NbtTag::text: take_text(in); break;
        case NbtTag::compound:
            for (NbtTag next = take_tag(in); next != NbtTag::end; next = take_tag(in)) {
                take_text(in);
                skip_payload(in, next, depth + 1);
            }
            break;
        case NbtTag::list: {
            const NbtTag item = take_tag(in);
            for (auto count = in.number<std::int32_t>(); count > 0; --count)
                skip_payload(in, item, depth + 1);
            break;
        }
        default: in.fail("it is damaged: a tag is of no known kind");
    }
}

Nbt take_value(ByteReader& in, NbtTag tag, const ByteReader& file) {
    ByteReader start = in;
    skip_payload(in, tag, 0);
    return {tag, start.take(start.left() - in.left()), file};
}

}  // namespace

std::optional<std::int32_t> Nbt::integer() const {
    if (tag_ == NbtTag::int16) return file_->over(payload_).number<std::uint16_t>();
    if (tag_ == NbtTag::int32) return file_->over(payload_).number<std::int32_t>();
    return std::nullopt;
}

std::string_view Nbt::bytes() const {
    if (tag_ == NbtTag::text) return payload_.substr(2);
    return tag_ == NbtTag::bytes || tag_ >= NbtTag::int32s ? payload_.substr(4) : "";
}

Nbt::Fields Nbt::fields() const {
    Fields found;
    if (tag_ != NbtTag::compound) return found;
    ByteReader in = file_->over(payload_);
    for (NbtTag next = take_tag(in); next != NbtTag::end; next = take_tag(in)) {
        const std::string_view name = take_text(in);
        found[name] = take_value(in, next, *file_);
        if (found.size() > max_fields)
            in.fail(fmt::format(
                        "it has more than the limit of {} block states, or other tags in one list",
                        max_fields),
                    "split it into parts");
    }
    return found;
}

void Nbt::for_each_item(const std::function<void(const Nbt&)>& visit) const {
    if (tag_ != NbtTag::list) return;
    ByteReader in = file_->over(payload_);
    const NbtTag item = take_tag(in);
    for (auto count = in.number<std::int32_t>(); count > 0; --count)
        visit(take_value(in, item, *file_));
}

NbtFile::NbtFile(std::string_view bytes, const std::string& name, std::string_view kind)
    : in(bytes, name, std::endian::big) {
    if (bytes.starts_with("\x1f\x8b")) {
        unpacked_ = in.inflate();
        in = in.over(unpacked_);
    }
    if (in.left() == 0 || take_tag(in) != NbtTag::compound)
        in.fail(fmt::format("this is not {}: it is not NBT", kind));
    take_text(in);
    root = Nbt(NbtTag::compound, in.take(in.left()), in).fields();
}

void NbtWriter::number(std::uint64_t value, int bytes) {
    while (bytes-- > 0) out_ += static_cast<char>(value >> (8 * bytes));
}

void NbtWriter::start(NbtTag tag, std::string_view name) {
    out_ += static_cast<char>(tag);
    number(name.size(), 2);
    out_ += name;
}

void NbtWriter::int16(std::string_view name, int value) {
    start(NbtTag::int16, name);
    number(value, 2);
}

void NbtWriter::int32(std::string_view name, std::int32_t value) {
    start(NbtTag::int32, name);
    number(value, 4);
}

void NbtWriter::text(std::string_view name, std::string_view value) {
    start(NbtTag::text, name);
    number(value.size(), 2);
    out_ += value;
}

void NbtWriter::bytes(std::string_view name, std::string_view values) {
    start(NbtTag::bytes, name);
    number(values.size(), 4);
    out_ += values;
}

void NbtWriter::int32s(std::string_view name, std::span<const std::int32_t> values) {
    start(NbtTag::int32s, name);
    number(values.size(), 4);
    for (const std::int32_t value : values) number(value, 4);
}

void NbtWriter::compound(std::string_view name, const std::function<void()>& write_fields) {
    start(NbtTag::compound, name);
    write_fields();
    out_ += '\0';
}

std::string NbtWriter::finish() const { return gzip(out_ + '\0'); }

}  // namespace karst
