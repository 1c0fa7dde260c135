#pragma once

#include <array>

#include "materials/material_table.hpp"

namespace smear {

/// A face of a solid, as a ray meets it.
struct Face {
    std::uint32_t geometry = 0;
    std::uint32_t material = 0;
    bool entering = false;
};

/// The solids that a ray is within, in the order that it entered them (Schmidt and Budge 2002).
class DielectricStack {
public:
    [[nodiscard]] bool empty() const { return count_ == 0; }
    void clear() { count_ = 0; }

    /// The material that fills the space: that of the highest priority, and of those the last. `no_index` for air.
    [[nodiscard]] std::uint32_t filler(const MaterialTable& materials) const;

    /// A ray that is about to leave a solid was within it, even if it was not seen to enter.
    void admit(const Face& face);
    void cross(const Face& face);

private:
    struct Solid {
        std::uint32_t geometry;
        std::uint32_t material;
    };

    /// Where the solid that this face belongs to is, or `count_`.
    [[nodiscard]] std::uint32_t find(const Face& face) const;

    std::uint32_t count_ = 0;
    /// Beyond these, the outermost is forgotten until the ray leaves it.
    std::array<Solid, 7> solids_;
};

}  // namespace smear
