// Reads the rows of an SQLite file page by page, with no need of its header, schema or trees.
#pragma once
#include <functional>
#include <span>
#include <variant>

#include "core/files.hpp"

namespace karst {

/// A string is text or a blob.
using Column = std::variant<std::monostate, std::int64_t, double, std::string>;

/// Fills `page` with the bytes at `offset`, if there are that many.
using PageReader = std::function<bool(std::uint64_t offset, std::string& page)>;

/// Tells `visit` of all that looks like a row of any table. Any of it may be nonsense.
void carve_rows(const PageReader& read, std::uint64_t file_bytes,
                const std::function<void(std::int64_t rowid, std::span<const Column>)>& visit);

}  // namespace karst
