#pragma once
#include "app/messages.hpp"
#include "world/world.hpp"

namespace karst {

/// The materials that the player keeps at hand, by name. It is saved with the world.
class Hotbar {
public:
    static constexpr int size = 9;

    /// Both must outlive this.
    Hotbar(World& world, Messages& messages, bool may_edit);

    /// A slot may name one of the catalog that the world has yet to be given.
    [[nodiscard]] const std::array<std::string, size>& slots() const { return slots_; }
    [[nodiscard]] int slot() const { return slot_; }
    /// Wraps round.
    void choose_slot(int slot);
    /// Into the chosen slot.
    void put(const std::string& name);
    /// Chooses the slot that has it, or else puts it.
    void pick(const std::string& name);
    /// That of the chosen slot, once the world has it.
    [[nodiscard]] std::optional<Material> material() const { return material_; }

    /// Once a frame.
    void advance();
    /// After the recipe has changed.
    void refresh();

private:
    World& world_;
    Messages& messages_;
    bool may_edit_;
    std::array<std::string, size> slots_;
    int slot_ = 0;
    std::optional<Material> material_;
    Reply fetching_;
    bool has_failed_ = false;
};

}  // namespace karst
