#include "guiding/caster_boxes.hpp"

namespace smear {

CasterBoxes::CasterBoxes(const std::vector<OrientedPoint>& points)
    : tree_(points, max<std::size_t>(points.size() / 256, 48)) {
    // A box must reach to its neighbours, and stay thin across a flat surface, so that most photons meet that inside
    // it.
    constexpr float along_share = 0.3F, across_share = 0.04F, least_share = 1e-4F;
    for (const auto& [region, bounds] : tree_.cells()) {
        const Vec3f pad = bounds.size() * along_share +
                          Vec3f::all(max_of(bounds.size()) * across_share + bounds.magnitude() * least_share);
        rows_.push_back({{max_each(bounds.low - pad, region.low), min_each(bounds.high + pad, region.high)}});
    }
}

}  // namespace smear
