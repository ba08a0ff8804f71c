#include "core/text.hpp"
#include "exchange/import.hpp"
#include "formats/exact_model.hpp"
#include "game/commands.hpp"
#include "game/placement.hpp"
#include "recipe/catalog.hpp"
#include "world/outputs.hpp"
#include "world/paste.hpp"

namespace karst::commands {
namespace {

/// As Edit::given_states, for a name that is known to be right.
std::uint8_t states_given(std::string_view name, const MaterialInfo& info) {
    if (!info.block) return 0;
    const std::string text = lower_case(split_states(name).second);
    const auto& states = info.block->design().states;
    unsigned given = 0;
    for (const std::string_view pair : split(text, ", "))
        given |= 1U << std::distance(states.begin(),
                                     states.find(std::string(pair.substr(0, pair.find('=')))));
    return static_cast<std::uint8_t>(given);
}

Outcome make(Console& console, const Edit& edit) {
    return changed(console.world().authority().apply(edit, console.patience()));
}

/// Reads the last argument, and makes the edit with it, once the world has it from the catalog.
Outcome with_material(Console& console, Arguments& args, const Edit& edit) {
    const std::string name = args.material();
    const std::vector<MaterialText> lacking =
        lacking_for(name, console.world().materials(), args.where());
    args.finish();
    const auto then = [&console, name, own = edit](std::int64_t) mutable {
        const MaterialTable& materials = console.world().materials();
        own.material = materials.require(name, {});
        own.given_states = states_given(name, materials[own.material]);
        return make(console, own);
    };
    return {lacking.empty() ? ready_reply() : console.world().authority().add_materials(lacking),
            then};
}

/// In the order in which they are written.
Orientation read_orientation(Arguments& args) {
    for (Orientation orientation;;) {
        if (args.accept("turn")) {
            const int degrees = args.integer(-3600, 3600);
            if (degrees % 90 != 0)
                args.fail(fmt::format("{} degrees is not a multiple of 90", degrees));
            orientation = orientation.turned(degrees / 90);
        } else if (args.accept("mirror")) {
            const bool is_x = args.accept("x");
            if (!is_x && !args.accept("z")) args.fail("mirror needs x or z after it");
            orientation = orientation.mirrored(is_x ? 0 : 2);
        } else {
            return orientation;
        }
    }
}

std::shared_ptr<const Model> clipboard_of(const Console& console) {
    if (!console.clipboard)
        throw InputError({}, "the clipboard is empty", "fill it with `copy X1 Y1 Z1 X2 Y2 Z2`");
    return console.clipboard;
}

bool names_clipboard(const std::string& name) { return lower_case(name) == "clipboard"; }

/// Takes the next word if it names one of the recipe's prefabs, and a position follows it.
const Prefab* accept_prefab(const Recipe& recipe, Arguments& args) {
    Arguments rest = args;
    const auto found = rest.is_done() ? recipe.prefabs.end() : recipe.prefabs.find(rest.word());
    if (found == recipe.prefabs.end() || names_clipboard(found->first) || rest.is_done() ||
        rest.word().find_first_not_of("~+-.0123456789") != std::string_view::npos)
        return nullptr;
    (void)args.word();
    return found->second.get();
}

void refuse_misspelt_prefab(const Recipe& recipe, const Path& path) {
    std::error_code ignored;
    if (recipe.prefabs.empty() || path.has_extension() || std::filesystem::exists(path, ignored))
        return;
    std::vector<std::string_view> names;
    for (const auto& entry : recipe.prefabs) names.emplace_back(entry.first);
    throw InputError({}, "there is no file or prefab " + in_quotes(path.string()),
                     suggest(path.string(), names));
}

/// Gives the world the model's materials, and then the model.
Outcome finish_paste(Console& console, const std::shared_ptr<PendingPaste>& pending) {
    const auto answer = [pending](std::int64_t voxels) {
        Json json{{"changed", voxels}};
        if (!pending->translation.unknown.empty()) json["unknown"] = pending->translation.unknown;
        return json;
    };
    World& world = console.world();
    return {world.authority().add_materials(pending->translation.lacking),
            [&console, &world, pending, answer](std::int64_t) {
                return Outcome(
                    world.authority().apply(pending->edit(world.materials()), console.patience()),
                    answer);
            }};
}

}  // namespace

Outcome set(Console& console, Arguments& args) {
    const VoxelPos voxel = args.voxel();
    return with_material(console, args, {VoxelBox{voxel, voxel}});
}

Outcome fill(Console& console, Arguments& args) {
    const VoxelBox box = args.box();
    return with_material(console, args, {box});
}

Outcome sphere(Console& console, Arguments& args) {
    const Vec3 centre = args.point();
    const Sphere ball{centre, args.number(0, world_limit)};
    return with_material(console, args, {ball});
}

Outcome replace(Console& console, Arguments& args) {
    const VoxelBox box = args.box();
    const std::string from = args.material();
    const MaterialTable& materials = console.world().materials();
    if (lacking_for(from, materials, args.where()).empty()) {
        const Material old = materials.require(from, {});
        const bool has_states = materials[old].block && !split_states(from).second.empty();
        return with_material(
            console, args,
            {.region = box, .mode = Edit::Mode::replace, .from = old, .is_from_exact = has_states});
    }
    // No voxel is of a material that the world has yet to be given.
    (void)lacking_for(args.material(), materials, args.where());
    args.finish();
    return changed(ready_reply());
}

Outcome hollow(Console& console, Arguments& args) {
    const VoxelBox inside = args.box().grown(-1);
    args.finish();
    return inside.empty() ? changed(ready_reply()) : make(console, {inside, Material::air});
}

Outcome stain(Console& console, Arguments& args) {
    const Vec3 centre = args.point();
    const Edit edit{.region = Sphere{centre, args.number(0, world_limit)},
                    .mode = Edit::Mode::stain,
                    .stain = args.stain()};
    args.finish();
    return make(console, edit);
}

Outcome blast(Console& console, Arguments& args) {
    const Vec3 centre = args.point();
    const Sphere crater{centre, args.number(0, world_limit)};
    args.finish();
    const Material empty = empty_material(console.world().recipe(), centre.y);
    return make(console, {crater, empty, Edit::Mode::blast});
}

Outcome use(Console& console, Arguments& args) {
    const VoxelPos voxel = args.voxel();
    args.finish();
    return once_resident(console, VoxelBox{voxel, voxel}.grown(1), [&console, voxel] {
        const std::optional<Edit> edit = use_of(console.world(), voxel);
        return edit ? make(console, *edit) : changed(ready_reply());
    });
}

Outcome copy(Console& console, Arguments& args) {
    const VoxelBox box = args.box();
    args.finish();
    return after_sync(console.world(), box, [&console, box] {
        return meanwhile(
            console,
            [&world = console.world(), box](const Unfinished& unfinished) {
                return copy_box(world, box, unfinished);
            },
            [&console, box](Model model) {
                console.clipboard = std::make_shared<const Model>(std::move(model));
                return Json{{"copied", static_cast<std::int64_t>(box.volume())}};
            });
    });
}

Outcome paste(Console& console, Arguments& args) {
    const Prefab* prefab = accept_prefab(console.world().recipe(), args);
    Path path = prefab != nullptr ? "" : args.path(3, [](const std::string& name) {
        return names_model(name) || names_clipboard(name);
    });
    const VoxelPos corner = args.voxel();
    const Orientation orientation = read_orientation(args);
    args.finish();
    const bool is_clipboard = names_clipboard(path.string());
    std::error_code ignored;
    if (const Path beside_script = Path(args.where().file).parent_path() / path;
        !std::filesystem::exists(path, ignored) && std::filesystem::exists(beside_script, ignored))
        path = beside_script;
    if (prefab == nullptr && !is_clipboard) refuse_misspelt_prefab(console.world().recipe(), path);
    const auto read = [=, &world = console.world(),
                       copied = is_clipboard ? clipboard_of(console) : nullptr] {
        try {
            return std::make_shared<PendingPaste>(
                prefab != nullptr ? PendingPaste(world, model_of(*prefab, world.materials()), {},
                                                 corner, false, orientation)
                : copied          ? PendingPaste(world, *copied, {}, corner, false, orientation)
                                  : PendingPaste::read(world, path, corner, orientation));
        } catch (const InputError& error) {
            throw InputError({}, error.where().prefix() + error.cause(), error.remedy());
        }
    };
    return meanwhile(console, read, [&console](const std::shared_ptr<PendingPaste>& pending) {
        return finish_paste(console, pending);
    });
}

Outcome save_clipboard(Console& console, const std::string& file) {
    if (const std::string format = extension_of(file); format != ".schem" && format != ".vox")
        throw InputError({}, "Karst does not write " + format + " files",
                         "end the name in .schem or .vox");
    check_can_write(file, IfExists::refuse);
    const std::shared_ptr<const Model> model = clipboard_of(console);
    OutputGuard(console.world()).check(file);
    if (console.save_model_elsewhere)
        return meanwhile(
            console,
            [model](const Unfinished& unfinished) {
                return encode_exact_model(*model, unfinished);
            },
            [&console, file](const std::string& bytes) {
                return Outcome(console.save_model_elsewhere(bytes, file),
                               [file](std::int64_t) { return saved_as(file); });
            });
    return answer_meanwhile(console, {}, [&jobs = console.world().jobs(), model, file] {
        save_model(*model, file, jobs);
        return saved_as(file);
    });
}

}  // namespace karst::commands
