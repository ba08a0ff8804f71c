#include "app/builder.hpp"

#include "app/effects/boxes.hpp"

#include <utility>
#include "physics/collision.hpp"

namespace karst {
namespace {

std::string size_in_words(const VoxelBox& box) {
    return fmt::format("{} x {} x {}", box.size(0), box.size(1), box.size(2));
}

}  // namespace

void Builder::take(Tool tool) {
    tool_ = tool;
    first_.reset();
    grab_.reset();
    carried_at_.reset();
}

std::optional<VoxelPos> Builder::point() const {
    std::optional<VoxelPos> found;
    if (const std::optional<Aim> aim = player_.aim_within(reach)) {
        found = tool_ == Tool::select ? aim->hit.voxel : free_voxel_at(player_.terrain(), *aim);
    } else if (first_) {
        found = voxel_at(player_.tool_position() +
                         player_.tool_direction() *
                             glm::distance(player_.tool_position(), corner_of(*first_) + 0.5));
    }
    const bool is_too_long = found && first_ && tool_ != Tool::select &&
                             !VoxelBox{*first_, *first_}.grown(max_length).contains(*found);
    return found && !is_too_long && world_box.contains(*found) ? found : std::nullopt;
}

std::optional<VoxelBox> Builder::paste_box() const {
    if (!console_.clipboard) return std::nullopt;
    const VoxelPos last = orientation_.size(console_.clipboard->voxels.box().max);
    const std::optional<VoxelPos> middle =
        carried_at_ ? voxel_at(player_.tool_position() + player_.tool_direction() * *carried_at_)
                    : point();
    if (!middle) return std::nullopt;
    return VoxelBox{{}, last}.moved(middle->moved(-last.x / 2, 0, -last.z / 2));
}

std::vector<VoxelPos> Builder::voxels_to(VoxelPos end) const {
    const VoxelPos start = first_.value();
    if (tool_ == Tool::wall) end.y = start.y;
    const Vec3 way = corner_of(end) - corner_of(start);
    const double steps = std::max({std::abs(way.x), std::abs(way.y), std::abs(way.z)});
    std::vector<VoxelPos> voxels;
    for (int step = 0; step <= steps; ++step) {
        const VoxelPos p = voxel_at(corner_of(start) + 0.5 + way * (step / std::max(steps, 1.0)));
        for (int y = 0; y < (tool_ == Tool::wall ? wall_height() : 1); ++y)
            voxels.push_back(p.along(1, y));
    }
    return voxels;
}

void Builder::finish(VoxelPos end) {
    if (tool_ == Tool::select) {
        selection_ = VoxelBox::between(first_.value(), end);
        return first_.reset();
    }
    std::unordered_set<VoxelPos, GridHash<VoxelPos>> voxels;
    VoxelBox box = VoxelBox::nothing();
    for (const VoxelPos p : voxels_to(end)) {
        // It goes round the player, and through nothing that is built already.
        if (would_block(console_.world().materials(), drawn_, p, player_.body) ||
            console_.world().materials().is_solid(player_.terrain().at(p)))
            continue;
        voxels.insert(p);
        box = box.joined({p, p});
    }
    first_.reset();
    if (voxels.empty()) return;
    Stamp stamp{Volume(box.moved(-box.min).max.moved(1, 1, 1)), {std::nullopt, drawn_}, box.min};
    ChunkSet parts;
    for (const VoxelPos p : voxels) parts.insert(chunk_of(stamp.source(p)));
    for (const ChunkPos pos : parts)
        stamp.voxels.fill(pos, [&](VoxelPos p) {
            return voxels.count(p.moved(box.min.x, box.min.y, box.min.z));
        });
    const Edit edit{.region = box,
                    .mode = Edit::Mode::stamp,
                    .stamp = std::make_shared<const Stamp>(std::move(stamp))};
    drawing_ = [reply = Reply(), edit, this]() mutable {
        if (!reply) reply = console_.world().authority().apply(edit, Answer::polled);
        return reply().has_value();
    };
}

void Builder::press(Action action) {
    if (is_busy()) return;
    if (tool_ == Tool::paste) {
        const std::optional<VoxelBox> box = paste_box();
        if (action == Action::dig && player_.pointer) {
            const std::optional<RayHit> hit = player_.target(reach);
            grab_ = {*player_.pointer, orientation_};
            carried_at_ = carried_at_.value_or(hit ? hit->distance : 6 * player_.size);
        } else if (action == Action::dig) {
            orientation_ = orientation_.turned(1);
        } else if (box) {
            errands_.run(fmt::format("paste clipboard {} {} {}{} turn {}", box->min.x, box->min.y,
                                     box->min.z, orientation_.is_mirrored ? " mirror x" : "",
                                     90 * orientation_.turns));
            carried_at_.reset();
        }
    } else if (action == Action::dig) {
        if (!std::exchange(first_, std::nullopt) && tool_ == Tool::select) selection_.reset();
    } else if (const std::optional<VoxelPos> at = point(); at && first_) {
        finish(*at);
    } else if (const std::optional<Aim> aim = player_.aim_within(reach);
               at && aim && (hotbar_.material() || tool_ == Tool::select)) {
        first_ = at;
        is_dragging_ = true;
        drawn_ = facing_as_aimed(console_.world().materials(),
                                 hotbar_.material().value_or(Material::air), *aim);
    }
}

void Builder::release() {
    grab_.reset();
    if (const std::optional<VoxelPos> at =
            std::exchange(is_dragging_, false) && first_ ? point() : std::nullopt;
        at && at != first_)
        finish(*at);
}

Tool Builder::act(Action action) {
    if (action == Action::turn) orientation_ = orientation_.turned(1);
    // Left and right change places, as the player sees them.
    if (action == Action::mirror)
        orientation_ = orientation_.mirrored(std::abs(player_.look.right().x) > 0.7 ? 0 : 2);
    if (action == Action::turn || action == Action::mirror || action == Action::paste)
        return Tool::paste;
    if (!selection_) {
        messages_.announce("Select a box first: place at two opposite corners");
        return Tool::select;
    }
    if (is_busy()) return tool_;
    const auto [low, high] = *selection_;
    const std::string box = fmt::format("{} {} {} {} {} {}", low.x, low.y, low.z, high.x, high.y,
                                        high.z),
                      &held = hotbar_.slots()[hotbar_.slot()];
    if (action == Action::copy) {
        orientation_ = {};
        errands_.run("copy " + box);
        return Tool::paste;
    }
    if (action == Action::hollow) errands_.run("hollow " + box);
    if (action == Action::fill) errands_.run(fmt::format("fill {} {}", box, held));
    if (const std::optional<RayHit> hit = player_.target(reach); action == Action::replace && hit) {
        errands_.run(fmt::format(
            "replace {} {} {}", box,
            console_.world().materials()[player_.terrain().at(hit->voxel)].plain_name(), held));
    } else if (action == Action::replace) {
        messages_.announce("Point at the kind of block to replace");
    }
    return Tool::select;
}

bool Builder::advance() {
    if (grab_ && player_.pointer) {
        // A wrist cannot turn far, so 40 degrees of it make a quarter turn.
        const Vec3 up =
            glm::inverse(grab_->hand.rotation) * player_.pointer->rotation * Vec3(0, 1, 0);
        orientation_ = grab_->orientation.turned(
            static_cast<int>(std::lround(glm::degrees(std::atan2(up.x, up.y)) / 40)));
    }
    if (tool_ == Tool::paste && console_.clipboard && console_.clipboard != ghost_of_) {
        ghost_of_ = console_.clipboard;
        ghost_ = Ghost(*ghost_of_, console_.world().materials());
    }
    const std::uint64_t revision = console_.world().chunks().revision();
    errands_.advance();
    try {
        if (drawing_ && drawing_()) drawing_ = nullptr;
    } catch (const Error& error) {
        drawing_ = nullptr;
        messages_.announce(error.what());
    }
    return console_.world().chunks().revision() != revision;
}

void Builder::add_to(Frame& frame) const {
    const MaterialTable& materials = console_.world().materials();
    const glm::vec3 gold(1.6, 1.2, 0.4), blue(0.5, 1.1, 1.8);
    if (tool_ == Tool::paste) {
        if (const std::optional<VoxelBox> box = paste_box()) {
            add_outline(frame, Bounds::of(*box), blue);
            if (ghost_of_ == console_.clipboard)
                ghost_.add_to(frame, materials, box->min, orientation_);
        }
        return;
    }
    const std::optional<VoxelPos> at = point();
    if (tool_ == Tool::select && selection_ && !first_)
        add_outline(frame, Bounds::of(*selection_), gold);
    if (!at) return;
    add_outline(
        frame,
        Bounds::of(VoxelBox::between(tool_ == Tool::select ? first_.value_or(*at) : *at, *at)),
        blue);
    if (tool_ == Tool::select || !first_) return;
    for (const VoxelPos p : voxels_to(*at)) Ghost::add_block(frame, materials, drawn_, p);
}

std::string Builder::label() const {
    if (tool_ == Tool::paste)
        return !console_.clipboard
                   ? "paste: copy something first"
                   : fmt::format("paste: turned {} degrees{}", 90 * orientation_.turns,
                                 orientation_.is_mirrored ? ", mirrored" : "");
    const std::string name = tool_ == Tool::wall   ? fmt::format("wall, {} high", wall_height())
                             : tool_ == Tool::line ? "line"
                                                   : "select";
    if (const std::optional<VoxelPos> at = first_ ? point() : std::nullopt; at && first_)
        return name + ": " + size_in_words(VoxelBox::between(*first_, *at));
    return name + (tool_ == Tool::select && selection_
                       ? ": " + size_in_words(*selection_)
                       : ": place at one end, and drag or place again");
}

}  // namespace karst
