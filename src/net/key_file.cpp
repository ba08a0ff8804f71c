#include "net/key_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"

namespace karst {
namespace {

constexpr std::string_view heading = "# Secret keys of Karst's. Whoever reads them can use them.";

std::string text_of(const std::vector<Key>& keys) {
    std::string text = std::string(heading) + "\n";
    for (const Key& key : keys) text += to_hex(key) + "\n";
    return text;
}

}  // namespace

std::vector<Key> load_keys(const Path& path, std::size_t count) {
    std::vector<Key> keys(count);
    if (std::error_code ignored; !std::filesystem::exists(path, ignored)) {
        std::ranges::generate(keys, random_key);
        try {
            write_file(path, text_of(keys), IfExists::refuse, Readers::owner);
            return keys;
        } catch (const Error&) {
            // Another Karst may have made it just now.
            if (!std::filesystem::exists(path, ignored)) throw;
        }
    }
    const std::string text = clean_text(read_file(path, 1 << 16)) + "\n";
    const std::string remedy = "restore the file, or delete it to have new keys made";
    keys.clear();
    Location where{path};
    for (std::size_t at = 0, end = 0; at < text.size(); at = end + 1) {
        end = text.find('\n', at);
        ++where.line;
        const auto words = split(std::string_view(text).substr(at, end - at), " \t");
        if (words.empty() || words[0].starts_with('#')) continue;
        const std::optional<Key> key = key_from_hex(words[0]);
        if (!key) throw InputError(where, "this is not a key of 32 hex digits", remedy);
        keys.push_back(*key);
    }
    if (keys.size() != count)
        throw InputError({path}, fmt::format("it holds {} keys, and not {}", keys.size(), count),
                         remedy);
    return keys;
}

void save_keys(const Path& path, const std::vector<Key>& keys) {
    write_file(path, text_of(keys), IfExists::replace, Readers::owner);
}

bool is_key_file(const Path& path) {
    return std::filesystem::is_regular_file(path) &&
           clean_text(File::open(path).read_some(256)).starts_with(heading);
}

}  // namespace karst
