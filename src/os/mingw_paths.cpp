// GCC 12's std::filesystem::path gives its text as UTF-8, but takes it through mbrtowc, for which
// Windows' old C library has no UTF-8. The linker sends those calls here.
#ifdef __MINGW32__
#include <windows.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <cwchar>

/// Gives one UTF-16 unit a call. Of a pair, the second waits in `state` and uses the last byte.
/// What is not UTF-8 becomes U+FFFD.
extern "C" std::size_t __wrap_mbrtowc(wchar_t* out, const char* bytes, std::size_t count,
                                      std::mbstate_t* state) {
    thread_local std::mbstate_t own_state{};
    if (state == nullptr) state = &own_state;
    std::array<wchar_t, 2> units{};
    std::memcpy(units.data(), state, sizeof(wchar_t));
    *state = {};
    if (bytes == nullptr) return 0;
    if (count == 0) return static_cast<std::size_t>(-2);

    int used = 1;
    if (units[0] == 0) {
        const auto lead = static_cast<unsigned char>(*bytes);
        const std::size_t length = lead < 0xc0 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
        used = static_cast<int>(std::min(length, count));
        const int made =
            MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, bytes, used, units.data(), 2);
        if (made == 0) {
            units[0] = 0xfffd;
            used = 1;
        } else if (made == 2) {
            std::memcpy(state, &units[1], sizeof(wchar_t));
            --used;
        }
    }
    if (out != nullptr) *out = units[0];
    return units[0] == 0 ? 0 : static_cast<std::size_t>(used);
}
#endif
