#pragma once

#include "assets/array_set.hpp"
#include "scene/curve_sequence.hpp"

namespace smear {

struct CurveReading {
    CurveForm form = CurveForm::tubes;
    CurveBasis basis = CurveBasis::catmull_rom;
    /// For points that have none of their own.
    float radius = 0;
    /// Material indices must be below this. If it is 0, they are not read.
    std::size_t materials = 0;
    /// As in `Curves`, for points.
    bool has_inside = true;

    [[nodiscard]] auto parts() const { return std::tuple(form, basis, radius, materials, has_inside); }
};

/// As `CheckShapes`. It also refuses more than would fit in memory.
void check_curve_shapes(const ArraySet& set, std::size_t times, CurveForm form);

/// The keys are in order of time. All but the first are read, and may throw `InputError`, when a frame needs them.
std::shared_ptr<const CurveSequence> curve_sequence_of(std::vector<ArrayKey> keys, const CurveReading& reading);

/// Curves that never move, with a radius for each point. `sizes` is empty for `CurveForm::points`. Throws `InputError`.
std::shared_ptr<const CurveSequence> still_curves(std::span<const Vec3d> points, std::span<const float> radii,
                                                  std::span<const std::uint32_t> sizes, const CurveReading& reading);

}  // namespace smear
