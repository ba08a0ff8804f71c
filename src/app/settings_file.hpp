#pragma once
#include "app/game.hpp"
#include "desktop/settings.hpp"

namespace karst {

/// Keeps the settings of a game in play in their file.
class SettingsFile {
public:
    SettingsFile(Path path, Settings as_stored)
        : path_(std::move(path)), stored_(std::move(as_stored)) {}

    /// Writes them if they have changed, and tells the player if it cannot.
    void store(const Settings& settings, Game& game) {
        if (settings == stored_) return;
        stored_ = settings;
        try {
            save_settings(path_, settings);
        } catch (const Error& error) {
            game.announce(error.what());
            std::fprintf(stderr, "%s\n", error.what());
        }
    }

private:
    Path path_;
    Settings stored_;
};

}  // namespace karst
