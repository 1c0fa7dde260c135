#include "media/density_grid.hpp"

namespace smear {

DensityGrid::DensityGrid(RawGrid density, std::optional<RawGrid> velocity, double velocity_scale)
    : own_from_index_(density.own_from_index) {
    for (int corner = 0; corner < 8 && !density.used.empty(); ++corner)
        bounds_.grow(own_from_index_.apply(density.used.padded(0.5).corner(corner)));
    // Simulations undershoot a little.
    for (float& value : density.values) value = max(value, 0.0F);
    density_ = {density, 0};
    if (!velocity || velocity_scale == 0) return;

    constexpr double most_speed = 1e30;
    const Affine index_from_own = own_from_index_.inverse();
    velocity_from_index_ = FloatMap(velocity->own_from_index.inverse() * own_from_index_);
    for (std::size_t first = 0; first < velocity->values.size(); first += 3) {
        float* value = &velocity->values[first];
        const Vec3d own = index_from_own.apply_linear({value[0], value[1], value[2]}) * velocity_scale;
        for (int axis = 0; axis < 3; ++axis) {
            value[axis] = static_cast<float>(std::clamp(own[axis], -most_speed, most_speed));
            fastest_[axis] = max(fastest_[axis], abs(value[axis]));
        }
    }
    for (int axis = 0; axis < 3; ++axis) velocity_[axis] = {*velocity, axis};
}

}  // namespace smear
