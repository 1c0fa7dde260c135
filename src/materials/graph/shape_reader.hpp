#pragma once

#include <optional>

#include "materials/graph/points.hpp"
#include "materials/graph/program.hpp"

namespace smear {

/// Reads the transforms and the attributes of the shapes or lights that eight points are on. All lanes must be valid.
class ShapeReader {
public:
    /// The references must outlive this.
    ShapeReader(const GraphScene& scene, const GraphPoints8& points) : scene_(scene), points_(points) {}

    /// From the space of the node to render space.
    [[nodiscard]] const Transform8& transform();
    /// From each point to where it is shifted to.
    [[nodiscard]] Vec3x8 step(const Shift& shift) const;
    /// `GraphPoints8::local`, after a shift.
    [[nodiscard]] Vec3x8 local(const Shift& shift);

    /// For the kinds from `uv` to `attribute`. `name` is that of an attribute.
    [[nodiscard]] Four8 interpolated(const GraphSource& source, std::string_view name);
    [[nodiscard]] Four8 object_attribute(std::string_view name) const;

private:
    /// Fills `corners_`, unless they are those of that source already.
    void read_corners(SourceKind kind, std::uint32_t index, std::string_view name);
    [[nodiscard]] Vec3x8 object_position(const Shift& shift);
    [[nodiscard]] Four8 on_spheres(SourceKind kind, const Vec3x8& local) const;

    const GraphScene& scene_;
    const GraphPoints8& points_;
    std::optional<Transform8> transform_;
    std::optional<std::pair<SourceKind, std::uint32_t>> corners_of_;
    std::array<Four8, 3> corners_;
    Mask8 spheres_{};
    Mask8 deforming_{};
    std::array<Shift, 2> known_shifts_{};
    std::array<Vec3x8, 2> shifted_locals_;
};

}  // namespace smear
