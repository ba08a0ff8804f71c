// Materials and edits for tests of light.
#pragma once
#include "support/support.hpp"

namespace karst {

/// One of each kind of material, in tables that may follow a recipe's own.
inline const std::string lamp_shop = R"toml(
[materials.lamp]
color = "#ffd9a0"
emit = [31, 24, 12]
[materials.torch]
shape = "plant"
pattern = "torch"
emit = [9, 17, 30]
[materials.red_glass]
color = "#ff4040"
absorb = [0, 6, 6, 2]
[materials.clear_glass]
color = "#ffffff"
absorb = [0, 0, 0, 0]
[materials.neon]
absorb = [31, 1, 0, 0]
emit = [5, 20, 0]
[materials.leaves]
color = "#30c020"
pattern = "leaves"
absorb = [2, 1, 2, 3]
[materials.water]
shape = "liquid"
absorb = [3, 1, 0, 1]
[materials.white]
color = "#e0e0e0"
pattern = "plain"
[materials.crimson]
color = "#e01010"
pattern = "plain"
)toml";

/// A voxel, a slab, a ball, a stain or a blast within `reach` of the origin, or an undo.
inline void edit_at_random(World& world, Random& random, int reach) {
    const auto near = [&](int most) { return random.integer(-most, most); };
    // Half of them lie at the corner where eight chunks meet.
    const int spread = random.integer(0, 1) == 0 ? 2 : reach;
    const VoxelPos p{near(spread), near(spread), near(spread)};
    const int last = static_cast<int>(world.materials().size()) - 1;
    const auto material = static_cast<Material>(std::max(random.integer(-last / 3, last), 0));
    const Sphere ball{corner_of(p), random.real(1, 6)};
    switch (random.integer(0, 7)) {
        case 0: world.undo(); break;
        case 1: world.apply({ball, material}); break;
        case 2: world.apply({ball, Material::air, Edit::Mode::blast}); break;
        case 3:
            world.apply({.region = ball,
                         .mode = Edit::Mode::stain,
                         .stain = stain_of({static_cast<std::uint8_t>(random.next()), 90})});
            break;
        case 4:
            world.apply({VoxelBox::between(p, p.moved(near(14), 0, near(14))), material});
            break;
        default: world.apply({VoxelBox{p, p}, material});
    }
}

}  // namespace karst
