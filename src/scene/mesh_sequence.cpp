#include "scene/mesh_sequence.hpp"

#include <algorithm>

#include "animation/keying.hpp"

namespace smear {
namespace {

/// A run starts this many seconds early, so that rounding in a delay never shows the previous run at its first frame.
constexpr double run_lead = 1e-9;

std::vector<Vec3f> differences(std::span<const Vec3f> to, std::span<const Vec3f> from, const Vec3d& shift = {}) {
    std::vector<Vec3f> offsets(from.size());
    for (std::size_t i = 0; i < offsets.size(); ++i)
        offsets[i] = (to[i].as<double>() - from[i].as<double>() + shift).as<float>();
    return offsets;
}

}  // namespace

std::vector<MeshSequence::Run> MeshSequence::runs_within(TimeSpan span) const {
    const auto showing = std::ranges::upper_bound(times_, span.start, {}, [](double time) { return time - run_lead; });
    std::vector<Run> runs;
    for (std::size_t first = run_starts_[max<std::ptrdiff_t>(showing - times_.begin() - 1, 0)];;) {
        const auto next = static_cast<std::size_t>(std::ranges::upper_bound(run_starts_, first) - run_starts_.begin());
        runs.push_back({first,
                        next - 1,
                        {first == 0 ? -infinity : times_[first] - run_lead,
                         next == times_.size() ? infinity : times_[next] - run_lead}});
        if (next == times_.size() || runs.back().during.end > span.end) return runs;
        first = next;
    }
}

MeshSequence::Blend MeshSequence::blend(const Run& run, TimeSpan span) const {
    const auto within_run = [&](auto place) {
        return std::clamp<std::ptrdiff_t>(place - times_.begin(), static_cast<std::ptrdiff_t>(run.first),
                                          static_cast<std::ptrdiff_t>(run.last));
    };
    const auto after_start = std::ranges::upper_bound(times_, span.start);
    const std::size_t first = within_run(after_start == times_.begin() ? after_start : after_start - 1);
    const std::size_t last = within_run(std::ranges::lower_bound(times_, span.end));
    if (first == last) return {mesh(first)};
    Mesh base = *mesh(first);
    std::vector<AnimatedValue> weights;
    for (std::size_t number = first + 1; number <= last; ++number) {
        const MeshPointer shape = mesh(number);
        base.morphs.push_back({differences(shape->positions, base.positions, shape->origin - base.origin),
                               differences(shape->normals, base.normals)});
        std::vector<Key> keys{{times_[number - 1]}, {times_[number], {1, 0, 0}}};
        if (number < last) keys.push_back({times_[number + 1]});
        weights.push_back(animate_by_keys({.form = Field::Form::number}, std::move(keys)));
    }
    return {std::make_shared<const Mesh>(std::move(base)), std::move(weights)};
}

}  // namespace smear
