#pragma once

#include "integrator/vertex.hpp"

namespace smear {

/// Smooth glass and varnish reflect about one sample in 25, too few to find the glint of a small light. Where the
/// mirror direction points at one, these random numbers for the BSDF sample take that reflection more often.
struct GlintSteering8 {
    Point8 u;
    Float8 side;
    /// The lanes whose numbers were warped, and those of them that now reflect.
    Mask8 steered{};
    Mask8 reflects{};
    /// One over the density of the new numbers.
    Float8 correction = 1.0F;
};

/// For the first vertices of paths. It changes no pixel's mean.
GlintSteering8 steer_toward_glints(const Lights& lights, const Vertex8& vertex, Point8 u, Float8 side, Mask8 active);

}  // namespace smear
