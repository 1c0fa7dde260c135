#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "math/vec.hpp"

namespace smear {

/// A part of an emissive triangle or sphere that is sampled as a separate emitter. Its points have the coordinates
/// `corner` + `size` * p, for p in the unit triangle or square. On a triangle these are the barycentric coordinates of
/// the second and third vertices. On a sphere they are u and (y + 1) / 2.
struct Patch {
    Vec2f corner;
    /// Negative for a triangle that points the other way.
    float size = 1;

    [[nodiscard]] Vec2f place_of(Vec2f p) const { return {corner.x + size * p.x, corner.y + size * p.y}; }
    /// The quarters are numbered from 0.
    [[nodiscard]] Patch quarter(int number, bool is_triangle) const;
    [[nodiscard]] int quarter_at(Vec2f place, bool is_triangle) const;
};

/// Quadtrees of patches, subdivided wherever a texture makes the emission vary.
class PatchTrees {
public:
    /// Evaluates the brightness at four points, given in patch coordinates.
    using Brightness = std::function<std::array<float, 4>(const std::array<Vec2f, 4>&)>;
    /// Adds an emitter for a patch with that RMS brightness, and returns its index.
    using AddLamp = std::function<std::uint32_t(const Patch&, float)>;

    struct Effort {
        /// The maximum subdivision depth, and the depth of the subdivision on which brightness is sampled.
        int cuts = 0;
        int probing_cuts = 1;
    };

    /// Returns the root of a new tree.
    std::uint32_t add(bool is_triangle, Effort effort, const Brightness& brightness, const AddLamp& add_lamp);

    /// The emitter at those patch coordinates. A root without `cut_bit` is itself an emitter index.
    [[nodiscard]] std::uint32_t lamp_at(std::uint32_t root, bool is_triangle, Vec2f place) const;

private:
    static constexpr std::uint32_t cut_bit = 1U << 31;
    class Builder;

    std::vector<std::array<std::uint32_t, 4>> cuts_;
};

}  // namespace smear
