#pragma once

#include <cstdint>
#include <random>

#include "math/vec.hpp"

namespace smear {

/// Seeded numbers that are the same with every standard library.
class Random {
public:
    explicit Random(std::uint64_t seed) : engine_(seed) {}

    double between(double low, double high) {
        return low + (high - low) * static_cast<double>(engine_() >> 11) * 0x1p-53;
    }
    float unit() { return static_cast<float>(engine_() >> 40) * 0x1p-24F; }
    int below(int count) { return static_cast<int>(engine_() % static_cast<std::uint64_t>(count)); }
    Vec3d point(double reach) { return {between(-reach, reach), between(-reach, reach), between(-reach, reach)}; }
    Vec3d direction() {
        const double z = between(-1, 1), angle = between(0, 2 * pi), level = sqrt(1 - z * z);
        return {level * std::cos(angle), level * std::sin(angle), z};
    }

private:
    std::mt19937_64 engine_;
};

}  // namespace smear
