#pragma once

#include <cstdint>
#include <memory>
#include <span>

namespace smear {

/// The arrays of a mesh, each row by row.
struct MeshArrays {
    /// x, y and z for each point. With `times`, all the points are given for each time in turn.
    std::span<const double> points;
    /// For each triangle, the numbers of three points, counted from 0 and counter-clockwise as seen from outside.
    std::span<const std::int64_t> faces;
    /// Empty, or u and v for each point.
    std::span<const double> uvs;
    /// Empty, or ascending seconds. Points move in straight lines between them, and hold before and after.
    std::span<const double> times;
    /// Shade it as a curved surface.
    bool smooth = false;
};

/// A checked copy of those arrays, which any number of scenes can share.
class ArrayMesh {
public:
    /// Throws `InputError`.
    explicit ArrayMesh(const MeshArrays& arrays);

    /// Only the library knows what this is.
    struct Shape;
    [[nodiscard]] const Shape& shape() const { return *shape_; }

private:
    std::shared_ptr<const Shape> shape_;
};

}  // namespace smear
