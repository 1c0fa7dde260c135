#pragma once

#include <array>

#include "materials/material_table.hpp"

namespace smear {

/// A face of a solid, and whether the ray enters or leaves the solid there.
struct Face {
    std::uint32_t geometry = 0;
    std::uint32_t material = 0;
    bool entering = false;
};

/// The stack of solids that contain a ray, in order of entry, for nested dielectrics (Schmidt and Budge 2002).
class DielectricStack {
public:
    [[nodiscard]] bool empty() const { return count_ == 0; }
    void clear() { count_ = 0; }

    /// Returns the current medium's material: that of highest priority, and the latest among equals. Air is `no_index`.
    [[nodiscard]] std::uint32_t current_material(const MaterialTable& materials) const;

    /// If the ray leaves through `face` a solid that it was not seen to enter, inserts that solid as the outermost.
    /// Returns whether it did.
    bool admit(const Face& face);
    void cross(const Face& face);

private:
    struct Solid {
        std::uint32_t geometry;
        std::uint32_t material;
    };

    /// Returns the index of the solid that this face belongs to, or `count_` if there is none.
    [[nodiscard]] std::uint32_t find(const Face& face) const;

    std::uint32_t count_ = 0;
    /// On overflow the outermost solid is dropped, and `admit` restores it when the ray leaves it.
    std::array<Solid, 7> solids_;
};

}  // namespace smear
