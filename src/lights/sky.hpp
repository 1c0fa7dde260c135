#pragma once

#include <vector>

#include "lights/environment.hpp"
#include "sampling/distribution.hpp"
#include "sampling/warps.hpp"

namespace smear {

/// Light from one direction, and the density for each unit of solid angle with which that direction is sampled.
struct SkyLight {
    Vec3x8 direction;
    Rgb8 radiance;
    Float8 pdf;
};

/// An environment's map, ready to be sampled by brightness.
class SkyMap {
public:
    /// `environment` has a map.
    explicit SkyMap(const Environment& environment);

    /// Both fill only the `active` lanes.
    [[nodiscard]] SkyLight toward(const Vec3x8& direction, Mask8 active) const;
    [[nodiscard]] SkyLight sample(Point8 u, Mask8 active) const;

private:
    void fill_lane(SkyLight& light, int lane, Vec2f texel, float sine) const;

    std::shared_ptr<const Bitmap> bitmap_;
    Rgb factor_;
    /// In turns.
    float rotation_;
    std::vector<Distribution> columns_by_row_;
    Distribution rows_;
};

/// The sun as a uniform disc.
class SunDisc {
public:
    explicit SunDisc(const Sun& sun);

    [[nodiscard]] SkyLight toward(const Vec3x8& direction) const;
    [[nodiscard]] SkyLight sample(Point8 u) const;

private:
    Vec3f direction_;
    Rgb radiance_;
    /// One less the cosine of its radius.
    float height_;
};

/// What a ray sees of the box from `origin`, where it leaves it. Transparent if it misses, or the face is missing.
Texel skybox_texel(const Skybox& skybox, const Vec3d& origin, const Vec3d& direction);

}  // namespace smear
