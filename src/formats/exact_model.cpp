#include "formats/exact_model.hpp"

#include <fmt/core.h>

#include <utility>

namespace karst {
namespace {

constexpr std::size_t run_bytes = 9;

void read_chunk(ByteReader& in, Model& model, std::size_t& values) {
    ChunkPos pos;
    for (int axis = 0; axis < 3; ++axis) pos[axis] = in.number<std::int32_t>();
    if (!chunks_of(model.voxels.box()).contains(pos))
        in.fail("it is damaged: a voxel lies outside its model");
    const std::string runs =
        in.over(in.take(in.number<std::uint32_t>())).inflate(run_bytes * chunk_volume);
    std::vector<Volume::Cell> cells;
    cells.reserve(chunk_volume);
    for (ByteReader run = in.over(runs); cells.size() < chunk_volume;) {
        const std::size_t count = run.number<std::uint16_t>();
        Volume::Cell cell{run.number<Volume::Value>(), run.number<Density>()};
        const auto bits = run.number<std::uint32_t>();
        cell.attribute = VoxelAttribute::from_bits(bits);
        if (count > chunk_volume - cells.size() || cell.value > MaterialTable::limit + 1 ||
            cell.attribute.bits() != bits)
            in.fail("it is damaged: a run of voxels makes no sense");
        cells.insert(cells.end(), count, cell);
        values = std::max<std::size_t>(values, cell.value);
    }
    model.voxels.fill_cells(pos, [&](VoxelPos p) { return cells[index_in_chunk(p)]; });
}

}  // namespace

std::string encode_exact_chunk(ChunkPos pos, const std::function<Volume::Cell(VoxelPos)>& cell) {
    std::string runs;
    Volume::Cell last;
    std::uint16_t count = 0;
    const auto end_run = [&] {
        append_values(runs, count, last.value, last.density, last.attribute.bits());
    };
    voxels_of(pos).for_each([&](VoxelPos p) {
        const Volume::Cell next = cell(p);
        if (next != last && count > 0) {
            end_run();
            count = 0;
        }
        last = next;
        ++count;
    });
    if (runs.empty() && last.value == 0) return {};
    end_run();
    const std::string packed = deflate(runs);
    std::string record;
    append_values(record, pos.x, pos.y, pos.z, static_cast<std::uint32_t>(packed.size()));
    return record + packed;
}

std::string encode_exact_materials(const std::map<Volume::Value, MaterialText>& used) {
    std::string bytes;
    for (const auto& [value, text] : used) {
        append_values(bytes, value, static_cast<std::uint16_t>(text.name.size()),
                      static_cast<std::uint16_t>(text.definition.size()));
        bytes += text.name + text.definition;
    }
    return bytes;
}

std::string encode_exact_model(const Model& model, const Unfinished& unfinished) {
    struct Encoder {
        explicit Encoder(const Volume& voxels) : left(voxels.filled()) {
            const VoxelPos size = voxels.size();
            append_values(bytes, size.x, size.y, size.z, static_cast<std::uint32_t>(left.size()));
        }

        std::vector<ChunkPos> left;
        std::string bytes;
        bool has_begun = false;
    };
    auto& [left, bytes, has_begun] = unfinished.state<Encoder>(model.voxels);
    const bool has_resumed = std::exchange(has_begun, true);
    for (; !left.empty(); left.pop_back(), checkpoint_in_loop(has_resumed))
        bytes += encode_exact_chunk(left.back(), [&](VoxelPos p) { return model.voxels.cell(p); });
    std::map<Volume::Value, MaterialText> used;
    for (std::size_t i = 0; i < model.palette.size(); ++i) {
        MaterialText& text = used[static_cast<Volume::Value>(i + 1)] = model.palette[i];
        if (i < model.states.size() && !model.states[i].empty()) text.name += " " + model.states[i];
    }
    return std::move(bytes) + encode_exact_materials(used);
}

Model read_exact_model(ByteReader& in) {
    VoxelPos size;
    for (int axis = 0; axis < 3; ++axis) size[axis] = in.number<std::int32_t>();
    const auto records = in.number<std::uint32_t>();
    if (std::min({size.x, size.y, size.z}) < 1) in.fail("it is damaged: its model has no size");
    if (std::max({size.x, size.y, size.z}) > Model::max_side || records > Model::max_chunks)
        in.fail(fmt::format(
                    "it is {} x {} x {} with {} chunks, past the limits of {} a side and {} chunks",
                    size.x, size.y, size.z, records, Model::max_side, Model::max_chunks),
                "export it in parts, with --tile N");
    Model model{.voxels = Volume(size), .is_exact = true, .is_own = true};
    std::size_t values = 0;
    for (std::uint32_t i = 0; i < records; ++i) read_chunk(in, model, values);
    model.palette.resize(values);
    while (in.left() > 0) {
        const std::size_t value = in.number<Volume::Value>(), name = in.number<std::uint16_t>(),
                          definition = in.number<std::uint16_t>();
        const MaterialText text{std::string(in.take(name)), std::string(in.take(definition))};
        if (value >= 1 && value <= values) model.palette[value - 1] = text;
    }
    for (MaterialText& text : model.palette) {
        // No name has a blank, so what follows one are a shaped block's states.
        const std::size_t blank = std::min(text.name.find(' '), text.name.size());
        model.states.push_back(text.name.substr(blank));
        text.name.resize(blank);
    }
    const std::vector<std::int64_t> counts = model.voxels.counts(values + 1);
    for (std::size_t i = 0; i < values; ++i) {
        if (!model.palette[i].definition.empty()) continue;
        if (counts[i + 1] > 0) in.fail("it is damaged: a voxel has no material");
        model.palette[i] = {"air", "{}"};
    }
    return model;
}

}  // namespace karst
