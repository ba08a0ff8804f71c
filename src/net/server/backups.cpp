#include "net/server/backups.hpp"

#include <fmt/chrono.h>

#include <set>

#include "core/error.hpp"
#include "world/names.hpp"

namespace karst {
namespace {

constexpr std::string_view name_shape = "0000-00-00T00-00-00Z.karst";
constexpr std::size_t date_letters = 10;

bool is_dated(std::string name) {
    std::ranges::replace_if(
        name, [](char c) { return c >= '0' && c <= '9'; }, '0');
    return name == name_shape;
}

}  // namespace

Backups::Backups(const Path& world, int count, ThreadPool& jobs,
                 std::function<void(const std::string&)> log, double period_seconds)
    : world_(world),
      folder_(Path(world).replace_extension(".backups")),
      count_(count),
      log_(std::move(log)),
      period_(period_seconds) {
    // Or a server that keeps restarting would push out every copy from before its trouble.
    if (const std::vector<Path> all = list(); !all.empty()) {
        std::error_code gone;
        const std::chrono::duration<double> age =
            std::filesystem::file_time_type::clock::now() -
            std::filesystem::last_write_time(all.back(), gone);
        due_ = gone ? 0 : std::min(period_ - age.count(), period_);
    }
    service_.emplace(jobs, "backups", [this](bool may_block) { return step(may_block); });
}

Backups::~Backups() {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
    stopped_.notify_one();
}

bool Backups::step(bool may_block) {
    if (clock_.seconds() >= due_) {
        due_ = clock_.seconds() + period_;
        try {
            if (has_changed_.exchange(false)) make();
        } catch (const Error& error) {
            has_changed_ = true;
            log_(std::string("No backup was made: ") + error.what());
        }
    }
    std::unique_lock lock(mutex_);
    return !stopped_.wait_for(
        lock, std::chrono::duration<double>(may_block ? due_ - clock_.seconds() : 0),
        [this] { return stopping_; });
}

std::vector<Path> Backups::list() const {
    std::vector<Path> all;
    std::error_code absent;
    for (const auto& entry : std::filesystem::directory_iterator(folder_, absent)) {
        if (is_dated(entry.path().filename().string())) all.push_back(entry.path());
    }
    std::ranges::sort(all);
    return all;
}

Path Backups::make() {
    const std::lock_guard lock(making_);
    std::error_code failure;  // The copy says what is wrong.
    std::filesystem::create_directory(folder_, failure);
    Path copy;
    for (std::time_t second = std::time(nullptr);
         copy.empty() || std::filesystem::exists(copy, failure); ++second)
        copy = folder_ / fmt::format("{:%Y-%m-%dT%H-%M-%S}Z.karst", fmt::gmtime(second));
    back_up_world(world_, copy);
    prune();
    return copy;
}

void Backups::prune() const {
    const std::vector<Path> all = list();
    std::set<std::string> days;
    for (std::size_t newer = 0; newer < all.size(); ++newer) {
        const Path& copy = all[all.size() - 1 - newer];
        const bool ends_a_day =
            days.insert(copy.filename().string().substr(0, date_letters)).second;
        std::error_code stays;
        if (newer >= count_ && (!ends_a_day || days.size() > days_kept))
            std::filesystem::remove(copy, stays);
    }
}

}  // namespace karst
