#include "media/density_grid.hpp"

#include "media/velocity_extrapolation.hpp"

namespace smear {
namespace {

/// Smoke with no velocity is static, unless its density is below this fraction of the maximum. Then it is taken for the
/// fringe that an exporter left out when it pruned the velocities.
constexpr float fringe_share = 0.05F;

}  // namespace

DensityGrid::DensityGrid(RawGrid density, std::optional<RawGrid> velocity, double velocity_scale, double most_lag,
                         std::span<const RawGrid> others)
    : name_(density.name), own_from_index_(density.own_from_index) {
    for (const RawGrid& raw : others) {
        const Affine from_index = raw.own_from_index.inverse() * own_from_index_, to_index = from_index.inverse();
        Other& other = others_.emplace_back(Other{raw.name, FloatMap(from_index)});
        for (int channel = 0; channel < raw.channels; ++channel) other.channels.emplace_back(raw, channel);
        for (int corner = 0; !raw.used.empty() && corner < 8; ++corner) {
            box_of_others_.grow(to_index.apply(raw.used.padded(1).corner(corner)).as<float>());
            bounds_.grow(raw.own_from_index.apply(raw.used.padded(0.5).corner(corner)));
        }
    }
    if (!density.used.empty()) {
        const Box3d used = density.used.padded(0.5);
        used_ = {used.low.as<float>(), used.high.as<float>()};
        for (int corner = 0; corner < 8; ++corner) bounds_.grow(own_from_index_.apply(used.corner(corner)));
    }
    // Simulations can undershoot to slightly negative densities.
    float densest = density.background.x = max(density.background.x, 0.0F);
    for (float& value : density.values) {
        value = max(value, 0.0F);
        densest = max(densest, value);
    }
    density_ = {density, 0};
    if (!velocity || velocity_scale == 0) return;

    const Affine index_from_own = own_from_index_.inverse();
    const auto to_voxels = [&](float& x, float& y, float& z) {
        constexpr double most_speed = 1e30;
        const Vec3d own = index_from_own.apply_linear({x, y, z}) * velocity_scale;
        const Vec3f kept = min_each(max_each(own, Vec3d::all(-most_speed)), Vec3d::all(most_speed)).as<float>();
        std::tie(x, y, z) = std::tuple(kept.x, kept.y, kept.z);
        fastest_ = max_each(fastest_, abs_each(kept));
    };
    std::vector<float>& values = velocity->values;
    for (std::size_t first = 0; first < values.size(); first += 3)
        to_voxels(values[first], values[first + 1], values[first + 2]);
    to_voxels(velocity->background.x, velocity->background.y, velocity->background.z);
    if (max_of(fastest_) == 0) return;

    const Affine velocity_from_index = velocity->own_from_index.inverse() * own_from_index_;
    velocity_from_index_ = FloatMap(velocity_from_index);
    const FloatMap index_from_velocity(velocity_from_index.inverse());
    extrapolate_velocity(*velocity, velocity_from_index, min(most_lag, max_advection_voxels / max_of(fastest_)),
                         [&](const Vec3i& voxel) {
                             const float there = density_.at(index_from_velocity.apply(voxel.as<float>()));
                             return abs(there - background()) > fringe_share * densest;
                         });
    for (int axis = 0; axis < 3; ++axis) velocity_[axis] = {*velocity, axis};
}

Vec3x8 DensityGrid::upstream(const Vec3x8& points, float lag) const {
    if (lag == 0) return points;
    const Vec3x8 there = velocity_from_index_.apply(points);
    return mul_add(Vec3x8{velocity_[0].at(there), velocity_[1].at(there), velocity_[2].at(there)}, -lag, points);
}

std::optional<Vec3x8> DensityGrid::read(std::string_view name, const Vec3x8& points) const {
    if (name == name_) return Vec3x8::all(density_.at(points));
    const auto found = std::ranges::find(others_, name, &Other::name);
    if (found == others_.end()) return std::nullopt;
    const Vec3x8 there = found->from_index.apply(points);
    const std::vector<BrickGrid>& channels = found->channels;
    if (channels.size() == 1) return Vec3x8::all(channels[0].at(there));
    return Vec3x8{channels[0].at(there), channels[1].at(there), channels[2].at(there)};
}

}  // namespace smear
