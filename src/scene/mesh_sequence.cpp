#include "scene/mesh_sequence.hpp"

#include <algorithm>

#include "animation/keying.hpp"

namespace smear {
namespace {

std::vector<Vec3f> differences(std::span<const Vec3f> to, std::span<const Vec3f> from, const Vec3d& shift = {}) {
    std::vector<Vec3f> offsets(from.size());
    for (std::size_t i = 0; i < offsets.size(); ++i)
        offsets[i] = (to[i].as<double>() - from[i].as<double>() + shift).as<float>();
    return offsets;
}

}  // namespace

MeshSequence::Blend MeshSequence::blend(const Run& run, TimeSpan span) const {
    const auto [first, last] = keys_within(run, span);
    if (first == last) return {mesh(first)};
    Mesh base = *mesh(first);
    std::vector<AnimatedValue> weights;
    for (std::size_t number = first + 1; number <= last; ++number) {
        const MeshPointer shape = mesh(number);
        base.morphs.push_back({differences(shape->positions, base.positions, shape->origin - base.origin),
                               differences(shape->normals, base.normals)});
        std::vector<Key> keys{{times()[number - 1]}, {times()[number], {1, 0, 0}}};
        if (number < last) keys.push_back({times()[number + 1]});
        weights.push_back(animate_by_keys({.form = Field::Form::number}, std::move(keys)));
    }
    return {std::make_shared<const Mesh>(std::move(base)), std::move(weights)};
}

}  // namespace smear
