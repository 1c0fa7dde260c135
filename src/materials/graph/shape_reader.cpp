#include "materials/graph/shape_reader.hpp"

#include "math/trigonometry.hpp"
#include "sampling/sampler.hpp"

namespace smear {
namespace {

using CornerValues = std::array<Float4, 3>;

/// One number stands for a grey, and alpha is 1 unless there are four.
Float4 widened_value(const float* value, std::uint32_t width) {
    if (width == 1) return Float4{value[0], value[0], value[0], 1};
    return Float4{value[0], value[1], width > 2 ? value[2] : 0, width > 3 ? value[3] : 1};
}

Float4 as_four(const Vec3f& v, float fourth = 1) { return Float4{v.x, v.y, v.z, fourth}; }

template <class Value>
CornerValues at_each_corner(const Corners& corners, const Value& value) {
    return {value(corners[0]), value(corners[1]), value(corners[2])};
}

CornerValues uv_corners_of(const InstanceGeometry& geometry, std::uint32_t triangle, std::vector<Vec2f> Mesh::*list) {
    const auto [a, b, c] = geometry.uvs_of(triangle, list);
    return {Float4{a.x, a.y, 0, 1}, Float4{b.x, b.y, 0, 1}, Float4{c.x, c.y, 0, 1}};
}

Vec3f share_of_box(const Box3f& box, const Vec3f& point) {
    Vec3f share;
    for (int axis = 0; axis < 3; ++axis)
        share[axis] = box.size()[axis] > 0 ? (point[axis] - box.low[axis]) / box.size()[axis] : 0.5F;
    return share;
}

/// An attribute that every mesh can have, or zeros.
CornerValues built_in_corners(const InstanceGeometry& geometry, std::uint32_t triangle, std::string_view name) {
    const Mesh& mesh = *geometry.mesh;
    if (name == "uv") return uv_corners_of(geometry, triangle, &Mesh::uvs);
    if (name == "second_uv" && !mesh.second_uvs.empty()) return uv_corners_of(geometry, triangle, &Mesh::second_uvs);
    if (name != "color" || mesh.colors.empty()) return {};
    return at_each_corner(mesh.triangles[triangle], [&](std::uint32_t i) {
        return as_four(mesh.colors[i], mesh.alphas.empty() ? 1 : mesh.alphas[i]);
    });
}

CornerValues corners_of(const InstanceGeometry& geometry, const ShapeSpace& space, std::uint32_t triangle,
                        SourceKind kind, std::string_view name) {
    const Mesh& mesh = *geometry.mesh;
    if (kind == SourceKind::uv) return uv_corners_of(geometry, triangle, &Mesh::uvs);
    const auto found = std::ranges::find(mesh.attributes, name, &MeshAttribute::name);
    if (found != mesh.attributes.end()) {
        return at_each_corner((found->corners.empty() ? mesh.triangles : found->corners)[triangle], [&](std::size_t i) {
            return widened_value(&found->values[i * found->width], found->width);
        });
    }
    if (kind == SourceKind::attribute) return built_in_corners(geometry, triangle, name);
    return at_each_corner(mesh.triangles[triangle], [&, origin = mesh.origin.as<float>()](std::uint32_t i) {
        const Vec3f rest = mesh.positions[i] + origin;
        return as_four(kind == SourceKind::generated ? share_of_box(space.box, rest) : rest);
    });
}

/// What `hair_info` and `point_info` read, at the two ends of a primitive, or zeros.
std::array<Float4, 2> built_in_ends(const CurveBvh& tree, const ShapeSpace& space, std::uint32_t primitive, float time,
                                    std::string_view name) {
    const Curves& curves = tree.curves();
    const auto grey = [](float start, float end) {
        return std::array{as_four(Vec3f::all(start)), as_four(Vec3f::all(end))};
    };
    const std::string_view prefix = curves.form == CurveForm::points ? "point_" : "hair_";
    if (!name.starts_with(prefix)) return {};
    name.remove_prefix(prefix.size());
    if (name == "random") {
        const float random = static_cast<float>(mix_bits(curves.curve_of(primitive) + 1) >> 8) * 0x1p-24F;
        return grey(random, random);
    }
    const std::uint32_t last = primitive + curves.stride();
    if (name == "radius") return grey(tree.posed_at(time).point(primitive)[3], tree.posed_at(time).point(last)[3]);
    if (name == "position") {
        const Float4 center = as_four(position_of(tree.posed_at(time).point(primitive)) + space.center);
        return {center, center};
    }
    if (curves.form == CurveForm::points || (name != "length" && name != "intercept")) return {};
    const std::span lengths = curves.lengths();
    const float whole = lengths[curves.starts[curves.curve_of(primitive) + 1] - 1],
                per_whole = whole > 0 ? 1 / whole : 0;
    return name == "length" ? grey(whole, whole) : grey(lengths[primitive] * per_whole, lengths[last] * per_whole);
}

/// A value does not change across a curve, so the third corner is the first.
CornerValues corners_on_curves(const CurveBvh& tree, const ShapeSpace& space, std::uint32_t primitive, float time,
                               SourceKind kind, std::string_view name) {
    const Curves& curves = tree.curves();
    std::array<Float4, 2> ends{};
    if (const CurveAttribute* own = curves.find(kind == SourceKind::uv ? "uv" : name)) {
        std::ranges::transform(curves.values_on(*own, primitive), ends.begin(),
                               [&](const float* value) { return widened_value(value, own->width); });
    } else if (kind == SourceKind::attribute) {
        ends = built_in_ends(tree, space, primitive, time, name);
    } else if (kind != SourceKind::uv) {
        for (std::uint32_t k = 0; k < ends.size(); ++k) {
            const Vec3f rest = position_of(curves.rest->points[primitive + k * curves.stride()]) + space.center;
            ends[k] = as_four(kind == SourceKind::generated ? share_of_box(space.box, rest) : rest);
        }
    }
    return {ends[0], ends[1], ends[0]};
}

SMEAR_INLINE Four8 columns_of(const Float4* rows, std::uint32_t stride) {
    return gather_fours(reinterpret_cast<const float*>(rows), lane_numbers() * (4 * stride));
}

SMEAR_INLINE Four8 four_of(const Vec3x8& v) { return {v.x, v.y, v.z, 1.0F}; }

}  // namespace

Float4 object_attribute_of(const ObjectAttributes* attributes, std::uint32_t row, std::uint32_t object,
                           std::string_view name) {
    if (attributes != nullptr) {
        const auto found = std::ranges::find(*attributes, name, &ObjectAttribute::name);
        if (found != attributes->end()) return widened_value(found->of_copy(row), found->width);
    }
    if (name != "random") return name == "color" ? Float4{1, 1, 1, 1} : Float4{};
    return as_four(Vec3f::all(static_cast<float>(mix_bits(object + 1) >> 8) * 0x1p-24F));
}

const Transform8& ShapeReader::transform() {
    if (transform_) return *transform_;
    Uint8 instances = points_.geometry;
    Vec3x8 center{};
    Float8 unit = 1.0F;
    for (int lane = 0; !scene_.spaces.empty() && lane < lane_count; ++lane) {
        const ShapeSpace& space = scene_.spaces[points_.geometry[lane]];
        instances.set(lane, space.instance);
        set_lane(center, lane, space.center);
        unit.set(lane, space.unit);
    }
    Transform8 placed{{{1.0F, 0.0F, 0.0F}, {0.0F, 1.0F, 0.0F}, {0.0F, 0.0F, 1.0F}}, {}, Vec3x8::all(1.0F)};
    if (scene_.tlas != nullptr) {
        placed = scene_.tlas->transforms(instances, points_.time);
    } else if (scene_.still != nullptr) {
        placed = transforms_of(gather_wide_columns([&](int lane) {
            const Instance& instance = scene_.still->instances[instances[lane]];
            return &(instance.mover == no_index ? instance : scene_.still->instances[baked_instance]).placement;
        }));
    }
    placed.scale = placed.scale / unit;
    placed.translation = placed.world_point(-center);
    return transform_.emplace(placed);
}

Vec3x8 ShapeReader::step(const Shift& shift) const {
    if (shift.axis == 0) return {};
    const Basis8 basis = basis_around(points_.true_normal);
    return (shift.axis == 1 ? basis.tangent : basis.bitangent) * (points_.width * shift.footprints);
}

Vec3x8 ShapeReader::local(const Shift& shift) {
    if (shift.axis == 0 || scene_.spaces.empty()) return points_.local;
    Vec3x8& shifted = shifted_locals_[shift.axis - 1];
    if (std::exchange(known_shifts_[shift.axis - 1], shift) == shift) return shifted;
    const Vec3x8 offset = step(shift), &normal = points_.true_normal;
    const auto& [first, second] = points_.edges;
    const Vec3x8 across_first = cross(normal, first), across_second = cross(second, normal);
    const Float8 per_area = 1.0F / dot(first, across_second);
    const Mask8 is_triangle = is_finite(per_area);
    shifted = points_.local + select(is_triangle,
                                     Vec3x8{dot(offset, across_second), dot(offset, across_first), 0.0F} * per_area,
                                     Vec3x8::all(0.0F));
    if (!any(~is_triangle)) return shifted;
    const Float8 unit = lane_by_lane<Float8>([&](int lane) { return scene_.spaces[points_.geometry[lane]].unit; });
    return shifted = select(is_triangle, shifted, points_.local + transform().inverse().object_vector(offset) / unit);
}

void ShapeReader::read_corners(SourceKind kind, std::uint32_t index, std::string_view name) {
    if (std::exchange(corners_of_, std::pair(kind, index)) == std::pair(kind, index)) return;
    std::array<CornerValues, lane_count> rows;
    const auto read = [&](int lane) {
        const InstanceGeometry& geometry = scene_.geometries[points_.geometry[lane]];
        const ShapeSpace& space = scene_.spaces[points_.geometry[lane]];
        const std::uint32_t primitive = points_.triangle[lane];
        const CurveBvh* curves =
            !geometry.is_mesh() && scene_.tlas != nullptr ? scene_.tlas->curves(points_.geometry[lane]) : nullptr;
        rows[lane] = geometry.is_mesh()  ? corners_of(geometry, space, primitive, kind, name)
                     : curves != nullptr ? corners_on_curves(*curves, space, primitive, points_.time[lane], kind, name)
                                         : CornerValues{};
        return geometry.flags;
    };
    // All of a pixel's samples often meet one triangle.
    const bool is_one =
        scene_.geometries[points_.geometry[0]].is_mesh() &&
        !any(~equal(points_.geometry, points_.geometry[0]) | ~equal(points_.triangle, points_.triangle[0]));
    const Uint8 flags = is_one ? Uint8(read(0)) : lane_by_lane<Uint8>(read);
    for (std::size_t k = 0; k < corners_.size(); ++k) {
        const Float4& first = rows[0][k];
        corners_[k] = is_one ? Four8{first[0], first[1], first[2], first[3]} : columns_of(&first, 3);
    }
    spheres_ = has_bits(flags, InstanceGeometry::is_sphere);
    deforming_ = has_bits(flags, InstanceGeometry::deforms) | InstanceGeometry::are_curves(flags);
}

Four8 ShapeReader::on_spheres(SourceKind kind, const Vec3x8& local) const {
    if (kind == SourceKind::generated) return four_of(mul_add(local, 0.5F, Vec3x8::all(0.5F)));
    if (kind == SourceKind::uv) {
        const Float8 ring = sqrt(square(local.x) + square(local.z));
        return {mul_add(arc_tangent(-local.z, local.x), 1 / (2 * pi_f), 0.5F), arc_tangent(ring, -local.y) * (1 / pi_f),
                0.0F, 1.0F};
    }
    if (kind != SourceKind::rest_position) return {0.0F, 0.0F, 0.0F, 0.0F};
    std::array<Float4, lane_count> rows;
    for (int lane = 0; lane < lane_count; ++lane) {
        const ShapeSpace& space = scene_.spaces[points_.geometry[lane]];
        rows[lane] = as_four(space.center, space.unit);
    }
    const auto [x, y, z, radius] = columns_of(rows.data(), 1);
    return four_of(mul_add(local, radius, Vec3x8{x, y, z}));
}

Vec3x8 ShapeReader::object_position(const Shift& shift) {
    return transform().inverse().object_point(points_.position + step(shift));
}

Four8 ShapeReader::interpolated(const GraphSource& source, std::string_view name) {
    if (scene_.spaces.empty()) {
        if (source.kind == SourceKind::attribute) return {0.0F, 0.0F, 0.0F, 0.0F};
        return four_of(source.kind == SourceKind::uv ? points_.local : object_position(source.shift));
    }
    const SourceKind kind = source.kind == SourceKind::object_position ? SourceKind::rest_position : source.kind;
    read_corners(source.kind, source.index,
                 kind == SourceKind::generated              ? "generated"
                 : source.kind == SourceKind::rest_position ? "rest"
                                                            : name);
    const Vec3x8 place = local(source.shift);
    const auto& [a, b, c] = corners_;
    Four8 values;
    for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = mul_add(b[i] - a[i], place.x, mul_add(c[i] - a[i], place.y, a[i]));
    const auto replace = [&](Mask8 lanes, const Four8& others) {
        for (std::size_t i = 0; i < values.size(); ++i) values[i] = select(lanes, others[i], values[i]);
    };
    if (any(spheres_)) replace(spheres_, on_spheres(kind, place));
    if (source.kind == SourceKind::object_position && any(deforming_))
        replace(deforming_, four_of(object_position(source.shift)));
    return values;
}

Four8 ShapeReader::object_attribute(std::string_view name) const {
    if (scene_.spaces.empty()) return {0.0F, 0.0F, 0.0F, 0.0F};
    const auto value_of = [&](std::uint32_t geometry) {
        const ShapeSpace& space = scene_.spaces[geometry];
        return object_attribute_of(space.attributes, space.attribute_row, scene_.geometries[geometry].object, name);
    };
    std::array<Float4, lane_count> rows;
    for (int lane = 0; lane < lane_count; ++lane) {
        const std::uint32_t geometry = points_.geometry[lane];
        rows[lane] = lane > 0 && geometry == points_.geometry[lane - 1] ? rows[lane - 1] : value_of(geometry);
    }
    return columns_of(rows.data(), 1);
}

}  // namespace smear
