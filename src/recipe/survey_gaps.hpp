#pragma once
#include "formats/survex.hpp"

namespace karst {

/// Where a station lacks its left, right, up or down, and lies on the way between two stations that
/// have it, it takes theirs, weighted by the distance along the legs. A dead end takes nothing.
void fill_section_gaps(CaveSurvey& survey);

}  // namespace karst
