#include "recipe/decoded_file.hpp"

#include <cstring>

namespace karst {
namespace {

template <class T>
concept FlatValue = std::is_trivially_copyable_v<T>;

/// Gives each of its fields to a Packer or an Unpacker.
template <class Content>
void transfer_fields(auto& transfer, Content& content) {
    if constexpr (std::same_as<std::remove_const_t<Content>, Image>) {
        transfer(content.width, content.height, content.pixels);
    } else if constexpr (std::same_as<std::remove_const_t<Content>, HeightPyramid>) {
        auto& [width, depth, values, white, is_rounded, spacing_x, spacing_z, is_in_degrees] =
            content.map;
        transfer(width, depth, values, white, is_rounded, spacing_x, spacing_z, is_in_degrees);
        transfer.size_of(content.levels);
        for (auto& level : content.levels) transfer(level.width, level.ranges);
    } else if constexpr (std::same_as<std::remove_const_t<Content>, PassageTable>) {
        std::apply(transfer, PassageTable::fields_of(content));
    }
}

class Packer {
public:
    explicit Packer(const Path& path) : file_(path) {}

    void operator()(const auto&... fields) { (put(fields), ...); }
    void size_of(const auto& list) { put(list.size()); }
    void finish() { file_.finish(); }

private:
    template <FlatValue T>
    void put(const T& value) {
        file_.append(bytes_in(std::span(&value, 1)));
    }
    template <FlatValue T>
    void put(const std::vector<T>& list) {
        size_of(list);
        file_.append(bytes_in(std::span(list)));
    }

    AtomicFile file_;
};

/// An attempt goes through a file's fields from the first, and passes over those that are read.
class Unpacker {
public:
    explicit Unpacker(const Path& path) : file_(File::open(path)) {}

    DecodedFiles run() {
        for (;; done_ = 0) {
            step_ = 0;
            (*this)(key_);
            if (key_.empty()) return files_;
            once([this] { start_file(); });
            std::visit([this](auto& content) { transfer_fields(*this, content); }, next_->content);
            files_[{key_.begin(), key_.end()}] = std::move(next_);
            key_.clear();
        }
    }

    void operator()(auto&... fields) { (take(fields), ...); }
    void size_of(auto& list) {
        once([&] { list.resize(read<std::size_t>()); });
    }

private:
    void once(const std::function<void()>& step) {
        if (step_++ < done_) return;
        step();
        ++done_;
    }
    void read_into(void* out, std::size_t size) {
        const std::string bytes = file_.read_some(size);
        KARST_ASSERT(bytes.size() == size);
        std::memcpy(out, bytes.data(), size);
    }
    template <FlatValue T>
    T read() {
        T value{};
        read_into(&value, sizeof value);
        return value;
    }
    template <FlatValue T>
    void take(T& value) {
        once([&] { value = read<T>(); });
    }
    template <FlatValue T>
    void take(std::vector<T>& list) {
        constexpr std::size_t piece = (1 << 20) / sizeof(T);
        once([&] { list.reserve(count_ = read<std::size_t>()); });
        once([&] {
            for (std::size_t had = list.size(); had < count_; had = list.size()) {
                list.resize(std::min(had + piece, count_));
                read_into(&list[had], (list.size() - had) * sizeof(T));
                checkpoint();
            }
        });
    }
    void start_file() {
        const auto kind = read<std::size_t>();
        for (DecodedFile empty : {DecodedFile{Image()}, {HeightPyramid()}, {PassageTable()}}) {
            if (empty.content.index() == kind)
                next_ = std::make_shared<DecodedFile>(std::move(empty));
        }
    }

    File file_;
    DecodedFiles files_;
    // Of the file that is being read.
    std::vector<char> key_;
    std::shared_ptr<DecodedFile> next_;
    int step_ = 0, done_ = 0;
    std::size_t count_ = 0;  ///< Of the latest list.
};

}  // namespace

void pack_decoded(const DecodedFiles& files, const Path& path) {
    Packer packer(path);
    for (const auto& entry : files) {
        const auto pack = [&]<class Content>(const Content& content) {
            if (!SlowToDecode<Content>) return;
            packer(std::vector(entry.first.begin(), entry.first.end()),
                   entry.second->content.index());
            transfer_fields(packer, content);
        };
        std::visit(pack, entry.second->content);
    }
    packer(std::vector<char>());
    packer.finish();
}

DecodedFiles unpack_decoded(const Path& path, const Unfinished& unfinished) {
    return unfinished.state<Unpacker>(path).run();
}

}  // namespace karst
