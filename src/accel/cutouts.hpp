#pragma once

#include <cstdint>

namespace smear {

/// How much of the light that meets a point stops there.
enum class Coverage : std::uint8_t { none, some, all };

/// All that the BVH knows of materials: where triangles are cut away. A walk goes on through such a place. It may still
/// end at one, on a sphere or a large triangle.
class Cutouts {
public:
    virtual ~Cutouts() = default;

    /// `u` and `v` are as in a `Hit`. The answer holds at all times, and is `some` where it is not known.
    [[nodiscard]] virtual Coverage at(std::uint32_t instance, std::uint32_t primitive, float u, float v) const = 0;
};

}  // namespace smear
