#include "film/deep_pixel.hpp"

namespace smear {
namespace {

/// Neighbours merge while together they are no thicker than this share of their depth, or while there are too many.
constexpr float thickest_slab = 0.01F;
constexpr std::size_t most_slabs = 16;

}  // namespace

void DeepPixel::add(float z, const Rgb& color, double count) {
    const auto place = std::ranges::lower_bound(slabs_, z, {}, &Slab::back);
    if (place != slabs_.end() && place->front <= z) {
        place->count += count;
        place->color += color.as<double>();
        return;
    }
    slabs_.insert(place, {z, z, count, color.as<double>()});
    if (slabs_.size() == 1) return;

    const auto joint_thickness = [](const Slab& slab) { return 1 - slab.front / (&slab)[1].back; };
    const auto thinnest = std::ranges::min_element(slabs_.begin(), slabs_.end() - 1, {}, joint_thickness);
    if (joint_thickness(*thinnest) > thickest_slab && slabs_.size() <= most_slabs) return;
    *thinnest = {thinnest->front, thinnest[1].back, thinnest->count + thinnest[1].count,
                 thinnest->color + thinnest[1].color};
    slabs_.erase(thinnest + 1);
}

void DeepPixel::develop(std::uint32_t count, std::vector<DeepSample>& samples) const {
    double unstopped = count;
    for (auto slab = slabs_.begin(); slab != slabs_.end(); ++slab) {
        Vec3d color = slab->color;
        // In-scattered light behind an opaque slab would be lost in compositing, so it is added to that slab.
        const bool is_opaque = slab->count >= unstopped;
        for (auto behind = slab + 1; is_opaque && behind != slabs_.end(); ++behind) color += behind->color;
        samples.push_back(
            {(color / unstopped).as<float>(), static_cast<float>(slab->count / unstopped), slab->front, slab->back});
        if (is_opaque) return;
        unstopped -= slab->count;
    }
}

}  // namespace smear
