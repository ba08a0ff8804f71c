#include "app/hotbar.hpp"

#include "core/text.hpp"
#include "recipe/catalog.hpp"

namespace karst {
namespace {

/// The slot's digit, and then each name after a blank.
constexpr const char* hotbar_record = "player/hotbar";

}  // namespace

Hotbar::Hotbar(World& world, Messages& messages, bool may_edit)
    : world_(world), messages_(messages), may_edit_(may_edit) {
    const std::string saved = world.saver().record(hotbar_record);
    const std::vector<std::string_view> words = split(saved, " ");
    for (std::size_t i = 1; i < words.size() && i <= size; ++i) slots_[i - 1] = words[i];
    if (!words.empty()) slot_ = std::clamp(words[0][0] - '0', 0, size - 1);
    refresh();
}

void Hotbar::refresh() {
    std::vector<std::string_view> offered;
    for (const MaterialInfo* info : materials_on_offer(world_.materials()))
        offered.push_back(info->plain_name());
    for (std::string& name : slots_) {
        if (std::ranges::count(offered, name) > 0) continue;
        name = *std::ranges::find_if(
            offered, [&](std::string_view one) { return std::ranges::count(slots_, one) == 0; });
    }
    material_.reset();
    advance();
}

void Hotbar::choose_slot(int slot) {
    slot_ = (slot % size + size) % size;
    std::string data = std::to_string(slot_);
    for (const std::string& name : slots_) data += " " + name;
    world_.saver().put_record(hotbar_record, std::move(data));
    material_.reset();
    has_failed_ = false;
    advance();
}

void Hotbar::put(const std::string& name) {
    slots_[slot_] = name;
    choose_slot(slot_);
}

void Hotbar::pick(const std::string& name) {
    const auto place = static_cast<int>(std::ranges::find(slots_, name) - slots_.begin());
    place == size ? put(name) : choose_slot(place);
}

void Hotbar::advance() {
    if (material_ || has_failed_) return;
    const std::string& name = slots_[slot_];
    try {
        if (fetching_ && fetching_()) fetching_ = nullptr;
        if (!fetching_ && may_edit_ && !world_.materials().find(name))
            fetching_ = world_.authority().add_materials(lacking_for(name, world_.materials(), {}));
    } catch (const Error& error) {
        fetching_ = nullptr;
        has_failed_ = true;
        messages_.announce(error.what());
    }
    material_ = world_.materials().find(name);
}

}  // namespace karst
