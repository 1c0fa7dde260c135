#include "nodes/kinds.hpp"

namespace smear {
namespace {

Socket expand_mapping(const NodeCall& call) {
    const Triple vector = call.triple("vector"), location = call.triple("location"), scale = call.triple("scale");
    const AffineValue turn = AffineValue::of_euler(call.triple("rotation"));
    if (call.is("type", "texture")) return as_vector(turn.axes.to_local(vector - location) / scale);
    if (call.is("type", "normal")) return as_vector(normalize(turn.vector(vector / scale)));
    const AffineValue scaled{{turn.axes.tangent * scale.x, turn.axes.bitangent * scale.y, turn.axes.normal * scale.z},
                             location};
    return as_vector(call.is("type", "point") ? scaled.point(vector) : scaled.vector(vector));
}

Socket expand_vector_rotate(const NodeCall& call) {
    const Triple centre = call.triple("center"), arm = call.triple("vector") - centre;
    if (call.is("type", "euler_xyz")) {
        const Basis<Value> axes = AffineValue::of_euler(call.triple("rotation")).axes;
        return as_vector((call.flag("invert") ? axes.to_local(arm) : axes.to_world(arm)) + centre);
    }
    Triple axis;
    if (const int type = call.whole("type"); type > 0) {
        axis[type - 1] = 1;
    } else {
        axis = normalize(call.triple("axis"));
    }
    const Value angle = select(equal(dot(axis, axis), 0), 0, call.number("angle") * (call.flag("invert") ? -1 : 1));
    // Rodrigues' formula.
    return as_vector(mix(axis * dot(axis, arm), arm, cosine(angle)) + cross(axis, arm) * sine(angle) + centre);
}

Socket expand_vector_transform(const NodeCall& call) {
    const auto space = [&](std::string_view key) {
        return call.is(key, "world")    ? AffineValue{}
               : call.is(key, "object") ? call.point.object_matrix()
                                        : call.point.camera_matrix();
    };
    const Triple given = call.triple("vector");
    if (call.is("from", call.is("to", "world") ? "world" : call.is("to", "object") ? "object" : "camera"))
        return as_vector(given);
    const AffineValue from = space("from"), to = space("to").inverse();
    if (call.is("type", "point")) return as_vector(to.point(from.point(given)));
    return as_vector(call.is("type", "normal") ? to.normal(from.normal(given)) : to.vector(from.vector(given)));
}

Socket expand_normal(const NodeCall& call) {
    const Triple direction = normalize(call.triple("direction"));
    return call.wants("dot") ? Socket(dot(direction, normalize(call.triple("normal")))) : as_vector(direction);
}

Socket expand_bump(const NodeCall& call) {
    const Triple normal = call.normal();
    const Value strength = max(call.number("strength"), 0),
                distance = call.number("distance") * (call.flag("invert") ? -1 : 1) * call.point.side();
    const auto height = [&](Shift shift) { return call.graph.number(call.setting("height").input, shift) * distance; };
    const Triple bumped = call.graph.bump(height, normal, call.constant("filter_width"));
    return as_vector(strength.is(1) ? bumped : normalize(mix(normal, bumped, strength)));
}

/// The tangent frame in the object's space, where it is orthonormal however the object is scaled.
Basis<Value> own_tangent_frame(const ShadingPoint& point) {
    const Basis<Value> frame = point.tangent_frame();
    const AffineValue object = point.object_matrix(), inverse = object.inverse();
    const Triple tangent = normalize(inverse.vector(frame.tangent)),
                 normal = normalize(object.axes.to_local(frame.normal)), across = cross(normal, tangent);
    return {tangent, select(dot(across, inverse.vector(frame.bitangent)) < 0, -across, across), normal};
}

Socket expand_normal_map(const NodeCall& call) {
    const ShadingPoint& point = call.point;
    const Value strength = call.number("strength");
    Triple tilt = mul_add(call.triple("color"), 2, Triple::all(-1)), mapped;
    if (call.is("convention", "directx")) tilt.y = -tilt.y;
    if (call.is("space", "tangent")) {
        tilt = {tilt.x * strength, tilt.y * strength, mix(1, tilt.z, saturate(strength))};
        mapped = point.object_matrix().normal(own_tangent_frame(point).to_world(tilt)) * point.side();
    } else {
        if (call.is("space", "blender_object") || call.is("space", "blender_world")) tilt = {tilt.x, -tilt.y, -tilt.z};
        const bool is_own = call.is("space", "object") || call.is("space", "blender_object");
        mapped = mix(point.normal(), (is_own ? point.object_matrix().normal(tilt) : normalize(tilt)) * point.side(),
                     max(strength, 0));
    }
    return as_vector(select(dot(mapped, mapped) > 0, normalize(mapped), point.normal()));
}

Socket expand_displacement(const NodeCall& call) {
    const Value height = call.number("height") - call.number("midlevel");
    const Triple normal = call.normal();
    const AffineValue object = call.is("space", "object") ? call.point.object_matrix() : AffineValue{};
    return as_vector(object.vector(object.inverse().normal(normal)) * (height * call.number("scale")));
}

Socket expand_vector_displacement(const NodeCall& call) {
    const Triple given = call.triple("vector"), level = Triple::all(call.number("midlevel"));
    const Triple offset = (given - level) * call.number("scale");
    if (call.is("space", "world")) return as_vector(offset);
    const AffineValue object = call.point.object_matrix();
    if (call.is("space", "object")) return as_vector(object.vector(offset));
    return as_vector(
        object.vector(own_tangent_frame(call.point).to_world({offset.x, offset.z, offset.y * call.point.side()})));
}

}  // namespace

std::vector<NodeKind> vector_nodes() {
    using namespace keys;
    return {
        {"mapping",
         "Scales, turns and moves a vector. Under `texture` it does the inverse, which places the pattern itself.",
         {vector_in("vector"), vector_in("location"), vector_in("rotation"), vector_in("scale", Vec3d::all(1)),
          choice_key("type", {"point", "texture", "vector", "normal"})},
         {"vector"},
         expand_mapping},
        {"vector_rotate",
         "Turns a vector about `center`.",
         {vector_in("vector"), vector_in("center"), vector_in("axis", {0, 0, 1}), number_in("angle"),
          vector_in("rotation"), choice_key("type", {"axis_angle", "x_axis", "y_axis", "z_axis", "euler_xyz"}),
          flag_key("invert")},
         {"vector"},
         expand_vector_rotate},
        {"vector_transform",
         "Takes a vector from one space to another. In the camera's, x is to the right, y up and z ahead.",
         {vector_in("vector", Vec3d::all(0.5)), choice_key("type", {"vector", "point", "normal"}),
          choice_key("from", {"world", "object", "camera"}), choice_key("to", {"object", "world", "camera"})},
         {"vector"},
         expand_vector_transform},
        {"separate_xyz",
         "The components of a vector.",
         {vector_in("vector")},
         {"x", "y", "z"},
         [](const NodeCall& call) -> Socket { return call.triple("vector")[static_cast<int>(call.output)]; }},
        {"combine_xyz",
         "A vector from its components.",
         {number_in("x"), number_in("y"), number_in("z")},
         {"vector"},
         [](const NodeCall& call) {
             return as_vector({call.number("x"), call.number("y"), call.number("z")});
         }},
        {"normal",
         "A direction of unit length, and its cosine with another.",
         {vector_in("direction", {0, 0, 1}), vector_in("normal", {0, 0, 1})},
         {"normal", "dot"},
         expand_normal},
        {"bump",
         "The normal of a surface whose front is raised by `height` times `distance`. Slopes are taken over "
         "`filter_width` pixels.",
         {number_in("height", 1), number_in("distance", 0.001), number_in("strength", 1), normal_in(),
          constant_key("filter_width", 0.1, {1e-3, 1e3}), flag_key("invert")},
         {"normal"},
         expand_bump},
        {"normal_map",
         "The normal that a colour encodes. Tangent space follows a mesh's UVs, as in MikkTSpace.",
         {{"color", color, {0.5, 0.5, 1}},
          number_in("strength", 1),
          choice_key("space", {"tangent", "object", "world", "blender_object", "blender_world"}),
          choice_key("convention", {"opengl", "directx"})},
         {"normal"},
         expand_normal_map},
        {"displacement",
         "An offset along the normal, for a material's `displacement`.",
         {number_in("height"), number_in("midlevel", 0.5), number_in("scale", 0.01), normal_in(),
          choice_key("space", {"object", "world"})},
         {"displacement"},
         expand_displacement},
        {"vector_displacement",
         "An offset in any direction, for a material's `displacement`. In tangent space, y is along the normal.",
         {vector_in("vector", Vec3d::all(0.8)), number_in("midlevel"), number_in("scale", 0.01),
          choice_key("space", {"tangent", "object", "world"})},
         {"displacement"},
         expand_vector_displacement},
    };
}

}  // namespace smear
