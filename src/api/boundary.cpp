#include "api/boundary.hpp"

#include <fmt/core.h>

#include "core/embedded.hpp"
#include "core/simd.hpp"

namespace karst {

void copy_text(std::string_view text, std::span<char> out) noexcept {
    std::size_t length = std::min(text.size(), out.size() - 1);
    while (length > 0 && length < text.size() &&
           (static_cast<unsigned char>(text[length]) & 0xc0U) == 0x80)
        --length;
    out[text.copy(out.data(), length)] = '\0';
}

karst_status report_failure(karst_error* error) noexcept {
    const auto told = [&](karst_status status, const char* message) {
        if (error != nullptr) copy_text(message, error->message);
        return status;
    };
    try {
        throw;
    } catch (const InputError& thrown) {
        return told(KARST_BAD_INPUT, thrown.what());
    } catch (const Cancelled&) {
        return told(KARST_CANCELLED,
                    "cancelled by the progress function\n  fix: make the call again to finish it");
    } catch (const std::bad_alloc&) {
        return told(KARST_OUT_OF_MEMORY, "out of memory\n  fix: ask for a smaller box or view");
    } catch (const std::runtime_error& thrown) {
        return told(KARST_FAILED, thrown.what());
    } catch (const std::exception& thrown) {
        return told(KARST_BUG, thrown.what());
    } catch (...) {
        return told(KARST_BUG, "an unknown exception\n  fix: please report it");
    }
}

Progress ProgressReporter::begin() {
    caller_ = std::this_thread::get_id();
    is_cancelled_ = false;
    return [this](std::string_view task, double done) { report(task, done); };
}

void ProgressReporter::report(std::string_view task, double done) {
    if (function_ == nullptr) return;
    if (!is_cancelled_ && std::this_thread::get_id() == caller_ &&
        function_(user_, std::string(task).c_str(), done) != 0)
        is_cancelled_ = true;
    if (is_cancelled_) throw Cancelled();
}

void choose_kernels() {
    [[maybe_unused]] static const bool is_chosen = (cap_simd_from_environment(), true);
}

void check_reserved(std::span<const std::int64_t> reserved) {
    if (std::ranges::count(reserved, 0) != std::ssize(reserved))
        fail_argument("reserved", "is not 0");
}

void fail_argument(const char* name, const std::string& cause) {
    throw InputError({}, fmt::format("the argument `{}` {}", name, cause),
                     "pass what karst/karst.h asks for");
}

double within(double value, double low, double high, const char* name) {
    if (!(value >= low && value <= high))
        fail_argument(name, fmt::format("has {}, which is not from {} to {}", value, low, high));
    return value;
}

Vec3 triple_from(const double* values, double limit, const char* name) {
    Vec3 triple;
    for (int axis = 0; axis < 3; ++axis)
        triple[axis] = within(given(values, name)[axis], -limit, limit, name);
    return triple;
}

VoxelPos voxel_from(const std::int32_t* values, const char* name) {
    for (int axis = 0; axis < 3; ++axis)
        within(given(values, name)[axis], -world_limit, world_limit, name);
    return {values[0], values[1], values[2]};
}

VoxelBox box_from(const std::int32_t* values) {
    const VoxelPos first = voxel_from(values, "box");
    return VoxelBox::between(first, voxel_from(values + 3, "box"));
}

glm::ivec3 size_from(const std::int32_t* values, int least) {
    constexpr double most = 1 << 30;
    double count = 1;
    for (int axis = 0; axis < 3; ++axis)
        count *= within(given(values, "size")[axis], least, most, "size");
    if (count > most) fail_argument("size", "makes more than the limit of 2^30 samples");
    return {values[0], values[1], values[2]};
}

std::span<const EmbeddedFile> embedded_curves();

}  // namespace karst

// An embedded file is followed by a zero.
const char* karst_light_glsl() { return karst::embedded_curves()[0].bytes.data(); }

const char* karst_version() { return KARST_BUILD_VERSION; }
