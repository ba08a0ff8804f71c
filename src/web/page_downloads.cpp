#include "web/page_downloads.hpp"

namespace karst {

Reply PageDownloads::request(nlohmann::json download) {
    download["id"] = ++count_;
    requests_.push_back(std::move(download));
    return [this, id = count_]() -> std::optional<std::int64_t> {
        const auto outcome = outcomes_.extract(id);
        if (outcome && outcome.mapped()) throw Error(*outcome.mapped());
        return outcome ? reply_done : std::nullopt;
    };
}

Reply PageDownloads::save_model(std::string_view bytes, const std::string& name) {
    const std::string file = fmt::format("/tmp/model-{}", count_);
    write_file(file, bytes);
    return request({{"name", name}, {"model", file}});
}

Reply PageDownloads::copy_world(Console& console, const std::string& name) {
    return [this, &console, name, written = console.world().authority().save(),
            offered = Reply()]() mutable -> std::optional<std::int64_t> {
        // The stored copy would have the damage too.
        if (!console.world().chunks().damaged().empty()) return 0;
        try {
            if (!offered && written() && console.is_stored()) offered = request({{"name", name}});
            if (offered && offered()) return 1;
        } catch (const Error&) {
            return 0;
        }
        return std::nullopt;
    };
}

}  // namespace karst
