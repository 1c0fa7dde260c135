#pragma once

#include "lights/lamps.hpp"
#include "lights/sky.hpp"

namespace smear {

/// Eight points that take light.
struct Receiver8 {
    Vec3x8 point;
    /// The side that takes light, or zero if both do.
    Vec3x8 normal;
    /// A fraction of the shutter.
    Float8 time;
};

/// Light that would reach eight points, if nothing is in the way.
struct LightSample {
    /// Of unit length.
    Vec3x8 direction;
    /// Where a shadow ray should end: just short of the emitter, or far beyond the scene.
    Vec3x8 target;
    Rgb8 radiance;
    /// For each unit of solid angle, with the choice of light; 0 for no sample.
    Float8 pdf;
};

/// A frame's lamps, sky map and sun as one source of light: the choice among them, and its density.
class Lights {
public:
    /// All of these must outlive the lights.
    Lights(const Lamps& lamps, const Sky& sky, const World& world, std::span<const Body> bodies,
           const MaterialTable& materials);

    /// Whether `sample` can find anything.
    [[nodiscard]] bool any_sampled() const { return share_ > 0; }

    [[nodiscard]] LightSample sample(const Receiver8& at, Float8 choice, Point8 u, Mask8 active) const;

    /// The light of the dome and of the sun along rays that met nothing, with the densities that `sample` has for it.
    [[nodiscard]] SkyLight from_dome(const Receiver8& at, const Vec3x8& direction, Mask8 active) const;
    [[nodiscard]] SkyLight from_sun(const Receiver8& at, const Vec3x8& direction) const;

    /// The density with which `sample` finds the point of a glowing triangle or sphere that rays met.
    [[nodiscard]] Float8 lamp_pdf(const Receiver8& at, const Vec3x8& direction, Float8 distance, Uint8 body,
                                  Uint8 triangle, Mask8 active) const;

private:
    [[nodiscard]] const LightTree& tree() const { return lamps_.still_tree ? *lamps_.still_tree : own_tree_; }
    [[nodiscard]] Emitter8 emitters(Uint8 numbers) const;
    /// Nothing if all are in world space.
    [[nodiscard]] std::optional<Transform8> poses(const Emitter8& emitters, Float8 time) const;
    [[nodiscard]] LightSample sample_lamps(const Receiver8& at, Float8 choice, Point8 u, Mask8 active) const;

    const Lamps& lamps_;
    const Sky& sky_;
    const World& world_;
    std::span<const Body> bodies_;
    const MaterialTable& materials_;
    LightTree own_tree_;
    /// Of the samples that each of the three kinds gets, if the scene has it.
    float share_ = 0;
    /// Farther than anything in the scene is from anything else.
    float beyond_ = 0;
};

}  // namespace smear
