// What the tests of the library share. They use its public headers alone.
#pragma once
#include <cstring>
#include <glm/vec2.hpp>
#include <karst/karst.hpp>

#include "support/made_files.hpp"
#include "voxel/space.hpp"

namespace api_test {

using karst::Box;
using karst::Cell;
using karst::Point;
using karst::World;
using testing::HasSubstr;

inline std::string failure_of(karst_status status, const std::function<void()>& work) {
    try {
        work();
    } catch (const karst::Failure& failure) {
        EXPECT_EQ(failure.status, status);
        return failure.what();
    }
    return "";
}

inline std::string refusal_of(const std::function<void()>& work) {
    return failure_of(KARST_BAD_INPUT, work);
}

inline std::size_t volume_of(const Box& box) {
    return std::size_t{1} * (box[3] - box[0] + 1) * (box[4] - box[1] + 1) * (box[5] - box[2] + 1);
}

inline glm::dvec3 triple(const auto* parts) { return {parts[0], parts[1], parts[2]}; }

}  // namespace api_test
