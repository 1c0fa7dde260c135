#include "formats/albedo_warning.hpp"

#include <fmt/core.h>

#include "image/color.hpp"

namespace smear {

std::string albedo_warning(const Vec3d& written, bool is_srgb) {
    if (max_of(written) <= 1) return {};
    std::string doubt = "is above 1, so it reflects more light than it gets";
    if (max_of(written) < 2 || max_of(written) > 255) return doubt + "; use numbers from 0 to 1";
    const auto meant = [&](double code) {
        const auto share = static_cast<float>(code / 255);
        return is_srgb ? share : linear_from_srgb(share);
    };
    return fmt::format("{}; if it is an sRGB colour from 0 to 255, write [{:.3g}, {:.3g}, {:.3g}]", doubt,
                       meant(written.x), meant(written.y), meant(written.z));
}

}  // namespace smear
