#pragma once

#include <optional>

#include "integrator/dielectric_stack.hpp"

namespace smear {

/// One ray's way through solids, and the boundary that it has got to.
struct NestedDielectrics {
    DielectricStack inside;
    /// Of light, by what the ray has gone through.
    Rgb kept = Rgb::all(1);
    /// How far along the ray that is reckoned.
    float reached = 0;
    /// Faces nearer than this were crossed together with an earlier one.
    float merged_until = 0;
    /// The length of the ray's way for each unit of distance.
    float stretch = 1;

    DielectricStack beyond;
    /// On the ray's side of the boundary. Zero if the ray is not at one.
    Vec3f normal;
    /// The index of whatever meets the face's own material there.
    float other_ior = 1;
    /// Rays that leave must start this far off, to be clear of all the boundary's faces.
    float clearance = 0;
    /// The same fills the space on both sides, so there is no surface.
    bool is_seamless = false;

    /// What a ray in that direction from the last boundary is within.
    [[nodiscard]] const DielectricStack& toward(const Vec3f& direction) const {
        return dot(direction, normal) < 0 ? beyond : inside;
    }

    void start(const DielectricStack& within, float length) {
        inside = within;
        kept = Rgb::all(1);
        reached = merged_until = 0;
        stretch = length;
        normal = {};
    }

    /// Goes on to `distance` within what fills the space now.
    void advance(const MaterialTable& materials, float time, float distance);

    /// Works out the boundary that `face` makes at `distance`, with a face that touches it if there is one.
    /// Returns whether that other face is the one to shade.
    bool arrive(const MaterialTable& materials, float time, float distance, const Face& face,
                const std::optional<Face>& touching);

    /// Goes straight on, through the boundary or as if it were not there.
    void leave(bool crosses) {
        if (crosses) inside = beyond;
        normal = {};
    }

    /// The same for a shadow ray, which is not bent, but whose way through a pane is as long as if it were.
    void pass_straight(const MaterialTable& materials, float time, const Vec3f& direction, bool crosses);
};

}  // namespace smear
