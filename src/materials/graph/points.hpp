#pragma once

// What a shader graph can know of the points that it shades, and of the scene around them.

#include <span>

#include "accel/tlas.hpp"
#include "geometry/object_attributes.hpp"
#include "materials/instance_geometry.hpp"

namespace smear {

/// The bits of `GraphPoints8::ray`.
struct RayKind {
    /// The lowest four are the `LobeKind` of the scattering that made the ray.
    static constexpr std::uint32_t diffuse = 1, glossy = 2, transmission = 4, volume = 8;
    static constexpr std::uint32_t camera = 1U << 4, singular = 1U << 5, shadow = 1U << 6;
    /// It meets the inner side of the surface.
    static constexpr std::uint32_t backfacing = 1U << 7;
    /// Where the counts of its path's scatterings, and of the surfaces that it has passed through, start.
    static constexpr unsigned depth_shift = 8, layer_shift = 24;

    /// Light samples stand for rays after one diffuse bounce.
    static constexpr std::uint32_t light_sample = diffuse | 1U << depth_shift;
};

/// Eight points, in render space. Normals are of unit length and face the viewer.
struct GraphPoints8 {
    Vec3x8 position{};
    Vec3x8 normal{};
    Vec3x8 true_normal{};
    Vec3x8 incoming{};
    /// As for `InstanceGeometry::coordinates_at`, or the place on an area light from 0 to 1.
    Vec3x8 local{};
    /// Of a triangle. They are set only for programs that read them, or that shift points.
    std::array<Vec3x8, 2> edges{};
    Vec3x8 tangent{};
    Float8 tangent_sign = 1.0F;
    /// Of the ray's footprint.
    Float8 width = 0.0F;
    Float8 ray_length = 0.0F;
    Float8 random = 0.0F;
    /// A fraction of the shutter.
    Float8 time = 0.0F;
    Uint8 ray = RayKind::light_sample;
    /// As in `PathState8`.
    Uint8 bounces = 0U;
    /// On a shape, the index of its `InstanceGeometry`. On a light, that of the light's TLAS instance.
    Uint8 geometry = 0U;
    Uint8 triangle = 0U;
};

/// What graphs need of a shape beside its `InstanceGeometry`.
struct ShapeSpace {
    /// The TLAS instance that has its transform. That instance's space has its origin at `center` in the space of the
    /// shape's node, and `unit` as its unit.
    std::uint32_t instance = baked_instance;
    Vec3f center;
    float unit = 1;
    /// Its bounds at rest, in the node's space.
    Box3f box;
    const ObjectAttributes* attributes = nullptr;
    std::uint32_t attribute_row = 0;
};

using Four8 = std::array<Float8, 4>;

/// What stands in for a shape where points are on none, as in a medium.
class PointSpace {
public:
    /// From the space of the node to render space.
    [[nodiscard]] virtual Transform8 transform() const = 0;
    [[nodiscard]] virtual Vec3x8 object_position() const = 0;
    [[nodiscard]] virtual Four8 attribute(std::string_view name, bool of_object) const = 0;

protected:
    ~PointSpace() = default;
};

/// An attribute of the object of that number, which has that row of `attributes`. They may be null.
Float4 object_attribute_of(const ObjectAttributes* attributes, std::uint32_t row, std::uint32_t object,
                           std::string_view name);

/// It refers to what its maker owns.
struct GraphScene {
    /// Both are empty where the points are not on shapes.
    std::span<const InstanceGeometry> geometries;
    std::span<const ShapeSpace> spaces;
    /// Without `tlas`, instances have the static transforms of `still`, or else none.
    const StaticTlas* still = nullptr;
    const Tlas* tlas = nullptr;
    /// As in `Frame`. They may be null.
    const PosePath* camera = nullptr;
    const FittedPath* lens = nullptr;
    /// The picture's width over its height, in the units of the film.
    float aspect = 1;
    bool is_orthographic = false;
    Vec3f origin;

    [[nodiscard]] GraphScene without_shapes() const {
        GraphScene rest = *this;
        rest.geometries = {};
        rest.spaces = {};
        return rest;
    }
};

}  // namespace smear
