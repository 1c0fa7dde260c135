#pragma once

#include <optional>

#include "accel/traversal.hpp"
#include "integrator/dielectric_stack.hpp"
#include "integrator/surfaces.hpp"

namespace smear {

/// Finds the faces that touch hits on solids. Rounding decides which of two such faces a ray meets, and a ray that
/// leaves one starts beyond the other, so both have to be known at once.
class CoincidentFaces {
public:
    struct Found {
        Face own;
        /// Of unit length, on the ray's side.
        Vec3f normal;
        /// Faces within this distance along the normal touch.
        float reach = 0;
        std::optional<Face> other;
        /// Of the other.
        Hit hit{};
        std::uint32_t flags = 0;
    };

    /// Looks around those of the first `count` of `surfaces` that are on solids. `rays` met them.
    void search(const Frame& frame, const RayBatch& rays, const SurfaceBatch& surfaces, std::size_t count,
                Traversal& traversal);

    /// For a hit on a solid.
    [[nodiscard]] const Found& operator[](std::size_t i) const { return found_[i]; }

private:
    RayBatch probes_;
    /// Which hit each probe is for.
    UintColumn places_;
    SurfaceBatch others_;
    std::array<Found, batch_capacity> found_;
};

}  // namespace smear
