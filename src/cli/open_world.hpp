#pragma once
#include <memory>

#include "cli/commands.hpp"
#include "net/client/client.hpp"

namespace karst {

/// A saved world, a throw-away one from a recipe or a preset, or a copy of a served one.
class OpenWorld {
public:
    /// A wait for a server ends with an Error once `is_cancelled` holds.
    OpenWorld(const Options& options, Access access, ThreadPool& jobs, WorldOptions world_options,
              std::function<bool()> is_cancelled = {});

    World& operator*() const { return client_ ? client_->world() : *own_; }
    World* operator->() const { return &**this; }
    [[nodiscard]] MultiplayerSession* multiplayer() const { return client_.get(); }

private:
    std::unique_ptr<World> own_;
    std::unique_ptr<Client> client_;
};

}  // namespace karst
