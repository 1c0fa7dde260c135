#pragma once

#include <vector>

#include "lights/sky_light.hpp"
#include "materials/texture.hpp"
#include "sampling/distribution.hpp"
#include "sampling/warps.hpp"

namespace smear {

/// An environment's map, ready to be sampled by brightness.
class SkyMap {
public:
    explicit SkyMap(std::shared_ptr<const Bitmap> bitmap);

    /// Both fill only the `active` lanes. The map is turned about +Y by `turns`.
    [[nodiscard]] SkyLight toward(const Vec3x8& direction, Float8 turns, Mask8 active) const;
    [[nodiscard]] SkyLight sample(Point8 u, Float8 turns, Mask8 active) const;

private:
    void fill_lane(SkyLight& light, int lane, Vec2f texel, float sine) const;

    std::shared_ptr<const Bitmap> bitmap_;
    std::vector<Distribution> columns_by_row_;
    Distribution rows_;
};

}  // namespace smear
