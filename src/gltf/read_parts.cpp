#include "gltf/read_parts.hpp"

#include <fmt/core.h>

#include "gltf/document.hpp"

namespace smear::gltf {
namespace {

constexpr std::size_t most_joints = 65535;

GltfSkin read_skin(Document& document, Accessors& accessors, const tinygltf::Skin& parsed, const JsonCursor& json) {
    const std::size_t count = parsed.joints.size();
    if (count > most_joints)
        json.at("joints").fail(fmt::format("{} joints are beyond the limit of 65,535 in a skin", count));
    GltfSkin skin{{parsed.joints.begin(), parsed.joints.end()}, std::vector<Affine>(count)};
    const std::optional<JsonCursor> use = json.find("inverseBindMatrices");
    if (!use) return skin;
    const Elements matrices = accessors.elements(*use, {16});
    if (matrices.count() < count)
        use->fail(fmt::format("its accessor has {} matrices, but the skin has {} joints", matrices.count(), count));
    for (std::size_t i = 0; i < count; ++i) {
        // Exporters write these for joints that are scaled to nothing.
        if (!matrices.is_finite(i)) {
            document.warn_once(*use, "inverse bind matrices that are not finite are taken to be the identity");
            continue;
        }
        std::array<double, 16> numbers{};
        std::copy_n(matrices[i], numbers.size(), numbers.begin());
        skin.joint_from_mesh[i] = affine_of(document, numbers.data(), *use);
    }
    return skin;
}

GltfCamera read_camera(const tinygltf::Camera& parsed, const JsonCursor& json) {
    const bool is_perspective = parsed.type == "perspective";
    const JsonCursor lens = json.at(is_perspective ? "perspective" : "orthographic");
    const double znear = max(lens.number("znear", 0), 0.0);
    if (is_perspective) {
        return {.yfov = lens.at("yfov").number({0, pi, true, true}),
                .aspect_ratio = lens.number("aspectRatio", 0, NumberRange::not_negative()),
                .znear = znear};
    }
    const double ymag = abs(parsed.orthographic.ymag);
    if (ymag < 1 / max_magnitude) lens.at("ymag").fail("must not be 0");
    return {.ymag = ymag, .aspect_ratio = abs(parsed.orthographic.xmag) / ymag, .znear = znear};
}

GltfLight read_light(Document& document, const JsonCursor& json) {
    using Type = GltfLight::Type;
    GltfLight light;
    light.type = json.at("type").choice<Type>(
        {{"directional", Type::directional}, {"point", Type::point}, {"spot", Type::spot}});
    light.color = json.vec3("color", light.color, NumberRange::not_negative());
    light.intensity = json.number("intensity", light.intensity, NumberRange::not_negative());
    if (json.has("range"))
        document.warn_once(json.at("range"), "the range of lights is left out: they fade with distance alone");
    if (const std::optional<JsonCursor> spot = json.find("spot"); spot && light.type == Type::spot) {
        // A right angle that was written as a float is a little more than one.
        light.outer_angle = min(spot->number("outerConeAngle", light.outer_angle, {0, pi_f / 2, true}), pi / 2);
        light.inner_angle = min(spot->number("innerConeAngle", 0, {0, pi_f / 2}), light.outer_angle);
    }
    return light;
}

}  // namespace

Affine affine_of(Document& document, const double* numbers, const JsonCursor& where) {
    // What the inversion of a matrix in floats may leave in its last row.
    constexpr double slack = 1e-3;
    const auto column = [&](int i) { return Vec3d{numbers[4 * i], numbers[4 * i + 1], numbers[4 * i + 2]}; };
    if (abs(numbers[3]) + abs(numbers[7]) + abs(numbers[11]) + abs(numbers[15] - 1) > slack)
        document.warn_once(where, "the last row of a matrix is taken to be 0, 0, 0, 1");
    return {{column(0), column(1), column(2)}, column(3)};
}

std::vector<GltfSkin> read_skins(Document& document, Accessors& accessors) {
    std::vector<GltfSkin> skins;
    for (const JsonCursor& json : document.list("skins"))
        skins.push_back(read_skin(document, accessors, document.parsed().skins[skins.size()], json));
    return skins;
}

std::vector<GltfCamera> read_cameras(Document& document) {
    std::vector<GltfCamera> cameras;
    for (const JsonCursor& json : document.list("cameras"))
        cameras.push_back(read_camera(document.parsed().cameras[cameras.size()], json));
    return cameras;
}

std::vector<GltfLight> read_lights(Document& document) {
    std::vector<GltfLight> lights;
    if (const std::optional<JsonCursor> extension = extension_of(document.root(), "KHR_lights_punctual")) {
        for (const JsonCursor& json : items_of(*extension, "lights")) lights.push_back(read_light(document, json));
    }
    return lights;
}

}  // namespace smear::gltf
