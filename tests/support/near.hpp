#pragma once

#include <gtest/gtest.h>

#include "math/vec.hpp"

namespace smear {

template <class T>
testing::AssertionResult is_near(const Vec3<T>& found, const Vec3d& expected, double tolerance = 1e-9) {
    if (length(found.template as<double>() - expected) <= tolerance) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "found (" << found.x << ", " << found.y << ", " << found.z << "), expected ("
                                       << expected.x << ", " << expected.y << ", " << expected.z << ")";
}

}  // namespace smear
