#include "store/carver.hpp"

#include <bit>
#include <vector>

#include "store/cursor.hpp"

namespace karst {
namespace {

constexpr std::size_t usual_page_bytes = 4096, file_header_bytes = 100, most_columns = 16;
constexpr std::uint64_t table_leaf = 13;

using PageCursor = ByteCursor<std::endian::big>;

std::uint64_t varint(PageCursor& in) {
    std::uint64_t value = 0;
    for (int i = 0; i < 8; ++i) {
        const std::uint64_t byte = in.number(1);
        value = value << 7U | (byte & 127U);
        if (byte < 128) return value;
    }
    return value << 8U | in.number(1);
}

Column column_of(std::uint64_t type, PageCursor& body) {
    if (type >= 12) return std::string(body.take((type - 12) / 2));
    if (type == 8 || type == 9) return static_cast<std::int64_t>(type - 8);
    if (type == 7) return std::bit_cast<double>(body.number(8));
    if (type == 0 || type > 9) return {};
    const std::size_t bytes = type <= 4 ? type : 2 * type - 4, spare = 64 - 8 * bytes;
    return static_cast<std::int64_t>(body.number(bytes) << spare) >> spare;
}

/// A record that is cut short gives the columns that it has room for, and then empty ones.
std::vector<Column> columns_of(std::string_view record) {
    PageCursor types{record}, body{record};
    body.take(varint(types));
    std::vector<Column> columns;
    for (const std::size_t end = body.rest.size();
         types.rest.size() > end && columns.size() < most_columns;)
        columns.push_back(column_of(varint(types), body));
    return columns;
}

class Carver {
public:
    Carver(const PageReader& read, std::uint64_t file_bytes) : read_(read) {
        // The size that the header gives is believed if the second page then starts as a tree's
        // does.
        std::string start(18, '\0'), second(1, '\0');
        const std::uint64_t given = read(0, start)
                                        ? PageCursor{std::string_view(start).substr(16)}.number(2)
                                        : 0,
                            size = given == 1 ? 65536 : given;
        if (size >= 512 && std::has_single_bit(size) && read(size, second) &&
            second[0] == table_leaf)
            page_bytes_ = size;
        is_taken_.resize(file_bytes / page_bytes_ + 1);
    }

    void run(const std::function<void(std::int64_t, std::span<const Column>)>& visit) {
        std::string page(page_bytes_, '\0');
        for (std::size_t number = 1; number < is_taken_.size(); ++number) {
            if (!read_((number - 1) * page_bytes_, page)) continue;
            PageCursor head{std::string_view(page).substr(number == 1 ? file_header_bytes : 0)};
            if (head.number(1) != table_leaf) continue;
            head.take(2);
            const std::uint64_t cells = head.number(2);
            head.take(3);
            for (std::uint64_t i = 0; i < cells && head.good; ++i) {
                PageCursor cell{page};
                cell.take(head.number(2));
                const std::uint64_t bytes = varint(cell), rowid = varint(cell);
                if (cell.good)
                    visit(static_cast<std::int64_t>(rowid), columns_of(record(cell, bytes)));
            }
        }
    }

private:
    /// Its start is in the cell, and the rest in a chain of pages.
    std::string record(PageCursor& cell, std::uint64_t bytes) {
        const std::uint64_t most = page_bytes_ - 35, least = (page_bytes_ - 12) * 32 / 255 - 23,
                            fitted = least + (bytes - least) % (page_bytes_ - 4);
        std::string whole(cell.take(bytes <= most ? bytes : fitted <= most ? fitted : least)), page;
        // No page serves twice, so chains that loop or join cost no more than the file.
        for (std::uint64_t next = cell.number(4);
             whole.size() < bytes && next > 1 && next < is_taken_.size() && !is_taken_[next];) {
            is_taken_[next] = true;
            page.resize(page_bytes_);
            if (!read_((next - 1) * page_bytes_, page)) break;
            next = PageCursor{page}.number(4);
            whole.append(page, 4, bytes - whole.size());
        }
        return whole;
    }

    const PageReader& read_;
    std::uint64_t page_bytes_ = usual_page_bytes;
    std::vector<bool> is_taken_;  ///< By a page's number, from 1.
};

}  // namespace

void carve_rows(const PageReader& read, std::uint64_t file_bytes,
                const std::function<void(std::int64_t, std::span<const Column>)>& visit) {
    Carver(read, file_bytes).run(visit);
}

}  // namespace karst
