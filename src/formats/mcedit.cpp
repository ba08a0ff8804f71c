// MCEdit's schematics, which number blocks as Minecraft did up to 1.12: an id, and 4 bits of data.
#include "core/text.hpp"
#include "formats/block_palette.hpp"
#include "formats/schem.hpp"

namespace karst {
namespace {

/// A word for each id. Commas part the names that the data choose among, the first of which stands
/// for any other data. % is the colour that they choose, and ? an id that was never used.
constexpr std::string_view legacy_names =
    "air stone,granite,polished_granite,diorite,polished_diorite,andesite,polished_andesite "
    "grass_block dirt,coarse_dirt,podzol cobblestone "
    "oak_planks,spruce_planks,birch_planks,jungle_planks,acacia_planks,dark_oak_planks "
    "oak_sapling bedrock water water lava lava sand,red_sand gravel gold_ore iron_ore coal_ore "
    "oak_log,spruce_log,birch_log,jungle_log oak_leaves sponge,wet_sponge glass lapis_ore "
    "lapis_block dispenser sandstone,chiseled_sandstone,cut_sandstone note_block red_bed "
    "powered_rail detector_rail sticky_piston cobweb dead_bush,grass,fern dead_bush piston "
    "piston_head %_wool moving_piston dandelion "
    "poppy,blue_orchid,allium,azure_bluet,red_tulip,orange_tulip,white_tulip,pink_tulip,"
    "oxeye_daisy,blue_orchid,allium,azure_bluet,red_tulip,orange_tulip,white_tulip,"
    "pink_tulip "
    "brown_mushroom red_mushroom gold_block iron_block "
    "stone_slab,sandstone_slab,petrified_oak_slab,cobblestone_slab,brick_slab,"
    "stone_brick_slab,nether_brick_slab,quartz_slab "
    "stone_slab,sandstone_slab,petrified_oak_slab,cobblestone_slab,brick_slab,"
    "stone_brick_slab,nether_brick_slab,quartz_slab "
    "bricks tnt bookshelf mossy_cobblestone obsidian torch fire spawner oak_stairs chest "
    "redstone_wire diamond_ore diamond_block crafting_table wheat farmland furnace furnace sign "
    "oak_door ladder rail cobblestone_stairs wall_sign lever stone_pressure_plate iron_door "
    "oak_pressure_plate redstone_ore redstone_ore redstone_torch redstone_torch stone_button snow "
    "ice snow_block cactus clay sugar_cane jukebox oak_fence carved_pumpkin netherrack soul_sand "
    "glowstone nether_portal jack_o_lantern cake repeater repeater %_stained_glass oak_trapdoor "
    "infested_stone stone_bricks,mossy_stone_bricks,cracked_stone_bricks,chiseled_stone_bricks "
    "brown_mushroom_block red_mushroom_block iron_bars glass_pane melon pumpkin_stem melon_stem "
    "vine oak_fence_gate brick_stairs stone_brick_stairs mycelium lily_pad nether_bricks "
    "nether_brick_fence nether_brick_stairs nether_wart enchanting_table brewing_stand cauldron "
    "end_portal end_portal_frame end_stone dragon_egg redstone_lamp redstone_lamp "
    "oak_slab,spruce_slab,birch_slab,jungle_slab,acacia_slab,dark_oak_slab "
    "oak_slab,spruce_slab,birch_slab,jungle_slab,acacia_slab,dark_oak_slab cocoa sandstone_stairs "
    "emerald_ore ender_chest tripwire_hook tripwire emerald_block spruce_stairs birch_stairs "
    "jungle_stairs command_block beacon cobblestone_wall,mossy_cobblestone_wall flower_pot "
    "carrots potatoes oak_button skeleton_skull anvil trapped_chest light_weighted_pressure_plate "
    "heavy_weighted_pressure_plate comparator comparator daylight_detector redstone_block "
    "nether_quartz_ore hopper "
    "quartz_block,chiseled_quartz_block,quartz_pillar,quartz_pillar,quartz_pillar,"
    "quartz_block,quartz_pillar "
    "quartz_stairs activator_rail dropper %_terracotta %_stained_glass_pane acacia_leaves "
    "acacia_log,dark_oak_log acacia_stairs dark_oak_stairs slime_block barrier iron_trapdoor "
    "prismarine,prismarine_bricks,dark_prismarine sea_lantern hay_block %_carpet terracotta "
    "coal_block packed_ice sunflower,lilac,tall_grass,large_fern,rose_bush,peony white_banner "
    "white_wall_banner daylight_detector red_sandstone,chiseled_red_sandstone,cut_red_sandstone "
    "red_sandstone_stairs red_sandstone_slab red_sandstone_slab spruce_fence_gate "
    "birch_fence_gate jungle_fence_gate dark_oak_fence_gate acacia_fence_gate spruce_fence "
    "birch_fence jungle_fence dark_oak_fence acacia_fence spruce_door birch_door jungle_door "
    "acacia_door dark_oak_door end_rod chorus_plant chorus_flower purpur_block purpur_pillar "
    "purpur_stairs purpur_slab purpur_slab end_stone_bricks beetroots grass_path end_gateway "
    "repeating_command_block chain_command_block frosted_ice magma_block nether_wart_block "
    "red_nether_bricks bone_block structure_void observer white_shulker_box orange_shulker_box "
    "magenta_shulker_box light_blue_shulker_box yellow_shulker_box lime_shulker_box "
    "pink_shulker_box gray_shulker_box light_gray_shulker_box cyan_shulker_box purple_shulker_box "
    "blue_shulker_box brown_shulker_box green_shulker_box red_shulker_box black_shulker_box "
    "white_glazed_terracotta orange_glazed_terracotta magenta_glazed_terracotta "
    "light_blue_glazed_terracotta yellow_glazed_terracotta lime_glazed_terracotta "
    "pink_glazed_terracotta gray_glazed_terracotta light_gray_glazed_terracotta "
    "cyan_glazed_terracotta purple_glazed_terracotta blue_glazed_terracotta "
    "brown_glazed_terracotta green_glazed_terracotta red_glazed_terracotta "
    "black_glazed_terracotta %_concrete %_concrete_powder ? ? structure_block ";

constexpr std::array<std::string_view, 16> legacy_colors = {
    "white",      "orange", "magenta", "light_blue", "yellow", "lime",  "pink", "gray",
    "light_gray", "cyan",   "purple",  "blue",       "brown",  "green", "red",  "black"};

std::string legacy_name(unsigned id, unsigned data) {
    static const std::vector<std::string_view> words = split(legacy_names, " ");
    if (id >= words.size() || words[id] == "?") return fmt::format("legacy:{}", id);
    if (words[id][0] == '%')
        return fmt::format("minecraft:{}{}", legacy_colors[data], words[id].substr(1));
    const std::vector<std::string_view> names = split(words[id], ",");
    const std::size_t choice = data & (names[0].ends_with("_log") ? 3 : names.size() <= 8 ? 7 : 15);
    const std::string_view name = names[choice < names.size() ? choice : 0];
    if (name.ends_with("torch") && data >= 1 && data <= 4) return "minecraft:wall_torch";
    return fmt::format("minecraft:{}", name);
}

/// A door's lower half has its facing, and its upper its hinge; `other` is the other's data.
std::string legacy_states(std::string_view name, unsigned id, unsigned data, unsigned other) {
    const auto pick = [](std::string_view words, unsigned which) {
        return split(words, " ")[which];
    };
    const auto is_set = [&](unsigned bit) { return (data & bit) != 0; };
    if (name.ends_with("_stairs"))
        return fmt::format("facing={},half={}", pick("east west south north", data & 3),
                           is_set(4) ? "top" : "bottom");
    if (name.ends_with("_slab"))
        return id == 43 || id == 125 || id == 181 || id == 204 ? "type=double"
               : is_set(8)                                     ? "type=top"
                                                               : "type=bottom";
    if (name.ends_with("_door")) {
        const unsigned lower = is_set(8) ? other : data, upper = is_set(8) ? data : other;
        return fmt::format("facing={},half={},hinge={},open={}",
                           pick("east south west north", lower & 3), is_set(8) ? "upper" : "lower",
                           (upper & 1) != 0 ? "right" : "left", (lower & 4) != 0);
    }
    if (name.ends_with("_trapdoor"))
        return fmt::format("facing={},half={},open={}", pick("north south west east", data & 3),
                           is_set(8) ? "top" : "bottom", is_set(4));
    if (name.ends_with("_gate"))
        return fmt::format("facing={},open={}", pick("south west north east", data & 3), is_set(4));
    if (name.ends_with(":ladder"))
        return fmt::format("facing={}", pick("west east north south", data & 3));
    if (name.ends_with("wall_torch"))
        return fmt::format("facing={}", pick("north east west south", data & 3));
    if (name.ends_with("_log")) return fmt::format("axis={}", pick("y x z y", data >> 2));
    return name.ends_with(":snow") ? fmt::format("layers={}", (data & 7) + 1) : "";
}

}  // namespace

Model read_mcedit(NbtFile& file, VoxelPos size) {
    const std::string_view ids = file.root["Blocks"].bytes(), data = file.root["Data"].bytes(),
                           high_bits = file.root["AddBlocks"].bytes();
    Model model{Volume(size)};
    const auto count = static_cast<std::size_t>(model.voxels.box().volume()),
               layer = count / size.y;
    if (ids.size() < count || data.size() < count) file.in.fail_short();
    if (const std::string_view edition = file.root["Materials"].bytes();
        !edition.empty() && edition != "Alpha")
        model.notes.push_back(fmt::format(
            "it is for the edition {}, and is read as Java's, so some blocks may be wrong",
            in_quotes(edition)));

    BlockPalette palette(model, file.in);
    std::vector<Volume::Value> values(count), known(1 << 20);  // By id and both data.
    for (std::size_t i = 0; i < count; ++i) {
        const unsigned high = i / 2 < high_bits.size()
                                  ? static_cast<unsigned char>(high_bits[i / 2]) >> (i % 2 * 4) & 15
                                  : 0;
        const unsigned id = static_cast<unsigned char>(ids[i]) | high << 8, own = data[i] & 15;
        const bool is_door = id == 64 || id == 71 || (id >= 193 && id <= 197);
        const std::size_t partner = (own & 8) != 0 ? i - layer : i + layer;
        const unsigned other =
            is_door && partner < count && ids[partner] == ids[i] ? data[partner] & 15 : 0;
        Volume::Value& value = known[id << 8 | own << 4 | other];
        if (value == 0) {
            const std::string name = legacy_name(id, own);
            value = palette.value_of(name, legacy_states(name, id, own, other));
        }
        values[i] = value;
    }
    fill_from(model.voxels, values);
    return model;
}

}  // namespace karst
