#pragma once

#include "support/random.hpp"
#include "support/scene_text.hpp"

namespace smear {

inline std::string random_pose_fields(Random& random) {
    const Vec3d scale = random.below(4) == 0 ? random.point(1.5) : Vec3d::all(random.between(0.5, 1.5));
    return fmt::format(R"("translate": {}, "rotate": {}, "scale": {})", json_of(random.point(2)),
                       json_of(random.point(random.below(2) == 0 ? 80 : 500)), json_of(scale));
}

/// A transform of any kind of motion, mostly within the first two seconds. Chases are of a node named "target".
inline std::string random_transform(Random& random, bool may_chase) {
    const std::array curves{R"("linear")",         R"("ease")",
                            R"("ease-in")",        R"("ease-out")",
                            R"("ease-in-out")",    R"("smoothstep")",
                            R"("ease-out-cubic")", R"("ease-out-back")",
                            R"("hold")",           R"({"bezier": [1, -0.8, 0, 1.9]})",
                            R"("spline")"};
    std::string keys;
    for (int i = 0, count = 2 + random.below(3); i < count; ++i) {
        const double time = i * 0.5 + (i > 1 && random.below(6) == 0 ? -0.5 : random.between(0, 0.3) * random.below(2));
        const char* curve = curves[random.below(curves.size())];
        keys += fmt::format(R"({}{{"time": {}, "curve": {}, {}}})", i == 0 ? "" : ", ", time, curve,
                            random_pose_fields(random));
    }
    keys = R"("keyframes": [)" + keys + "]";
    const std::string loop = std::array{"clamp", "repeat", "ping-pong", "accumulate"}[random.below(4)];
    const std::string lag = std::array{R"("half_life": 0)", R"("half_life": 0.1)"}[random.below(2)];
    switch (random.below(may_chase ? 9 : 6)) {
        case 0: return "{" + random_pose_fields(random) + "}";
        case 1:
            return fmt::format(R"({{{}, "loop": "{}", "bounce": {{"duration": 0.3, "frequency": 5}}}})", keys, loop);
        case 2: return fmt::format(R"({{{}, "spring": {{"tension": 200, "friction": {}}}}})", keys, random.below(60));
        case 3:
            return fmt::format(R"({{"gate": {{"duration": 0.5, "toggles": [0.1, 0.4, 0.5, 1.3], "open": {{{}}}}}}})",
                               random_pose_fields(random));
        case 6: return fmt::format(R"({{{}, "follow": {{"target": "target", {}}}}})", keys, lag);
        case 7: return fmt::format(R"({{{}, "aim": {{"target": "target", {}}}}})", keys, lag);
        case 8:
            return R"({"translate": [1, 0, 0], "follow": {"target": "target", "spring": "wobbly"}, "aim": {"target": "target"}})";
        default:
            return fmt::format(R"({{{}, "loop": "{}", "rotation_path": "{}"}})", keys, loop,
                               std::array{"auto", "shortest", "literal"}[random.below(3)]);
    }
}

/// `leaf`'s members, on a node under `depth` - 1 others that each have a random transform too.
inline std::string random_chain(Random& random, int depth, const std::string& leaf) {
    const std::string transform = random_transform(random, true);
    return fmt::format(R"({{"transform": {}, {}}})", transform,
                       depth == 1 ? leaf : R"("children": [)" + random_chain(random, depth - 1, leaf) + "]");
}

inline std::string random_target(Random& random) {
    return fmt::format(R"({{"name": "target", "transform": {}}})", random_transform(random, false));
}

}  // namespace smear
