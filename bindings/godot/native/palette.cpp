#include "palette.hpp"

#include <bit>

namespace karst::godot {

Variant Palette::layers_of(const World& world, TextureArray& array) {
    constexpr std::size_t max_texels = std::size_t{32} << 20;
    if (array.sent == array.pictures.size()) return {};
    array.sent = array.pictures.size();
    unsigned size = 1;
    for (const Picture& picture : array.pictures)
        size = std::max(size, std::bit_ceil<unsigned>(picture.size));
    while (array.sent * size * size > max_texels) size /= 2;
    Variant layers = Variant::array();
    for (const Picture& picture : array.pictures)
        layers.append(Variant::packed<std::uint8_t>(
            world.texture(picture.material, picture.facing, static_cast<int>(size))));
    return Variant::dictionary({{"size", size}, {"layers", layers}});
}

void Palette::update(const World& world, Batch& batch) {
    constexpr std::size_t numbers = 12;
    const std::uint32_t count = world.material_count();
    if (looks_.size() == numbers * count) return;
    const auto plain_name = [&](std::uint32_t material) {
        const std::string_view name = world.describe(material).name;
        return name.substr(0, name.find('['));
    };
    for (auto material = static_cast<std::uint32_t>(looks_.size() / numbers); material < count;
         ++material) {
        // The states of a shaped block follow each other, and look alike.
        if (material > 0 && plain_name(material) == plain_name(material - 1)) {
            for (std::size_t i = 0; i < numbers; ++i)
                looks_.push_back(looks_[looks_.size() - numbers]);
            continue;
        }
        const karst_finish finish = world.finish(material);
        auto& pictures = (world.describe(material).part == KARST_SMOOTH ? rock_ : blocks_).pictures;
        for (std::int32_t facing = KARST_TOP; facing <= KARST_BOTTOM; ++facing) {
            const std::int32_t size = std::min(finish.texture_sizes[facing], 512);
            Picture picture{material, facing, size, world.texture(material, facing, size)};
            const auto layer =
                std::ranges::find(pictures, picture.pixels, &Picture::pixels) - pictures.begin();
            if (layer == std::ssize(pictures)) pictures.push_back(std::move(picture));
            looks_.insert(looks_.end(),
                          {static_cast<float>(layer), finish.gloss, finish.glow, finish.emission});
        }
    }
    batch.add("palette", {{"looks", Variant::packed<float>(looks_)},
                          {"blocks", layers_of(world, blocks_)},
                          {"rock", layers_of(world, rock_)}});
}

}  // namespace karst::godot
