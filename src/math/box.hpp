#pragma once

#include "math/vec.hpp"

namespace smear {

/// An axis-aligned box, empty until it grows.
template <class T>
struct Box {
    Vec3<T> low = Vec3<T>::all(std::numeric_limits<T>::infinity());
    Vec3<T> high = Vec3<T>::all(-std::numeric_limits<T>::infinity());

    void grow(const Vec3<T>& p) { grow(Box{p, p}); }
    void grow(const Box& other) {
        low = min_each(low, other.low);
        high = max_each(high, other.high);
    }

    [[nodiscard]] bool empty() const { return !(low.x <= high.x && low.y <= high.y && low.z <= high.z); }
    [[nodiscard]] bool contains(const Vec3<T>& p) const { return min_of(p - low) >= 0 && min_of(high - p) >= 0; }
    [[nodiscard]] Vec3<T> center() const { return (low + high) * T(0.5); }
    [[nodiscard]] Vec3<T> size() const { return high - low; }
    /// Corner 0 is `low`; bits 0, 1 and 2 of `index` move it to `high` in X, Y and Z.
    [[nodiscard]] Vec3<T> corner(int index) const {
        return {(index & 1) != 0 ? high.x : low.x, (index & 2) != 0 ? high.y : low.y,
                (index & 4) != 0 ? high.z : low.z};
    }
    [[nodiscard]] Box padded(T pad) const { return {low - Vec3<T>::all(pad), high + Vec3<T>::all(pad)}; }
    /// The largest magnitude of any coordinate.
    [[nodiscard]] T magnitude() const { return max_of(max_each(abs_each(low), abs_each(high))); }
    [[nodiscard]] T half_area() const {
        const Vec3<T> d = size();
        return empty() ? 0 : d.x * d.y + d.y * d.z + d.z * d.x;
    }
};

using Box3f = Box<float>;
using Box3d = Box<double>;

}  // namespace smear
