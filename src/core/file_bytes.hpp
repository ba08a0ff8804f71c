#pragma once
#include <memory>
#include <string>
#include <string_view>

namespace karst {

/// The contents of a file, which never change. Copies share them, so that one costs nothing to make
/// or to compare, and any thread may read them.
class FileBytes {
public:
    explicit FileBytes(std::string bytes = {})
        : bytes_(std::make_shared<const std::string>(std::move(bytes))) {}
    explicit FileBytes(std::string_view bytes) : FileBytes(std::string(bytes)) {}

    /// It lasts as long as any copy.
    [[nodiscard]] std::string_view view() const { return *bytes_; }

    friend bool operator==(const FileBytes& a, const FileBytes& b) {
        return a.bytes_ == b.bytes_ || *a.bytes_ == *b.bytes_;
    }

private:
    std::shared_ptr<const std::string> bytes_;
};

}  // namespace karst
