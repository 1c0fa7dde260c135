#pragma once

#include <optional>

#include "accel/traversal.hpp"
#include "integrator/dielectric_stack.hpp"
#include "integrator/surfaces.hpp"

namespace smear {

/// Finds the faces that coincide with hits on solids. Rounding decides which of two such faces a ray hits, and a ray
/// spawned from one starts beyond the other, so both must be handled as one interface.
class CoincidentFaces {
public:
    struct Found {
        Face own;
        /// The unit geometric normal, on the ray's side.
        Vec3f normal;
        /// Faces within this distance along the normal count as coincident.
        float reach = 0;
        std::optional<Face> other;
        /// The hit on `other`, and its flags.
        Hit hit{};
        std::uint32_t flags = 0;
    };

    /// Traces a short probe ray along the normal through each of the first `count` hits that is on a solid.
    void search(const Frame& frame, const RayBatch& rays, const SurfaceBatch& surfaces, std::size_t count,
                Traversal& traversal);

    /// The result for hit `i`, which must be on a solid.
    [[nodiscard]] const Found& operator[](std::size_t i) const { return found_[i]; }

private:
    RayBatch probes_;
    /// Which hit each probe is for.
    UintColumn places_;
    SurfaceBatch others_;
    std::array<Found, batch_capacity> found_;
};

}  // namespace smear
