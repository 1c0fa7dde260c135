#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "math/vec.hpp"

namespace smear {

/// A part of a glowing triangle or sphere that is sampled as a lamp of its own. A point of it has the place
/// `corner` + `size` * p, where p lies in the unit triangle or square. A place on a triangle is the weights of its
/// second and third corners, and on a sphere its u and its share of the way up.
struct Patch {
    Vec2f corner;
    /// Negative for a triangle that points the other way.
    float size = 1;

    [[nodiscard]] Vec2f place_of(Vec2f p) const { return {corner.x + size * p.x, corner.y + size * p.y}; }
    /// The quarters are numbered from 0.
    [[nodiscard]] Patch quarter(int number, bool is_triangle) const;
    [[nodiscard]] int quarter_at(Vec2f place, bool is_triangle) const;
};

/// Trees of patches, which are cut in four wherever a texture makes their light uneven.
class PatchTrees {
public:
    /// At four places.
    using Brightness = std::function<std::array<float, 4>(const std::array<Vec2f, 4>&)>;
    /// Gives the number of a new lamp for a patch, from the root mean square of its brightness.
    using AddLamp = std::function<std::uint32_t(const Patch&, float)>;

    struct Effort {
        /// How often a shape may be cut, and how often it is cut to find the places at which its brightness is read.
        int cuts = 0;
        int probing_cuts = 1;
    };

    /// Returns the root of a new tree.
    std::uint32_t add(bool is_triangle, Effort effort, const Brightness& brightness, const AddLamp& add_lamp);

    /// The lamp at a place. A root that is no tree's is a lamp's number.
    [[nodiscard]] std::uint32_t lamp_at(std::uint32_t root, bool is_triangle, Vec2f place) const;

private:
    static constexpr std::uint32_t cut_bit = 1U << 31;
    class Builder;

    std::vector<std::array<std::uint32_t, 4>> cuts_;
};

}  // namespace smear
