#pragma once
#include <cstdint>

#include "sound/microphone.hpp"

namespace karst {

/// The default recording device, for the main thread. Speakers must outlive it, as they start SDL's
/// audio.
class SdlMicrophone final : public Microphone {
public:
    SdlMicrophone() = default;
    ~SdlMicrophone() { close(); }
    SdlMicrophone(const SdlMicrophone&) = delete;
    SdlMicrophone& operator=(const SdlMicrophone&) = delete;

    [[nodiscard]] std::vector<float> record(bool is_wanted) override;

private:
    void close();

    std::uint32_t device_ = 0;
};

}  // namespace karst
