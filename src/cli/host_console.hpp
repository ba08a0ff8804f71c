// The commands that a host types to `karst serve`.
#pragma once
#include <nlohmann/json_fwd.hpp>

#include "game/arguments.hpp"

namespace karst {

class Server;

/// Each starts with the command's name.
[[nodiscard]] std::vector<std::string_view> host_command_usages();

/// Returns the answer, or nothing for `stop`. Throws an Error to fail.
[[nodiscard]] std::optional<nlohmann::ordered_json> obey_host(Server& server,
                                                              std::vector<std::string_view> words,
                                                              const Location& where);

/// The file of `save NEW.karst`, if that is given.
[[nodiscard]] std::optional<std::string> copy_named_in(Arguments& args);

}  // namespace karst
