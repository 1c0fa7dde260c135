#include "lights/light_sampler.hpp"

#include <tbb/parallel_for.h>

#include <set>

#include "lights/emitter_bounds.hpp"

namespace smear {
namespace {

/// Limits on the number of time slices, and on the total number of emitters in their trees.
constexpr std::size_t most_lamp_slices = 64, most_sliced_lamps = 1 << 18;
/// An emitter whose scale changes by less than this factor is treated as constant.
constexpr float least_swell = 1.5F;

bool swells(const PosePath& path) {
    float least = infinity_f, most = 0;
    for (const float time : path.piece_starts()) {
        const float size = min_of(abs_each(path.at(time).vector(Placement16::scale_at)));
        least = min(least, size);
        most = max(most, size);
    }
    return most > least_swell * least;
}

/// The times in the shutter interval at which any emitter's power or its derivative is discontinuous. If there are too
/// many, it returns uniformly spaced times.
std::vector<float> power_breaks(const EmitterTable& lamps, EmitterGroup group, const Tlas& tlas, TimeSpan shutter) {
    const std::span<const Emitter> emitters = lamps.emitters_up_to(group);
    const std::size_t most =
        std::clamp<std::size_t>(most_sliced_lamps / max<std::size_t>(emitters.size(), 1), 1, most_lamp_slices);
    std::set<float> breaks;
    std::set<const AnimatedValue*> animated_values;
    std::uint32_t last_placer = no_index;
    for (const Emitter& emitter : emitters) {
        if (lamps.group_of(emitter) != group) continue;
        if (emitter.shaded_by != no_index)
            animated_values.insert({&lamps.material_of(emitter).emission, &lamps.material_of(emitter).opacity});
        if ((emitter.flags & Emitter::is_light) != 0)
            animated_values.insert({&lamps.lights[emitter.triangle].color, &lamps.lights[emitter.triangle].size});
        const PosePath* path = tlas.path(emitter.placed_by);
        if (std::exchange(last_placer, emitter.placed_by) == emitter.placed_by || path == nullptr || !swells(*path))
            continue;
        std::ranges::copy(path->piece_starts(), std::inserter(breaks, breaks.end()));
    }
    for (const AnimatedValue* animated : animated_values) {
        double time = shutter.start;
        for (std::size_t i = 0; i <= most && (time = animated->next_break(time)) < shutter.end; ++i)
            breaks.insert(static_cast<float>((time - shutter.start) / shutter.duration()));
    }
    breaks.erase(0);
    if (breaks.size() < most) return {breaks.begin(), breaks.end()};
    std::vector<float> even(most - 1);
    for (std::size_t i = 0; i < even.size(); ++i) even[i] = static_cast<float>(i + 1) / static_cast<float>(most);
    return even;
}

LightTree tree_between(const EmitterTable& lamps, EmitterGroup group, const Tlas& tlas, TimeSpan shutter, float start,
                       float end) {
    // A slice's ends are rounded times of discontinuities, so it is shrunk to exclude the values beyond them.
    const float margin = min(2 * float_rounding, (end - start) / 2);
    const TimeSpan seconds{shutter.at(double{start} + margin), shutter.at(double{end} - margin)};
    std::vector<LightBounds> lights(lamps.emitters_up_to(group).size());
    tbb::parallel_for(std::size_t{0}, lights.size(), [&](std::size_t i) {
        if (lamps.group_of(lamps.emitters[i]) != group) return;
        lights[i] = EmitterUpperBound(lamps, lamps.emitters[i], seconds).bounds(tlas, start, end);
        lights[i].receivers = lamps.rules_of(i).receivers;
    });
    return LightTree(lights);
}

}  // namespace

LightSampler::LightSampler(const EmitterTable& lamps, EmitterGroup group, const Tlas& tlas, TimeSpan shutter) {
    if (lamps.still_tree && group == EmitterGroup::near) {
        trees_ = {&*lamps.still_tree, 1};
    } else {
        cuts_ = power_breaks(lamps, group, tlas, shutter);
        for (std::size_t i = 0; i <= cuts_.size(); ++i)
            own_trees_.push_back(
                tree_between(lamps, group, tlas, shutter, i == 0 ? 0 : cuts_[i - 1], i == cuts_.size() ? 1 : cuts_[i]));
        trees_ = own_trees_;
    }
    any_shines_ = !std::ranges::all_of(trees_, &LightTree::empty);
}

Box3f LightSampler::box() const {
    Box3f all;
    for (const LightTree& tree : trees_) all.grow(tree.box());
    return all;
}

template <class Choose>
LightChoice LightSampler::choose_by_slice(Float8 time, Mask8 active, Choose choose_in) const {
    if (cuts_.empty()) return choose_in(trees_[0], active);
    Uint8 slices = 0U;
    for_each_lane(active, [&](int lane) { slices.set(lane, static_cast<std::uint32_t>(slice_at(time[lane]))); });
    LightChoice choice{0U, 0.0F};
    for_each_distinct(slices, active, [&](std::uint32_t slice, Mask8 same) {
        const LightChoice own = choose_in(trees_[slice], same);
        choice = {select(same, own.emitter, choice.emitter), select(same, own.probability, choice.probability)};
    });
    return choice;
}

LightChoice LightSampler::choose(const LightSampleContext8& at, Float8 u, Mask8 active) const {
    return choose_by_slice(at.time, active, [&](const LightTree& tree, Mask8 lanes) {
        return tree.choose(at.point, at.normal, u, lanes, at.receiver);
    });
}

LightChoice LightSampler::choose(const Segment8& segment, Float8 u, Mask8 active) const {
    return choose_by_slice(segment.time, active,
                           [&](const LightTree& tree, Mask8 lanes) { return tree.choose(segment, u, lanes); });
}

}  // namespace smear
