#include "materials/graph/points.hpp"
#include "nodes/kinds.hpp"

namespace smear {
namespace {

Triple window_position(const ShadingPoint& point) {
    const ProgramBuilder::Results film = point.read(SourceKind::film);
    const Value is_orthographic = point.read(SourceKind::origin)[3];
    Triple seen = point.camera_position();
    if (point.domain() == GraphDomain::environment) {
        // The rays of an orthographic camera differ only in where they start.
        const Triple start = point.camera_position_of_point();
        const Value starts_there = is_orthographic * point.is_ray(RayKind::camera);
        seen = {select(starts_there, start.x, seen.x), select(starts_there, start.y, seen.y), seen.z};
    }
    const Value per_depth = select(is_orthographic, 1, 1 / seen.z);
    return {mul_add(seen.x * per_depth, film[0], film[2]), mul_add(seen.y * per_depth, film[1], film[3]), 0};
}

Socket expand_coordinates(const NodeCall& call) {
    const ShadingPoint& point = call.point;
    if (call.wants("generated")) return as_vector(point.generated());
    if (call.wants("uv")) return as_vector(point.uv());
    if (call.wants("normal")) return as_vector(point.object_normal());
    if (call.wants("camera")) return as_vector(point.camera_position());
    if (call.wants("window")) return as_vector(window_position(point));
    if (!call.wants("reflection")) return as_vector(point.object_position(call.wants("rest")));
    if (point.domain() == GraphDomain::environment) return as_vector(point.incoming());
    return as_vector(point.normal() * (dot(point.incoming(), point.normal()) * 2) - point.incoming());
}

/// The tangent that circles an axis through the middle of the generated coordinates.
Triple radial_tangent(const ShadingPoint& point, int axis) {
    const Triple arm = point.generated() - Triple::all(0.5F);
    const Triple around = axis == 0   ? Triple{0, -arm.z, arm.y}
                          : axis == 1 ? Triple{-arm.z, 0, arm.x}
                                      : Triple{-arm.y, arm.x, 0};
    return cross(point.normal(), normalize(cross(point.object_matrix().normal(around), point.normal())));
}

Socket expand_geometry(const NodeCall& call) {
    const ShadingPoint& point = call.point;
    if (call.wants("position")) return as_vector(point.position());
    if (call.wants("normal")) return as_vector(point.normal());
    if (call.wants("tangent")) return as_vector(radial_tangent(point, 2));
    if (call.wants("true_normal")) return as_vector(point.true_normal());
    if (call.wants("incoming")) return as_vector(point.incoming());
    if (call.wants("backfacing")) return point.side() < 0;
    if (call.wants("parametric")) {
        const Triple place = point.shifted(SourceKind::parametric);
        return as_vector(point.domain() == GraphDomain::surface ? Triple{1 - place.x - place.y, place.x, 0}
                                                                : point.uv());
    }
    const ProgramBuilder::Results stored = point.attribute(call.node.kind->outputs[call.output], false);
    return mix(call.wants("pointiness") ? 0.5F : 0, stored[0], stored[3]);
}

Socket expand_attribute(const NodeCall& call) {
    const ProgramBuilder::Results value = call.point.attribute(call.setting("name").text, call.is("type", "object"));
    if (call.wants("alpha")) return value[3];
    if (call.wants("factor")) return average_of(triple_of(value));
    return {triple_of(value), call.wants("color") ? SocketType::color : SocketType::vector};
}

Socket expand_object_info(const NodeCall& call) {
    if (call.wants("location")) return as_vector(call.point.object_matrix().translation);
    if (call.wants("index") || call.wants("random"))
        return call.point.attribute(call.node.kind->outputs[call.output], true)[0];
    const ProgramBuilder::Results color = call.point.attribute("color", true);
    return call.wants("alpha") ? Socket(color[3]) : as_color(triple_of(color));
}

/// A length in the object's space, in the scene's.
Value in_scene_units(const ShadingPoint& point, Value own) {
    return length(point.object_matrix().vector(Triple::all(own * std::numbers::inv_sqrt3_v<float>)));
}

Socket expand_hair_info(const NodeCall& call) {
    const ShadingPoint& point = call.point;
    const auto stored = [&](std::string_view name) { return point.attribute("hair_" + std::string(name), false); };
    if (call.wants("is_strand")) return stored("radius")[3];
    if (call.wants("thickness")) return in_scene_units(point, stored("radius")[0] * 2);
    if (!call.wants("tangent_normal")) return stored(call.node.kind->outputs[call.output])[0];
    const Triple along = normalize(triple_of(point.read(SourceKind::edge, 0))), view = point.incoming();
    return as_vector(normalize(mul_add(along, -dot(along, view), view)) * stored("radius")[3]);
}

Socket expand_point_info(const NodeCall& call) {
    const ProgramBuilder::Results stored =
        call.point.attribute("point_" + std::string(call.node.kind->outputs[call.output]), false);
    if (call.wants("position")) return as_vector(call.point.object_matrix().point(triple_of(stored)) * stored[3]);
    return call.wants("radius") ? in_scene_units(call.point, stored[0]) : stored[0];
}

Socket expand_camera_data(const NodeCall& call) {
    const Triple seen = call.point.camera_position();
    if (call.wants("view_vector")) return as_vector(normalize(seen));
    return call.wants("view_z_depth") ? seen.z : length(seen);
}

Socket expand_light_path(const NodeCall& call) {
    const ShadingPoint& point = call.point;
    static constexpr std::array kinds{RayKind::camera,
                                      RayKind::shadow,
                                      RayKind::diffuse,
                                      RayKind::singular,
                                      RayKind::transmission,
                                      RayKind::volume,
                                      RayKind::glossy | RayKind::transmission};
    if (call.output < kinds.size()) return point.is_ray(kinds[call.output]);
    if (call.wants("is_reflection_ray"))
        return point.is_ray(RayKind::diffuse | RayKind::glossy) * (1 - point.is_ray(RayKind::transmission));
    if (call.wants("ray_length")) return point.read(SourceKind::sample)[1];
    if (call.wants("transparent_depth")) return point.read(SourceKind::ray_layer)[0];
    return point.read(SourceKind::ray_depths)[call.output - (call.node.kind->outputs.size() - 4)];
}

Socket expand_light_falloff(const NodeCall& call) {
    const Value strength = call.number("strength");
    if (call.point.domain() == GraphDomain::environment) return strength;
    const Value distance = call.point.read(SourceKind::sample)[1], smooth = call.number("smooth");
    return strength * power(distance, static_cast<int>(call.output)) *
           select(smooth > 0, square(distance) / (smooth + square(distance)), 1);
}

/// Of unpolarised light, at an interface to a medium of the relative index `eta`.
Value fresnel_at(const NodeCall& call, Value eta) {
    eta = select(call.point.side() < 0, 1 / eta, eta);
    const Value c = abs(dot(call.point.incoming(), call.normal())), squared = mul_add(eta, eta, mul_add(c, c, -1));
    const Value g = sqrt(squared);
    const Value across = (g - c) / (g + c), ratio = mul_add(c, g + c, -1) / mul_add(c, g - c, 1);
    return select(squared > 0, square(across) * mul_add(ratio, ratio, 1) * 0.5F, 1);
}

Socket expand_layer_weight(const NodeCall& call) {
    const Value blend = call.number("blend");
    if (call.wants("fresnel")) return fresnel_at(call, 1 / max(1 - blend, 1e-5F));
    const Value bent = clamp(blend, 0, 1 - 1e-5F), facing = abs(dot(call.point.incoming(), call.normal()));
    return 1 - power(facing, select(bent < 0.5F, bent * 2, 0.5F / (1 - bent)));
}

Socket expand_wireframe(const NodeCall& call) {
    const ShadingPoint& point = call.point;
    if (point.domain() != GraphDomain::surface) return Value(0);
    const Triple first = triple_of(point.read(SourceKind::edge, 0)),
                 second = triple_of(point.read(SourceKind::edge, 1)), place = point.shifted(SourceKind::parametric);
    // A barycentric coordinate times the height over its edge is the distance to that edge.
    const Value twice_area = length(cross(first, second));
    const Value nearest = min_of(abs_each(
        Triple{place.x / length(second), place.y / length(first), (1 - place.x - place.y) / length(second - first)}));
    Value reach = call.number("size") * 0.5F;
    if (call.flag("use_pixel_size")) {
        const Value facing = dot(point.incoming(), point.true_normal());
        reach = reach * point.read(SourceKind::sample)[0] * sqrt(mul_add(facing, facing, 1) * 0.5F);
    }
    return (twice_area > 0) * (nearest * twice_area < abs(reach));
}

Socket expand_occlusion(const NodeCall& call) {
    const Triple normal = call.normal() * Value(call.flag("inside") ? -1 : 1);
    const Value distance = call.number("distance");
    const OpModes modes{.kind = call.flag("only_local"), .index = static_cast<std::uint32_t>(call.whole("samples"))};
    const Value open = call.graph.builder.record(Op::occlusion, {normal.x, normal.y, normal.z, distance}, modes)[0];
    return call.wants("ao") ? Socket(open) : as_color(call.triple("color") * open);
}

Socket expand_bevel(const NodeCall& call) {
    const Triple sum = triple_of(call.graph.builder.record(
        Op::bevel, {call.number("radius")}, {.index = static_cast<std::uint32_t>(call.whole("samples"))}));
    const Triple own = call.point.normal(),
                 rounded = select(dot(sum, sum) > 0, normalize(sum) * call.point.side(), own);
    return as_vector(call.setting("normal").is_given ? normalize(call.normal() + rounded - own) : rounded);
}

Socket expand_tangent(const NodeCall& call) {
    if (call.is("direction", "uv_map")) {
        // As in Cycles, an uneven scale turns it as it would a normal.
        const Basis<Value> frame = call.point.tangent_frame();
        const AffineValue object = call.point.object_matrix();
        const Triple turned = object.normal(object.inverse().vector(frame.tangent));
        return as_vector(normalize(mul_add(frame.normal, -dot(turned, frame.normal), turned)));
    }
    return as_vector(radial_tangent(call.point, (call.whole("axis") + 2) % 3));
}

}  // namespace

std::vector<NodeKind> input_nodes() {
    using namespace keys;
    return {
        {"value",
         "A number, to share or to key.",
         {number_in("value")},
         {"value"},
         [](const NodeCall& call) -> Socket { return call.number("value"); }},
        {"rgb",
         "A colour, to share or to key.",
         {color_in("color", 0.5)},
         {"color"},
         [](const NodeCall& call) { return as_color(call.triple("color")); }},
        {"texture_coordinate",
         "Places on a surface. `generated` runs from 0 to 1 over a shape's bounds at rest, unless its mesh has an "
         "attribute of that name. `object` is in the space of the shape's node, and `rest` is the same before any "
         "deformation or displacement, or the attribute of that name. `generated` and `rest` stick to a surface that "
         "deforms. In the environment all three are the "
         "direction.",
         {},
         {"generated", "object", "rest", "uv", "normal", "camera", "window", "reflection"},
         expand_coordinates},
        {"geometry",
         "The point in the scene's space. `pointiness` and `random_per_island` read the mesh's attributes of those "
         "names, which Blender's add-on writes, and are otherwise 0.5 and 0.",
         {},
         {"position", "normal", "tangent", "true_normal", "incoming", "parametric", "backfacing", "pointiness",
          "random_per_island"},
         expand_geometry},
        {"attribute",
         "An attribute of the mesh, or of the object. A mesh's vertex colours are `color`, and its UVs are `uv` and "
         "`second_uv`. One that is missing is zero, and so is its alpha.",
         {{"name", text}, choice_key("type", {"geometry", "object"})},
         {"color", "vector", "factor", "alpha"},
         expand_attribute},
        {"object_info",
         "The object's place, and its attributes `random`, `color` and `index`. Without those, each object and each "
         "copy has a random number of its own, and is white.",
         {},
         {"random", "location", "color", "alpha", "index"},
         expand_object_info},
        {"hair_info",
         "A place on [curves](curves.md), and zero on anything else. `intercept` runs from 0 at the root to 1 at the "
         "tip. `random` is a number for each curve, unless the attribute `hair_random` gives one.",
         {},
         {"intercept", "is_strand", "length", "thickness", "tangent_normal", "random"},
         expand_hair_info},
        {"point_info",
         "The sphere of [points](curves.md#points) that is hit, and zero on anything else. The attribute "
         "`point_random` replaces `random`.",
         {},
         {"position", "radius", "random"},
         expand_point_info},
        {"camera_data",
         "The point as the camera sees it.",
         {},
         {"view_vector", "view_z_depth", "view_distance"},
         expand_camera_data},
        {"scene_time",
         "The time of the ray, in seconds.",
         {},
         {"seconds"},
         [](const NodeCall& call) -> Socket { return call.point.read(SourceKind::sample)[3]; }},
        {"light_path",
         "What kind of ray has met the point, as 0 or 1, and what its path has been through.",
         {},
         {"is_camera_ray", "is_shadow_ray", "is_diffuse_ray", "is_singular_ray", "is_transmission_ray",
          "is_volume_scatter_ray", "is_glossy_ray", "is_reflection_ray", "ray_length", "transparent_depth",
          "diffuse_depth", "glossy_depth", "transmission_depth", "ray_depth"},
         expand_light_path},
        {"light_falloff",
         "A strength that makes light fall off with the square of the distance, with the distance, or not at all.",
         {number_in("strength", 100), number_in("smooth")},
         {"quadratic", "linear", "constant"},
         expand_light_falloff},
        {"fresnel",
         "The share of light that glass of this index would reflect toward the viewer.",
         {number_in("ior", 1.5), normal_in()},
         {"factor"},
         [](const NodeCall& call) -> Socket { return fresnel_at(call, max(call.number("ior"), 1e-5F)); }},
        {"layer_weight",
         "Two weights that rise toward a surface's silhouette.",
         {number_in("blend", 0.5), normal_in()},
         {"fresnel", "facing"},
         expand_layer_weight},
        {"wireframe",
         "It is 1 on lines of that width along the edges of triangles.",
         {number_in("size", 0.01), flag_key("use_pixel_size")},
         {"factor"},
         expand_wireframe},
        {"ambient_occlusion",
         "The share of rays that get as far as `distance`. Light samples and opacity see it as 1.",
         {color_in("color", 1), number_in("distance", 1), normal_in(), whole_key("samples", 16, 1, 128),
          flag_key("inside"), flag_key("only_local")},
         {"color", "ao"},
         expand_occlusion},
        {"bevel",
         "A normal that rounds a shape's edges. Light samples, opacity and blurry reflections see the plain normal.",
         {number_in("radius", 0.05), normal_in(), whole_key("samples", 4, 1, 128)},
         {"normal"},
         expand_bevel},
        {"tangent",
         "A direction along the surface: around an axis of the object, or along u.",
         {choice_key("direction", {"radial", "uv_map"}), choice_key("axis", {"z", "x", "y"})},
         {"tangent"},
         expand_tangent},
    };
}

}  // namespace smear
