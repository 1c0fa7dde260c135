#include "scene/instancer.hpp"

#include "animation/keying.hpp"
#include "animation/turns.hpp"
#include "math/affine_parts.hpp"
#include "scene/fields.hpp"

namespace smear {
namespace {

/// A cosine between two axes that is below this is the rounding of floats, and not shear.
constexpr double least_shear = 1e-5;

bool has_shear(const Affine& map) {
    for (int i = 0; i < 3; ++i) {
        const Vec3d &a = map.columns[i], &b = map.columns[(i + 1) % 3];
        if (square(dot(a, b)) > square(least_shear) * dot(a, a) * dot(b, b)) return true;
    }
    return false;
}

/// The rotation V for which map V has no shear, by one-sided Jacobi rotations (Hestenes 1958). They start from `axes`
/// and are each at most 45 degrees, so V changes little from one key to the next.
Quat stretch_axes(const Affine& map, Quat axes) {
    constexpr int sweeps = 8;
    for (int step = 0; step < 3 * sweeps; ++step) {
        const std::array<Vec3d, 3> own = axes.axes();
        const Vec3d a = map.apply_linear(own[step % 3]), b = map.apply_linear(own[(step + 1) % 3]);
        if (square(dot(a, b)) <= square(least_shear / 10) * dot(a, a) * dot(b, b)) continue;
        axes = Quat::about(own[(step + 2) % 3], std::atan(2 * dot(a, b) / (dot(a, a) - dot(b, b))) / 2) * axes;
    }
    return axes;
}

/// The keys of one node.
class PoseKeys {
public:
    void add(double time, bool holds, const Pose& pose) {
        const Curve curve = holds ? Curve::hold() : Curve();
        keys_[0].push_back({time, pose.translation, curve});
        keys_[1].push_back({time, angles_of(pose.rotation), curve, false, true});
        keys_[2].push_back({time, pose.scale, curve});
    }

    [[nodiscard]] NodeSetup node() {
        NodeSetup setup{.composition = Composition::matrix, .from_model = true};
        for (std::size_t i = 0; i < keys_.size(); ++i)
            *setup.animated_values()[i] = animate_by_keys(pose_fields[i], std::move(keys_[i]));
        return setup;
    }

private:
    std::array<std::vector<Key>, 3> keys_;
};

}  // namespace

std::vector<NodeSetup> Instancer::nodes_of(std::size_t copy) const {
    const auto matrix = [&](std::size_t key) -> const Affine& { return matrices[key * count + copy]; };
    bool moves = false, shears = false;
    // A copy that is scaled to nothing has no rotation of its own, and takes that of the nearest key before it.
    std::optional<Quat> rotation;
    for (std::size_t key = 0; key < times.size(); ++key) {
        moves |= matrix(key) != matrix(0);
        shears |= has_shear(matrix(key));
        if (!rotation && times.size() > 1 && matrix(key).determinant() != 0)
            rotation = without_shear(matrix(key)).rotation;
    }
    std::vector<NodeSetup> nodes;
    if (moves) {
        std::array<PoseKeys, 3> chain;
        Quat axes;
        for (std::size_t key = 0; key < times.size(); ++key) {
            const bool is_held = !holds.empty() && holds[key * count + copy] != 0;
            if (shears) axes = stretch_axes(matrix(key), axes);
            Pose pose = without_shear(shears ? matrix(key) * Affine::of({{}, axes}) : matrix(key));
            if (pose.scale == Vec3d{}) pose.rotation = rotation.value_or(pose.rotation);
            rotation = pose.rotation;
            if (!shears) {
                chain[0].add(times[key], is_held, pose);
                continue;
            }
            chain[0].add(times[key], is_held, {pose.translation, pose.rotation * axes.inverse()});
            chain[1].add(times[key], is_held, {{}, axes, pose.scale});
            chain[2].add(times[key], is_held, {{}, axes.inverse()});
        }
        for (PoseKeys& keys : std::span(chain).first(shears ? 3 : 1)) nodes.push_back(keys.node());
    } else {
        nodes.push_back({.composition = Composition::matrix,
                         .matrix = std::make_shared<const Affine>(matrix(0)),
                         .from_model = true});
    }
    if (present.empty()) return nodes;
    std::vector<Key> toggles;
    for (std::size_t key = 0; key < times.size(); ++key) {
        const Vec3d value{present[key * count + copy] != 0 ? 1.0 : 0.0};
        if (toggles.empty() || toggles.back().value != value) toggles.push_back({times[key], value, Curve::hold()});
    }
    nodes.front().present = animate_by_keys({.form = Field::Form::number}, std::move(toggles));
    return nodes;
}

}  // namespace smear
