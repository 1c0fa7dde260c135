#include "nodes/shading_point.hpp"

#include "materials/graph/points.hpp"

namespace smear {

Triple ShadingPoint::position() const {
    if (domain_ == GraphDomain::environment) return -incoming();
    if (is_at_rest_) return object_matrix().point(object_position());
    return shifted(SourceKind::position) + triple_of(read(SourceKind::origin));
}

Triple ShadingPoint::normal() const {
    if (!is_on_surface()) return incoming();
    return bumped_ ? *bumped_ : triple_of(read(SourceKind::normal));
}

Triple ShadingPoint::true_normal() const {
    return is_on_surface() ? triple_of(read(SourceKind::true_normal)) : incoming();
}

Value ShadingPoint::side() const { return is_on_surface() ? mul_add(is_ray(RayKind::backfacing), -2, 1) : 1; }

Triple ShadingPoint::generated() const {
    if (domain_ == GraphDomain::medium) return shifted(SourceKind::parametric);
    return is_placed() ? shifted(SourceKind::generated) : position();
}

Triple ShadingPoint::object_position(bool at_rest) const {
    return is_placed() ? shifted((at_rest || is_at_rest_) && is_on_surface() ? SourceKind::rest_position
                                                                             : SourceKind::object_position)
                       : position();
}

Triple ShadingPoint::uv() const {
    if (!is_on_surface()) return {};
    const Triple own = shifted(SourceKind::uv);
    return {own.x, own.y, 0};
}

Triple ShadingPoint::camera_position() const {
    return is_placed() ? camera_position_of_point() : camera_matrix().axes.to_local(position());
}

Triple ShadingPoint::camera_position_of_point() const {
    return camera_matrix().axes.to_local(shifted(SourceKind::position) - triple_of(read(SourceKind::camera_matrix, 3)));
}

ProgramBuilder::Results ShadingPoint::attribute(std::string_view name, bool of_object) const {
    if (!is_placed()) return {};
    const std::uint32_t index = builder_.add_name(name);
    return of_object ? read(SourceKind::object_attribute, index)
                     : builder_.source(SourceKind::attribute, index, shift_);
}

AffineValue ShadingPoint::matrix_of(SourceKind kind) const {
    const auto column = [&](std::uint32_t index) { return triple_of(read(kind, index)); };
    return {{column(0), column(1), column(2)}, column(3) + triple_of(read(SourceKind::origin))};
}

AffineValue ShadingPoint::object_matrix() const {
    return is_placed() ? matrix_of(SourceKind::object_matrix) : AffineValue{};
}

Basis<Value> ShadingPoint::tangent_frame() const {
    const ProgramBuilder::Results along_u = read(SourceKind::tangent);
    const Triple outward = triple_of(read(SourceKind::normal)) * side();
    const Triple tangent = normalize(mul_add(outward, -dot(triple_of(along_u), outward), triple_of(along_u)));
    return {tangent, cross(outward, tangent) * along_u[3], outward};
}

}  // namespace smear
