#include "served_world.hpp"

#include "game/spawn.hpp"

namespace karst {

ServedFiles::ServedFiles(const char* preset) {
    WorldFile::create(world, load_recipe(preset).source);
    std::filesystem::create_directory(folder / "site");
    folder.write("site/index.html", std::string(page_bytes, ' '));
}

std::int64_t ServedFiles::edit_a_million_voxels() const {
    ThreadPool jobs;
    World opened(world, Access::write, jobs);
    const Vec3 spawn = corner_of(voxel_at(find_spawn(opened).feet));
    const Material brick = opened.materials().require("brick", {});
    std::int64_t edited = 0;
    for (Random random(1); edited < 1'000'000;) {
        const Vec3 at =
            spawn + Vec3{random.real(-160, 160), random.real(-24, 8), random.real(-160, 160)};
        edited += opened.apply(
            {Sphere{at, random.real(1.5, 5)}, random.real() < 0.7 ? Material::air : brick});
    }
    return edited;
}

WebOptions ServedFiles::web() const {
    return {folder / "site", own_certificate(folder / "", "localhost")};
}

}  // namespace karst
