#include "net/key_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "net/messages.hpp"

namespace karst {
namespace {

constexpr std::string_view heading = "# Secret keys of Karst's. Whoever reads them can use them.";

constexpr std::string_view kicked_word = "kicked", banned_word = "banned", builds_word = "builds",
                           looks_word = "looks";

/// A public key is written as two of the other kind.
using Halves = std::array<Key, 2>;

std::string text_of(const KeyFile& contents) {
    std::string text = std::string(heading) + "\n";
    for (const Key& key : contents.keys) text += to_hex(key) + "\n";
    const auto hex = [](const PublicKey& identity) {
        const auto halves = std::bit_cast<Halves>(identity);
        return fmt::format("{} {}", to_hex(halves[0]), to_hex(halves[1]));
    };
    for (const PublicKey& identity : contents.kicked)
        text += fmt::format("{} {}\n", kicked_word, hex(identity));
    for (const auto& [identity, name] : contents.bans)
        text += fmt::format("{} {} {}\n", banned_word, hex(identity), name);
    for (const auto& [identity, key, may_edit] : contents.passes)
        text += fmt::format("{} {} {}\n", may_edit ? builds_word : looks_word, hex(identity),
                            to_hex(key));
    return text;
}

std::string invites_name(const Path& world) {
    const std::string whole =
        std::filesystem::weakly_canonical(std::filesystem::absolute(world)).string();
    return fmt::format("{}.keys", to_hex(std::bit_cast<Halves>(digest_of(whole))[0]));
}

KeyFile load_keys(const Path& path, std::size_t fewest, std::size_t count) {
    KeyFile contents{std::vector<Key>(count)};
    std::vector<Key>& keys = contents.keys;
    if (std::error_code ignored; !std::filesystem::exists(path, ignored)) {
        std::ranges::generate(keys, random_key);
        try {
            write_file(path, text_of(contents), IfExists::refuse, Readers::owner);
            return contents;
        } catch (const Error&) {
            // Another Karst may have made it just now.
            if (!std::filesystem::exists(path, ignored)) throw;
        }
    }
    const std::string text = clean_text(read_file(path, 1 << 20)) + "\n";
    const std::string remedy = "restore the file, or delete it to have new keys made";
    keys.clear();
    Location where{path};
    for (std::size_t at = 0, end = 0; at < text.size(); at = end + 1) {
        end = text.find('\n', at);
        ++where.line;
        const auto words = split(std::string_view(text).substr(at, end - at), " \t");
        if (words.empty() || words[0].starts_with('#')) continue;
        const auto key = [&](std::size_t word) {
            const std::optional<Key> read =
                word < words.size() ? key_from_hex(words[word]) : std::nullopt;
            if (!read) throw InputError(where, "this is not a key of 32 hex digits", remedy);
            return *read;
        };
        const auto player = [&] { return std::bit_cast<PublicKey>(Halves{key(1), key(2)}); };
        const std::string kind = lower_case(words[0]);
        if (kind == kicked_word) {
            contents.kicked.push_back(player());
        } else if (kind == builds_word || kind == looks_word) {
            contents.passes.push_back({player(), key(3), kind == builds_word});
        } else if (kind == banned_word) {
            const PublicKey identity = player();
            const std::size_t name = words[2].data() + words[2].size() - text.data();
            contents.bans.push_back(
                {identity, printable(text.substr(name, end - name), 2 * limits::name_bytes)});
        } else {
            keys.push_back(key(0));
        }
    }
    if (keys.size() < fewest || keys.size() > count)
        throw InputError({path}, fmt::format("it holds {} keys, and not {}", keys.size(), count),
                         remedy);
    return contents;
}

}  // namespace

Key load_identity(const Path& path) { return load_keys(path, 1, 1).keys[0]; }

KeyFile load_host_keys(const Path& path) {
    KeyFile contents = load_keys(path, 2, 3);
    if (contents.keys.size() == 3) return contents;
    contents.keys.push_back(random_key());
    save_keys(path, contents);
    return contents;
}

void save_keys(const Path& path, const KeyFile& contents) {
    write_file(path, text_of(contents), IfExists::replace, Readers::owner);
}

std::optional<Path> invite_keys_for(const Path& world, Warnings& warnings) {
    try {
        Path path = config_folder("invites") / invites_name(world);
        if (!std::filesystem::exists(path)) check_can_write(path);
        return path;
    } catch (const Error& error) {
        warnings.add({error.where(), error.cause() + ", so these invites end with this run",
                      error.remedy()});
        return std::nullopt;
    }
}

void forget_invite_keys(const Path& world) {
    if (const std::optional<Path> folder = find_config_folder()) {
        std::error_code absent;
        std::filesystem::remove(*folder / "invites" / invites_name(world), absent);
    }
}

bool is_key_file(const Path& path) {
    if (!std::filesystem::is_regular_file(path)) return false;
    // By the first word that is no comment, since people edit or delete the heading.
    const std::string start = clean_text(File::open(path).read_some(4096));
    for (const std::string_view line : split(start, "\n")) {
        const auto words = split(line, " \t");
        if (!words.empty() && !words[0].starts_with('#'))
            return start.starts_with(heading) || key_from_hex(words[0]).has_value();
    }
    return start.starts_with(heading);
}

}  // namespace karst
