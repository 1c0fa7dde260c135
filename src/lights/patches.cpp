#include "lights/patches.hpp"

#include "base/cancel.hpp"

namespace smear {

Patch Patch::quarter(int number, bool is_triangle) const {
    return {place_of({(number & 1) != 0 ? 0.5F : 0, (number & 2) != 0 ? 0.5F : 0}),
            is_triangle && number == 3 ? -size / 2 : size / 2};
}

int Patch::quarter_at(Vec2f place, bool is_triangle) const {
    const float x = (place.x - corner.x) / size, y = (place.y - corner.y) / size;
    if (!is_triangle) return int{x >= 0.5F} + 2 * int{y >= 0.5F};
    return x >= 0.5F ? 1 : y >= 0.5F ? 2 : x + y < 0.5F ? 0 : 3;
}

class PatchTrees::Builder {
public:
    Builder(PatchTrees& trees, bool is_triangle, Effort effort, const Brightness& brightness, const AddLamp& add_lamp)
        : trees_(trees),
          is_triangle_(is_triangle),
          effort_(effort),
          brightness_(brightness),
          add_lamp_(add_lamp),
          moments_(((std::size_t{4} << 2 * effort.cuts) - 1) / 3) {}

    std::uint32_t build() {
        moments_[0] = measure({}, 0, 0);
        return cut({}, 0, 0);
    }

private:
    struct Moments {
        double mean = 0;
        double mean_square = 0;
    };

    /// Patches are numbered as in a heap: the quarters of `number` follow 4 * `number`.
    Moments measure(const Patch& patch, int depth, std::size_t number) {
        std::array<Moments, 4> parts;
        if (depth + 1 < effort_.probing_cuts) {
            for (int i = 0; i < 4; ++i)
                parts[i] = measure(patch.quarter(i, is_triangle_), depth + 1, 4 * number + 1 + i);
        } else {
            const float middle = is_triangle_ ? 1.0F / 3 : 0.5F;
            std::array<Vec2f, 4> places;
            for (int i = 0; i < 4; ++i) places[i] = patch.quarter(i, is_triangle_).place_of({middle, middle});
            const std::array<float, 4> values = brightness_(places);
            for (int i = 0; i < 4; ++i) parts[i] = {values[i], square<double>(values[i])};
        }
        Moments moments;
        for (const Moments& part : parts)
            moments = {moments.mean + part.mean / 4, moments.mean_square + part.mean_square / 4};
        if (depth < effort_.cuts) std::ranges::copy(parts, &moments_[4 * number + 1]);
        return moments;
    }

    std::uint32_t cut(const Patch& patch, int depth, std::size_t number) {
        // Subdivision stops if uniform sampling has at most this relative variance, or the patch's power is negligible.
        constexpr double allowed_variance = 0.25, least_share = 1e-3;
        const auto [mean, mean_square] = moments_[number];
        if (depth == effort_.cuts || mean_square <= (1 + allowed_variance) * square(mean) ||
            mean * square(patch.size) < least_share * moments_[0].mean)
            return add_lamp_(patch, static_cast<float>(sqrt(mean_square)));
        std::array<std::uint32_t, 4> quarters{};
        for (int i = 0; i < 4; ++i) quarters[i] = cut(patch.quarter(i, is_triangle_), depth + 1, 4 * number + 1 + i);
        trees_.cuts_.push_back(quarters);
        return static_cast<std::uint32_t>(trees_.cuts_.size() - 1) | cut_bit;
    }

    PatchTrees& trees_;
    bool is_triangle_;
    Effort effort_;
    const Brightness& brightness_;
    const AddLamp& add_lamp_;
    std::vector<Moments> moments_;
};

std::uint32_t PatchTrees::add(bool is_triangle, Effort effort, const Brightness& brightness, const AddLamp& add_lamp) {
    throw_if_cancelled();
    effort.cuts = min(effort.cuts, effort.probing_cuts);
    return Builder(*this, is_triangle, effort, brightness, add_lamp).build();
}

std::uint32_t PatchTrees::lamp_at(std::uint32_t root, bool is_triangle, Vec2f place) const {
    for (Patch patch; (root & cut_bit) != 0;) {
        const int quarter = patch.quarter_at(place, is_triangle);
        root = cuts_[root & ~cut_bit][quarter];
        patch = patch.quarter(quarter, is_triangle);
    }
    return root;
}

}  // namespace smear
