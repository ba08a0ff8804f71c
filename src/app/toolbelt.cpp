#include "app/toolbelt.hpp"
#include <utility>
#include "app/effects/boxes.hpp"

namespace karst {

Toolbelt::Toolbelt(Console& console, Effects& effects, Soundscape& sounds, Messages& messages)
    : world_(console.world()),
      player_(console.player()),
      effects_(effects),
      sounds_(sounds),
      messages_(messages),
      may_edit_(console.may_edit()),
      tool_(world_.materials().is_smooth(world_.recipe().material) ? Tool::dig : Tool::blocks),
      builder_(console, hotbar_, brush_, messages) {}

void Toolbelt::act(Action action) {
    switch (action) {
        case Action::dig:
        case Action::place:
            release();
            return tool_ > Tool::blast ? builder_.press(action) : use(action);
        case Action::copy:
        case Action::paste:
        case Action::fill:
        case Action::replace:
        case Action::hollow:
        case Action::turn:
        case Action::mirror:
            if (const Tool next = builder_.act(action); next != tool_) take(next);
            break;
        case Action::next_tool:
        case Action::previous_tool: {
            const std::size_t steps = action == Action::next_tool ? 1 : tool_names.size() - 1;
            return take(
                static_cast<Tool>((static_cast<std::size_t>(tool_) + steps) % tool_names.size()));
        }
        case Action::brush_shape: brush_.boxy = !brush_.boxy; break;
        case Action::brush_larger:
            brush_.radius =
                std::min(brush_.radius + (brush_.radius < 4 ? 0.5 : 1), Brush::max_radius);
            break;
        case Action::brush_smaller:
            brush_.radius =
                std::max(brush_.radius - (brush_.radius <= 4 ? 0.5 : 1), Brush::min_radius);
            break;
        case Action::next_stain:
            if (tool_ == Tool::stain) dye_ = (dye_ + 1) % dyes.size();
            return take(Tool::stain);
        case Action::pick:
            if (const auto hit = player_.target(Builder::reach);
                hit && player_.terrain().at(hit->voxel) != Material::air)
                hotbar_.pick(
                    std::string(world_.materials()[player_.terrain().at(hit->voxel)].plain_name()));
            break;
        case Action::undo:
        case Action::redo:
            retraces_.push_back(action == Action::undo ? History::Direction::undo
                                                       : History::Direction::redo);
            return undo_or_redo();
        case Action::next_slot: return hotbar_.choose_slot(hotbar_.slot() + 1);
        case Action::previous_slot: return hotbar_.choose_slot(hotbar_.slot() - 1);
        default:
            if (action >= Action::slot_1)
                hotbar_.choose_slot(static_cast<int>(action) - static_cast<int>(Action::slot_1));
    }
}

/// The second button does the opposite of the first: it digs with `add`, washes with `stain`, and
/// adds with the others.
void Toolbelt::use(Action action) {
    constexpr double repeat_seconds = 0.25, dab_seconds = 0.12, blast_seconds = 0.6;
    if (!retraces_.empty() || (!hotbar_.material() && may_edit_)) return;
    const bool first = action == Action::dig, blasts = tool_ == Tool::blast && first;
    cooldown_ = tool_ == Tool::blocks ? repeat_seconds : blasts ? blast_seconds : dab_seconds;
    std::optional<Edit> made;
    if (tool_ == Tool::blocks) {
        made = first               ? player_.dig()
               : player_.can_use() ? player_.use()
                                   : player_.place(selected());
    } else if (tool_ == Tool::stain) {
        const Color color = dye().color.value_or(world_.materials()[selected()].side.color);
        made = player_.sculpt(tool_, brush_, selected(), first ? stain_of(color) : Stain::none);
    } else {
        if (const auto crater = blasts && may_edit_ ? player_.aim(tool_, brush_) : std::nullopt)
            effects_.blast(std::get<Sphere>(*crater), -player_.tool_direction());
        const Tool opposite = tool_ == Tool::add ? Tool::dig : Tool::add;
        made = player_.sculpt(first ? tool_ : opposite, brush_, selected());
    }
    if (!made) return;
    ++edits_made_;
    sounds_.add_edit(*made);
}

void Toolbelt::undo_or_redo() {
    constexpr std::size_t most_in_a_frame = 27;  // Chunks, which is what a brush can reach.
    // What the builder has been asked for comes first, or an earlier step would be taken back.
    for (; !retraces_.empty() && !builder_.is_busy(); retraces_.pop_front()) {
        const History::Direction direction = retraces_.front();
        if (!retracing_) {
            const History::Entry* entry = world_.authority().history().peek(direction);
            const bool is_large = entry != nullptr && entry->step().size() > most_in_a_frame;
            if (entry != nullptr && !is_large &&
                std::ranges::count_if(entry->step(), [&](const ChunkDiff& diff) {
                    return !world_.chunks().prefetch({diff.pos, diff.pos});
                }) > 0)
                return;
            retracing_ = world_.authority().undo_or_redo(
                direction, is_large ? Answer::polled : Answer::predicted);
        }
        try {
            const std::optional<std::int64_t> changed = retracing_();
            if (!changed) return;
            if (*changed > 0) {
                ++edits_made_;
            } else {
                messages_.announce(direction == History::Direction::undo ? "Nothing to undo"
                                                                         : "Nothing to redo");
            }
        } catch (const Error& error) {
            messages_.announce(error.what());
        }
        retracing_ = nullptr;
    }
}

void Toolbelt::advance(double seconds) {
    cooldown_ -= seconds;
    hotbar_.advance();
    if (builder_.advance()) ++edits_made_;
    undo_or_redo();
}

void Toolbelt::add_to(Frame& frame) const {
    if (tool_ > Tool::blast) return builder_.add_to(frame);
    if (sculpts(tool_)) return void(frame.brush = player_.aim(tool_, brush_));
    const std::optional<RayHit> target = player_.target();
    if (!target) return;
    const Material met = player_.terrain().at(target->voxel);
    if (world_.materials().is_smooth(met)) {
        frame.brush = Sphere{player_.point_of(*target), 0.5};
    } else if (world_.materials().is_boxes(met)) {
        add_outline(frame, Bounds::of(world_.materials().variant(met)->hull, target->voxel),
                    glm::vec3(1));
    } else {
        frame.highlight = target->voxel;
    }
}

void Toolbelt::refresh() {
    hotbar_.refresh();
    builder_.take(tool_);
    builder_.forget_ghost();
}

}  // namespace karst
