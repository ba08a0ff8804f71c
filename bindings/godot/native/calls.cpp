#include "calls.hpp"

#include <cmath>

namespace karst::godot {
namespace {

/// A recipe's files come from a Callable, which alone knows Godot's packs.
struct ScriptReader {
    Variant callable, bytes;

    static const void* read(void* user, const char* path, std::size_t* size) {
        auto& reader = *static_cast<ScriptReader*>(user);
        try {
            reader.bytes = reader.callable.call("call", {path});
            const auto items = reader.bytes.items<std::uint8_t>();
            *size = items.size();
            return items.empty() ? static_cast<const void*>("") : items.data();
        } catch (const Failure&) {
            return nullptr;  // It has given null.
        }
    }
};

/// The arguments are a name, a reader or null, a seed or null, the threads and the flags.
World open_world(const Arguments& given) {
    karst_options options{.threads = given[3].int32(),
                          .flags = static_cast<std::uint32_t>(given[4].int32())};
    if (!given[2].is_nil()) {
        options.seed = given[2].as<std::int64_t>();
        options.flags |= KARST_USE_SEED;
    }
    if (given[1].is_nil()) return World(given[0].text(), options);
    ScriptReader reader{given[1]};
    return World::from_reader(given[0].text(), ScriptReader::read, &reader, options);
}

const Calls<Streamer>& stream_calls() {
    static const Calls<Streamer> calls = {
        {"aim",
         [](Streamer& streamer, const Arguments& given) {
             Streamer::Wishes wishes{.flow_seconds = given[1].number(),
                                     .wants_probe = given[2].as<bool>()};
             const Variant viewers = given[0];
             for (int i = 0; i < static_cast<int>(viewers.size()); ++i) {
                 const Variant fields = viewers.at(i);
                 const Arguments one{fields, given.origin};
                 wishes.viewers.push_back(
                     {one[0].as<std::int64_t>(),
                      one.point(1),
                      one.vector(2),
                      {one[3].number(), one[4].number(), one[5].number(), one[6].number()}});
             }
             streamer.aim(std::move(wishes));
             return Variant();
         }},
        {"hurry", [](Streamer& streamer, const Arguments&) { return Variant(streamer.hurry()); }},
        {"next_batch", [](Streamer& streamer, const Arguments&) { return streamer.next_batch(); }},
        {"is_ready",
         [](Streamer& streamer, const Arguments& given) {
             return Variant(streamer.is_ready(given.box(0), given[2].int32()));
         }},
    };
    return calls;
}

/// A script's progress function runs under its world's lock, which any call of its own could wait
/// for.
thread_local bool is_reporting = false;

/// Has the world report to a script for the length of a call, and never for the streamer's.
class Reporting {
public:
    Reporting(World& world, const Variant& callable)
        : world_(callable.is_nil() ? nullptr : &world) {
        if (world_ != nullptr) world.set_progress(progress_from(callable));
    }
    ~Reporting() {
        if (world_ != nullptr) karst_set_progress(world_->get(), nullptr, nullptr, nullptr);
    }
    Reporting(const Reporting&) = delete;
    Reporting& operator=(const Reporting&) = delete;

private:
    World* world_;
};

}  // namespace

ProgressFunction progress_from(const Variant& callable) {
    if (callable.is_nil()) return {};
    return [callable](std::string_view task, double done) {
        is_reporting = true;
        bool goes_on = true;
        try {
            const Variant answer = callable.call("call", {std::string(task), done});
            goes_on = answer.type() != plain_type<bool> || !answer.as<bool>();
        } catch (const std::exception&) {
            goes_on = false;  // It is no Callable of two arguments, or its object is gone.
        }
        is_reporting = false;
        return goes_on;
    };
}

Point Arguments::absolute(Vector3 point) const {
    return {double{point[0]} + origin[0], double{point[1]} + origin[1],
            double{point[2]} + origin[2]};
}

Vector3 Arguments::relative(const double (&point)[3]) const {
    const auto along = [&](int axis) { return static_cast<float>(point[axis] - origin[axis]); };
    return {along(0), along(1), along(2)};
}

Point Arguments::vector(int index) const {
    const auto value = (*this)[index].as<Vector3>();
    return {value[0], value[1], value[2]};
}

Box Arguments::box(int first) const {
    const auto a = (*this)[first].as<Vector3i>(), b = (*this)[first + 1].as<Vector3i>();
    return {std::min(a[0], b[0]), std::min(a[1], b[1]), std::min(a[2], b[2]),
            std::max(a[0], b[0]), std::max(a[1], b[1]), std::max(a[2], b[2])};
}

std::size_t Arguments::count_of(const Cell& size) {
    const double count = 1.0 * size[0] * size[1] * size[2];
    if (std::ranges::min(size) < 1) refuse("a size is less than 1", "give a positive one");
    if (count > max_samples)
        refuse("that is more than the limit of 2^27 samples", "ask for it in pieces");
    return static_cast<std::size_t>(count);
}

std::size_t Arguments::count_of(const Box& box) {
    const auto side = [&](int axis) {
        return static_cast<std::int32_t>(
            std::min(1.0 + box[axis + 3] - box[axis], max_samples + 1));
    };
    return count_of(Cell{side(0), side(1), side(2)});
}

std::uint32_t material_from(World& world, const Variant& material) {
    return material.type() == plain_type<std::int64_t> ? material.int32()
                                                       : world.use_material(material.text());
}

Variant dispatch(Session& session, const std::string& name, const Arguments& given) {
    if (is_reporting)
        refuse("a progress function has called Karst",
               "note what it needs, and call after the task has ended");
    if (name == "set_progress") {
        const std::lock_guard alone(session.life);
        session.progress = given[0];
        return true;
    }
    if (kernel_calls().contains(name)) return kernel_calls().at(name)(given);
    if (name == "open" || name == "close") {
        // The reader is a script, so it runs with no lock held.
        std::optional<World> world;
        if (name == "open") world = open_world(given);
        const std::lock_guard alone(session.life);
        session.streamer.reset();
        // Unlike the destructor, this tells where the edits went if the file cannot take them.
        karst_error error{};
        const karst_status saved =
            session.world ? karst_close(session.world->world.release(), &error) : KARST_OK;
        session.world.reset();
        if (world) session.streamer.emplace(session.world.emplace(*std::move(world)));
        if (saved != KARST_OK) throw Failure(saved, error.message);
        return true;
    }
    const std::shared_lock shared(session.life);
    if (!session.world) refuse("no world is open", "open one first, and see that it succeeds");
    if (stream_calls().contains(name)) return stream_calls().at(name)(*session.streamer, given);
    const std::lock_guard lock(session.world->mutex);
    const Reporting reporting(session.world->world, session.progress);
    for (const Calls<World>* calls : {&edit_calls(), &query_calls()}) {
        if (calls->contains(name)) return calls->at(name)(session.world->world, given);
    }
    refuse("there is no call named " + name, "use the methods of KarstWorld");
}

}  // namespace karst::godot
