#pragma once

#include "animation/varying_row.hpp"
#include "lights/light_sampler.hpp"

namespace smear {

/// Eight points on emitters, each as seen from a reference point.
struct LampSample8 {
    Vec3x8 position;
    Vec3x8 normal;
    /// Toward `position`, and of unit length.
    Vec3x8 direction;
    Rgb8 radiance;
    /// With respect to solid angle. For a delta light it is the squared distance, and `radiance` is the intensity.
    Float8 pdf;
    /// How far `position` is from the origin of the space that it was rounded in.
    Float8 size;
    Mask8 is_point;
};

/// The plain point lights, suns and area lights that stay the same throughout a shutter. They are posed once, which
/// makes them quicker to sample.
class StillLights {
public:
    StillLights() = default;
    /// `rows` are those of `lamps.lights`.
    StillLights(const EmitterTable& lamps, std::span<const VaryingRow<LightRow>> rows, const Tlas& tlas);

    /// The first of `EmitterTable::emitters`, with the still area lights in world space.
    [[nodiscard]] std::span<const Emitter> emitters() const { return emitters_; }

    /// Samples the cones that still spheres fill, and returns the lanes that it has done. It leaves out other emitters,
    /// and reference points within a sphere.
    [[nodiscard]] Mask8 sample_spheres(Uint8 emitters, const Vec3x8& from, Point8 u, LampSample8& lamp) const;

private:
    /// One SIMD row.
    struct Sphere {
        Vec3f center;
        /// 0 for a delta light, and negative if the emitter is no still sphere.
        float radius = -1;
        Rgb radiance;
        /// 1 if it is a disc that faces the reference point, and else 0.
        float flatness = 0;
    };

    std::vector<Emitter> emitters_;
    /// By emitter, with one more that stands for all the later ones. It is empty if there is no still sphere.
    std::vector<Sphere> spheres_;
};

}  // namespace smear
