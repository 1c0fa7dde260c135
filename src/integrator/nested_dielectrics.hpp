#pragma once

#include <optional>

#include "integrator/dielectric_stack.hpp"

namespace smear {

/// One ray's state for nested dielectrics: the solids that contain it, and the interface that it has reached.
struct NestedDielectrics {
    DielectricStack inside;
    /// The Beer-Lambert transmittance of the solids that the ray has gone through.
    Rgb kept = Rgb::all(1);
    /// The ray parameter up to which `kept` is computed.
    float reached = 0;
    /// Faces nearer than this were crossed together with an earlier, coincident face.
    float merged_until = 0;
    /// The path length for each unit of the ray parameter.
    float length_per_t = 1;

    DielectricStack beyond;
    /// The interface's normal, on the ray's side. Zero if the ray is not at an interface.
    Vec3f normal;
    /// The IOR of the medium that borders the shaded face's own material.
    float other_ior = 1;
    /// The offset that spawned rays need to clear all the interface's coincident faces.
    float clearance = 0;
    /// The interface is a false intersection: the medium is the same on both sides, so rays pass unchanged.
    bool is_false_hit = false;

    /// The interface's faces, and the ray's state before it reached them.
    struct Arrival {
        std::array<Face, 2> met;
        std::uint32_t count = 0;
        Rgb kept;
        float reached = 0;
        /// Whether one of them ends a solid that the ray was not seen to enter.
        bool admitted = false;

        [[nodiscard]] std::span<const Face> faces() const { return std::span(met).first(count); }
    } arrival;

    /// Returns the stack for a ray that leaves the last interface in that direction.
    [[nodiscard]] const DielectricStack& toward(const Vec3f& direction) const {
        return dot(direction, normal) < 0 ? beyond : inside;
    }

    void start(const DielectricStack& within, float length) {
        inside = within;
        kept = Rgb::all(1);
        reached = merged_until = 0;
        length_per_t = length;
        normal = {};
    }

    /// Accumulates the current medium's absorption up to `distance`.
    void advance(const MaterialTable& materials, float time, float distance);

    /// Resolves the interface that `face` makes at `distance`, together with a coincident face if there is one. Returns
    /// whether that other face is the one to shade.
    bool arrive(const MaterialTable& materials, float time, float distance, const Face& face,
                const std::optional<Face>& touching);

    /// Continues in a straight line. A ray that ignores the interface enters nothing there. It still leaves the solids
    /// that end there, and one that it was not seen to enter has absorbed nothing.
    void leave(bool crosses);

    /// The same for a shadow ray. It is not refracted, but is absorbed over the refracted ray's length through a slab.
    void pass_straight(const MaterialTable& materials, float time, const Vec3f& direction, bool crosses);
};

}  // namespace smear
