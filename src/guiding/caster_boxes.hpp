#pragma once

#include "guiding/point_tree.hpp"

namespace smear {

/// Boxes that do not overlap, around the surfaces that photons are aimed at. Light that first meets a sharp surface
/// within one is left to photons, and all other light to paths, so the boxes need not hold everything.
class CasterBoxes {
public:
    /// There must be some points, and their normals are zero.
    explicit CasterBoxes(const std::vector<OrientedPoint>& points);

    [[nodiscard]] std::size_t size() const { return rows_.size(); }
    [[nodiscard]] const Box3f& operator[](std::size_t i) const { return rows_[i].box; }
    [[nodiscard]] Mask8 contain(const Vec3x8& point, Mask8 active) const;

private:
    struct alignas(row_bytes) Row {
        Box3f box;
    };

    PointTree tree_;
    std::vector<Row> rows_;
};

SMEAR_INLINE Mask8 is_within(const Vec3x8& low, const Vec3x8& high, const Vec3x8& point) {
    return (min_of(point - low) >= 0.0F) & (min_of(high - point) > 0.0F);
}

inline Mask8 CasterBoxes::contain(const Vec3x8& point, Mask8 active) const {
    const Uint8 cell = tree_.cell_of(point, {}, active);
    const auto c = gather_columns([&](int lane) { return &rows_[cell[lane]]; });
    return active & is_within({c[0], c[1], c[2]}, {c[3], c[4], c[5]}, point);
}

}  // namespace smear
