#pragma once

#include <string>

#include "math/vec.hpp"

namespace smear {

/// What a warning should say of an albedo above 1, or nothing. `is_srgb` says that the file's colours are not linear.
std::string albedo_warning(const Vec3d& written, bool is_srgb);

}  // namespace smear
