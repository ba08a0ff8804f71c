// libFuzzer's way in, to the target that KARST_FUZZ names.
#include "fuzz/targets.hpp"
#include "os/os.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer spells it.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t count) {
    static const karst::FuzzTarget& target = karst::fuzz_target(karst::os::variable("KARST_FUZZ"));
    target.accepts({reinterpret_cast<const char*>(bytes), count});
    return 0;
}
