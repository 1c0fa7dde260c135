#pragma once

#include "animation/keying.hpp"
#include "support/random_motion.hpp"
#include "support/shapes.hpp"

namespace smear {

/// A weight that runs through a few keys in the first two seconds, smoothly or in steps.
inline AnimatedValue random_weight(Random& random) {
    const std::array curves{Curve(), Curve::hold(), Curve::bezier(0.7, -0.8, 0.2, 1.9)};
    std::vector<Key> keys;
    keys.reserve(4);
    for (int i = 0; i < 4; ++i)
        keys.push_back({i * 0.5 + random.between(0, 0.4), {random.between(-1, 1.5)}, curves[random.below(3)]});
    return animate_by_keys({.form = Field::Form::number}, keys);
}

/// A scene whose one object is a closed mesh with random morphs, under a skin whose joints move in any way.
inline Scene random_skinned_scene(Random& random, std::uint32_t rings) {
    const int joint_count = random.below(4);
    std::string graph = random_target(random) + "," + random_chain(random, 1, R"("name": "n")");
    for (int i = 0; i < joint_count; ++i)
        graph += "," + random_chain(random, 1 + random.below(2), fmt::format(R"("name": "{}")", i));
    Scene scene = load_scene_text(scene_with(R"("graph": [)" + graph + "]")).whole;

    Mesh mesh = make_lump(rings);
    Deformation deformation{.delay = random.below(2) * 0.1};
    for (int i = 0; i < joint_count; ++i) {
        const Pose bind{random.point(1), Quat::from_euler(random.point(180)), Vec3d::all(1) + random.point(0.3)};
        deformation.joints.push_back({find_node(*scene.rig, std::to_string(i)), Affine::of(bind)});
    }
    for (std::size_t vertex = 0; joint_count > 0 && vertex < mesh.positions.size(); ++vertex) {
        // Bands from top to bottom, so that neighbouring leaves have different joints.
        const float place = (mesh.positions[vertex].y + 1) / 2 * static_cast<float>(joint_count - 1);
        const float share = std::clamp(3 * (place - std::floor(place)) - 1, 0.0F, 1.0F);
        const auto joint = static_cast<std::uint32_t>(place);
        mesh.influences.push_back({min<std::uint32_t>(joint + 1, joint_count - 1), share});
        mesh.influences.push_back({joint, 1 - share});
    }
    for (int i = random.below(3); i > 0; --i) {
        const Vec3f side = random.direction().as<float>(), push = random.point(1).as<float>();
        MorphTarget& morph = mesh.morphs.emplace_back();
        for (const Vec3f& position : mesh.positions) morph.positions.push_back(push * max(dot(position, side), 0.0F));
        deformation.weights.push_back(random_weight(random));
    }
    scene.objects.push_back({.node = find_node(*scene.rig, "n"),
                             .shape = std::make_shared<const Mesh>(std::move(mesh)),
                             .deformation = std::make_shared<const Deformation>(std::move(deformation))});
    return scene;
}

}  // namespace smear
