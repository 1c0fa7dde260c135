#include "scenes.hpp"

#include "support/random.hpp"
#include "support/scene_text.hpp"

namespace smear {
namespace {

const std::string floor_node =
    R"({"type": "quad", "material": "m0", "vertices": [[-90, 0, 90], [90, 0, 90], [90, 0, -90], [-90, 0, -90]]})";

std::string whole_scene(const std::string& camera, const std::string& nodes, const std::string& more) {
    return fmt::format(R"({{"camera": {{"vfov": 38, {}}}, {} "graph": [{}],
        "render": {{"max_samples": 64, "max_depth": 6, "filter": "box", "image": {{"width": 320, "height": 180}}}},
        "materials": {{"m0": {{"albedo": [0.6, 0.6, 0.6]}}, "m1": {{"albedo": [0.7, 0.2, 0.1]}}, "m2": {{"albedo": [0.2, 0.5, 0.7]}},
            "m3": {{"type": "metal", "albedo": [0.9, 0.8, 0.5], "roughness": 0.3}}, "glass": {{"type": "dielectric"}},
            "glow": {{"albedo": [0, 0, 0], "emission": [30, 27, 22]}}}}}})",
                       camera, more, nodes);
}

std::string lump_node(std::string_view mesh, int number, const std::string& transform) {
    return fmt::format(R"({{"type": "obj", "file": "{}.obj", "material": "m{}", "transform": {{{}}}}})", mesh,
                       number % 4, transform);
}

std::string still_grid(std::string_view mesh, int side, double spacing) {
    Random random(1);
    std::string nodes;
    for (int i = 0; i < side * side; ++i) {
        const int row = i / side;
        const Vec3d place{(i % side - side / 2.0) * spacing, 0.9, 2 - row * spacing};
        nodes += ", " +
                 lump_node(mesh, random.below(4),
                           fmt::format(R"("translate": {}, "rotate": {})", json_of(place), json_of(random.point(180))));
    }
    return nodes;
}

}  // namespace

std::string outdoor_scene(const std::string& camera, const std::string& nodes, const std::string& more) {
    return whole_scene(
        camera,
        floor_node +
            R"(, {"type": "quad", "material": "glow", "vertices": [[-20, 28, 16], [-12, 28, 16], [-12, 28, 8], [-20, 28, 8]]})" +
            nodes,
        more + R"("environment": {"color": [0.3, 0.35, 0.45]},)");
}

std::string room_scene() {
    std::string nodes =
        R"({"type": "quad", "material": "glow", "vertices": [[-0.4, 2.9, 0.4], [0.4, 2.9, 0.4], [0.4, 2.9, -0.4], [-0.4, 2.9, -0.4]]},
        {"type": "sphere", "material": "glass", "radius": 0.5, "transform": {"translate": [0.2, 0.5, 0.8]}},
        {"type": "sphere", "material": "m2", "radius": 0.4, "transform": {"keyframes": [{"time": 0, "translate": [1.6, 2, 0], "curve": "ease-in"}, {"time": 1, "translate": [1.6, 0.4, 0]}]}}, )" +
        lump_node("fine", 3, R"("translate": [-1.4, 0.8, -0.5], "scale": 0.8)");
    for (const auto& [material, angles] : {std::pair{0, Vec3d{}},
                                           {0, {90, 0, 0}},
                                           {0, {-90, 0, 0}},
                                           {1, {0, 90, 0}},
                                           {2, {0, -90, 0}},
                                           {0, {0, 180, 0}}}) {
        const double distance = angles.x != 0 ? 1.5 : angles.y == 180 ? 6 : 2.5;
        nodes += fmt::format(
            R"(, {{"type": "quad", "material": "m{}", "vertices": [[-7, -7, -{d}], [7, -7, -{d}], [7, 7, -{d}], [-7, 7, -{d}]],
            "transform": {{"translate": [0, 1.5, 0], "rotate": {}}}}})",
            material, json_of(angles), fmt::arg("d", distance));
    }
    return whole_scene(
        R"("look_from": [0, 1.5, 5.5], "look_at": [0, 1.3, 0], "shutter_open": 0.4, "shutter_close": 0.7)", nodes, "");
}

std::string crowd_scene() {
    return outdoor_scene(R"("look_from": [4, 5, 9], "look_at": [0, 0.5, -2])", still_grid("fine", 9, 2.1));
}

std::string herd_scene(int count, double shutter, int sequence) {
    Random random(2);
    std::string nodes;
    for (int ring = 1, made = 0; made < count; ++ring) {
        std::string members;
        for (int i = 0; i < 10 * ring && made < count; ++i, ++made) {
            const double angle = 2 * pi * i / (10 * ring), start = random.between(-0.3, 0.3);
            const Vec3d foot{1.6 * ring * std::cos(angle), 0.4, 1.6 * ring * std::sin(angle)};
            members +=
                (i == 0 ? "" : ", ") +
                lump_node(
                    "coarse", random.below(4),
                    fmt::format(
                        R"("scale": [0.45, 0.4, 0.3], "keyframes": [{{"time": {}, "translate": {}, "curve": "ease-out"}},
                   {{"time": {}, "translate": {}, "rotate": {}, "curve": "ease-in"}}, {{"time": {}, "translate": {}, "rotate": [0, 0, 0]}}])",
                        start, json_of(foot), start + 0.45, json_of(foot + Vec3d{0, random.between(0.5, 1.5), 0}),
                        json_of(random.point(35)), start + 0.9, json_of(foot)));
        }
        nodes += fmt::format(
            R"(, {{"transform": {{"loop": "accumulate", "keyframes": [{{"time": 0}}, {{"time": 1, "rotate": [0, {}, 0]}}]}}, "children": [{}]}})",
            (ring % 2 == 0 ? 170.0 : -170.0) / sqrt(ring), members);
    }
    const std::string camera = R"("look_from": [0, 7, 24], "look_at": [0, 0, 6])";
    if (sequence > 0)
        return outdoor_scene(camera, nodes, fmt::format(R"("animation": {{"end": {}}},)", sequence / 24.0));
    return outdoor_scene(camera + fmt::format(R"(, "shutter_open": 0.4, "shutter_close": {})", 0.4 + shutter), nodes);
}

std::string rotor_scene() {
    std::string nodes;
    for (int hub = 0; hub < 6; ++hub) {
        std::string arms;
        for (int arm = 0; arm < 3; ++arm) {
            const Vec3d place = Quat::about({0, 0, 1}, 2 * pi * arm / 3).rotate({1.2, 0, 0});
            arms += (arm == 0 ? "" : ", ") +
                    lump_node("coarse", hub + arm,
                              fmt::format(R"("translate": {}, "rotate": [0, 0, {}], "scale": [0.9, 0.5, 0.3])",
                                          json_of(place), 120 * arm));
        }
        const int row = hub / 3;
        nodes += fmt::format(
            R"(, {{"transform": {{"translate": [{}, 2.3, {}], "keyframes": [{{"time": 0}}, {{"time": 1, "rotate": [0, 0, {}]}}]}}, "children": [{}]}})",
            4.5 * (hub % 3 - 1), -5 * row, 2250 * (hub + 1), arms);
    }
    return outdoor_scene(
        R"("look_from": [2, 4, 11], "look_at": [0, 2, -1], "shutter_open": 0.5, "shutter_close": 0.54)", nodes);
}

std::string swarm_scene() {
    Random random(4);
    std::string nodes;
    for (int i = 0; i < 3000; ++i) {
        const Vec3d middle = random.point(1) * Vec3d{12, 3.5, 10} + Vec3d{0, 4.5, 0},
                    half_way = random.point(1) * Vec3d{10, 1, 10};
        nodes +=
            ", " +
            lump_node(
                "coarse", random.below(4),
                fmt::format(
                    R"("scale": [0.25, 0.15, 0.12], "keyframes": [{{"time": 0, "translate": {}}}, {{"time": 1, "translate": {}, "rotate": {}}}])",
                    json_of(middle - half_way), json_of(middle + half_way), json_of(random.point(170))));
    }
    return outdoor_scene(
        R"("look_from": [0, 5, 20], "look_at": [0, 3.5, 0], "shutter_open": 0.45, "shutter_close": 0.55)", nodes);
}

std::string lamps_scene(int count) {
    Random random(3);
    std::string nodes = floor_node + still_grid("coarse", 6, 4);
    for (int i = 0; i < count; ++i) {
        const Vec3d place = random.point(1) * Vec3d{15, 1, 15} + Vec3d{0, 3, -7};
        nodes += fmt::format(
            R"(, {{"type": "quad", "material": "glow", "vertices": [[-1, 0, 1], [1, 0, 1], [1, 0, -1], [-1, 0, -1]], "transform": {{"scale": 0.08,
            "keyframes": [{{"time": 0, "translate": {}, "curve": "ease-in-out"}}, {{"time": 1, "translate": {}, "rotate": {}}}]}}}})",
            json_of(place), json_of(place + random.point(1) * Vec3d{3, 1, 3}), json_of(random.point(80)));
    }
    return whole_scene(R"("look_from": [0, 9, 11], "look_at": [0, 0, -3], "shutter_open": 0.4, "shutter_close": 0.5)",
                       nodes, "");
}

}  // namespace smear
