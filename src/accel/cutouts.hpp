#pragma once

#include <cstdint>

namespace smear {

/// The opacity at a point: fully transparent, partial or fully opaque.
enum class Coverage : std::uint8_t { none, some, all };

/// The alpha test, which is all that the BVH knows of materials. Traversal skips fully transparent hits, except on
/// spheres and `LargeTriangles`, where it may still report one.
class Cutouts {
public:
    virtual ~Cutouts() = default;

    /// `u` and `v` are as in a `Hit`. The answer holds at all times, and is `some` where it is not known.
    [[nodiscard]] virtual Coverage at(std::uint32_t instance, std::uint32_t primitive, float u, float v) const = 0;
};

}  // namespace smear
