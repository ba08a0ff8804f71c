#include "formats/survex.hpp"

#include <fmt/core.h>

#include <map>
#include <set>
#include <utility>

#include "core/text.hpp"
#include "voxel/random.hpp"

namespace karst {
namespace {

constexpr std::size_t max_label_bytes = 4096;
constexpr unsigned on_surface = 1, splay = 4, same_label = 0x20, entrance = 4;

class SurvexReader {
public:
    SurvexReader(std::string_view bytes, const std::string& file)
        : in_(bytes, file, std::endian::little) {
        if (!bytes.starts_with("Survex 3D Image File"))
            in_.fail("this is not a Survex .3d file",
                     "make one from the survey with Survex's cavern");
        in_.line();
        const std::string_view version = in_.line();
        version_ = version.size() == 2 && version[0] == 'v' ? version[1] - '0' : 0;
        if (version_ < 3 || version_ > 8)
            in_.fail("its version is " + in_quotes(version) + ", and Karst reads v3 to v8",
                     "make it again with cavern --3d-version=8");
        const std::string_view title = in_.line().substr(0, max_label_bytes);
        survey_.title = printable(title.substr(0, title.find('\0')), 200);
        in_.line();
        if (version_ == 8 ? in_.number<std::uint8_t>() >= 128 : title.ends_with(" (extended)"))
            in_.fail("it is an extended elevation, which is flat",
                     "give the .3d file that it was made from");
    }

    CaveSurvey read() {
        while (version_ == 8 ? read_item(in_.number<std::uint8_t>())
                             : read_old_item(in_.number<std::uint8_t>())) {
            if (survey_.legs.size() + labels_.size() + sections_.size() + entrances_.size() >
                CaveSurvey::max_items)
                in_.fail(fmt::format("it has more than the limit of {} legs, stations and sections",
                                     CaveSurvey::max_items),
                         "process a part of the survey");
        }
        if (survey_.legs.empty())
            in_.fail(fmt::format(
                         "it has no passages: of its legs, {} are on the surface and {} are splays",
                         survey_.surface_legs, survey_.splays),
                     "give a survey with underground legs");
        for (const Point& point : entrances_) {
            if (ids_.contains(point)) survey_.stations[ids_[point]].is_entrance = true;
        }
        attach_sections();
        return std::move(survey_);
    }

private:
    using Point = std::array<std::int32_t, 3>;  ///< Centimetres east, north and up.
    struct Listed {
        std::uint64_t label;
        CaveSurvey::Section section;
        bool ends_passage;
    };

    static Vec3 place_of(const Point& p) { return Vec3(p[0], p[2], 0.0 - p[1]) / 100.0; }
    /// Labels are only compared, and a file may spell out a long one in a byte or two.
    [[nodiscard]] std::uint64_t label_key() const { return hash_of_text(label_); }
    Point point() {
        return {in_.number<std::int32_t>(), in_.number<std::int32_t>(), in_.number<std::int32_t>()};
    }
    [[noreturn]] void fail_code(unsigned code) const {
        in_.fail(fmt::format("it is damaged: an item has the reserved code {:#04x}", code));
    }

    void change_label(std::size_t removed, std::size_t added) {
        if (removed > label_.size())
            in_.fail("it is damaged: a name is cut by more than its length");
        label_.resize(label_.size() - removed);
        label_ += in_.take(added);
        if (label_.size() > max_label_bytes)
            in_.fail(fmt::format("a name is longer than the limit of {} bytes", max_label_bytes),
                     "shorten it");
    }
    void read_label() {
        const std::size_t first = in_.number<std::uint8_t>();
        if (version_ < 8)
            return change_label(0, first < 254    ? first
                                   : first == 254 ? first + in_.number<std::uint16_t>()
                                                  : in_.number<std::uint32_t>());
        if (first != 0) return change_label(first >> 4U, first & 15U);
        const auto length = [&]() -> std::size_t {
            const auto byte = in_.number<std::uint8_t>();
            return byte < 255 ? byte : in_.number<std::uint32_t>();
        };
        const std::size_t removed = length();
        change_label(removed, length());
    }

    /// Each returns false at the end.
    bool read_item(unsigned code) {
        if (code <= 4) return std::exchange(style_, code) != 0 || code != 0;
        if (code >= 0x80) {
            read_station(code);
        } else if (code >= 0x40) {
            if ((code & same_label) == 0) read_label();
            read_leg(code);
        } else if (code >= 0x10 && code <= 0x13) {
            in_.take(code == 0x10 ? 0 : code - 0x0f);  // A date.
        } else {
            read_common_item(code, 0x1f);
        }
        return true;
    }
    bool read_old_item(unsigned code) {
        if (code == 0) return !std::exchange(label_, {}).empty();
        if (code < 0x0f) {
            change_label(16, 0);
            for (unsigned dots = 0; dots < code; ++dots)
                change_label(
                    label_.empty()
                        ? 1
                        : label_.size() - (label_.substr(0, label_.size() - 1).rfind('.') + 1),
                    0);
        } else if (code >= 0x10 && code <= 0x1f) {
            change_label(code - 15, 0);
        } else if (code >= 0x20 && code <= 0x24 && code != 0x22) {
            in_.take((version_ < 7 ? std::array{4, 8, 0, 4, 0}
                                   : std::array{2, 3, 0, 4, 0})[code - 0x20]);  // A date.
        } else if (code >= 0x40 && code < 0x80) {
            read_station(code);
        } else if (code >= 0x80 && code < 0xc0) {
            read_label();
            read_leg(code);
        } else {
            read_common_item(code, 0x22);
        }
        return true;
    }
    void read_common_item(unsigned code, unsigned code_of_errors) {
        if (code == 0x0f) {
            here_ = point();
        } else if (code == code_of_errors) {
            in_.take(20);
        } else if (code >= 0x30 && code <= 0x33) {
            read_label();
            const auto metres = [&] {
                const std::int32_t value =
                    code < 0x32 ? in_.number<std::int16_t>() : in_.number<std::int32_t>();
                return value < 0 ? std::nullopt : std::optional(value / 100.0);
            };
            sections_.push_back(
                {label_key(), {metres(), metres(), metres(), metres()}, code % 2 == 1});
        } else {
            fail_code(code);
        }
    }

    void read_station(unsigned flags) {
        read_label();
        const Point at = labels_[label_key()] = point();
        if ((flags & entrance) != 0) entrances_.push_back(at);
    }
    void read_leg(unsigned flags) {
        const Point from = std::exchange(here_, point());
        if ((flags & (on_surface | splay)) != 0) {
            ++((flags & on_surface) != 0 ? survey_.surface_legs : survey_.splays);
            return;
        }
        const auto id_of = [&](const Point& p) {
            const auto [entry, is_new] =
                ids_.try_emplace(p, static_cast<std::uint32_t>(ids_.size()));
            if (is_new) survey_.stations.push_back({place_of(p)});
            return entry->second;
        };
        const std::array leg = {id_of(from), id_of(here_)};
        if (known_legs_.insert(std::minmax(leg[0], leg[1])).second) survey_.legs.push_back(leg);
    }

    /// Left and right are as seen along the passage, midway between the ways in and out.
    void attach_sections() {
        const auto way_between = [&](std::size_t first) {
            if (first + 1 >= sections_.size() || sections_[first].ends_passage ||
                !labels_.contains(sections_[first].label) ||
                !labels_.contains(sections_[first + 1].label))
                return Vec3(0);
            return level(place_of(labels_[sections_[first + 1].label]) -
                         place_of(labels_[sections_[first].label]));
        };
        for (std::size_t i = 0; i < sections_.size(); ++i) {
            const auto label = labels_.find(sections_[i].label);
            if (label == labels_.end() || !ids_.contains(label->second)) continue;
            CaveSurvey::Section section = sections_[i].section;
            section.direction = level(way_between(i) + (i > 0 ? way_between(i - 1) : Vec3(0)));
            // Where passages meet, the widest holds.
            const auto width = [](const CaveSurvey::Section& s) {
                return s.left.value_or(0) + s.right.value_or(0);
            };
            auto& own = survey_.stations[ids_[label->second]].section;
            if (!own || width(section) > width(*own)) own = section;
        }
    }
    static Vec3 level(Vec3 direction) {
        direction.y = 0;
        return glm::length(direction) < 0.005 ? Vec3(0) : direction / glm::length(direction);
    }

    ByteReader in_;
    int version_ = 0;
    std::optional<unsigned> style_;
    std::string label_;
    Point here_{};
    std::map<std::uint64_t, Point> labels_;
    std::map<Point, std::uint32_t> ids_;
    std::set<std::pair<std::uint32_t, std::uint32_t>> known_legs_;
    std::vector<Point> entrances_;
    std::vector<Listed> sections_;
    CaveSurvey survey_;
};

}  // namespace

CaveSurvey read_survex(std::string_view bytes, const std::string& file) {
    return SurvexReader(bytes, file).read();
}

}  // namespace karst
