#pragma once

#include "animation/clip.hpp"
#include "support/random.hpp"

namespace smear {

/// Keys within the first two seconds, some at one time and some alike. A `count` of 4 makes rotations.
inline Clip random_clip(Random& random, int count) {
    const auto lists = std::make_shared<std::array<std::vector<float>, 2>>();
    auto& [times, values] = *lists;
    const auto interpolation = static_cast<Clip::Interpolation>(random.below(3));
    const int parts = interpolation == Clip::Interpolation::cubic_spline ? 3 : 1;
    float time = random.below(2) == 0 ? 0 : random.unit() / 2;
    for (int key = 0, keys = 2 + random.below(4); key < keys; ++key) {
        times.push_back(time);
        if (key == 0 || random.below(6) > 0) time += 0.05F + random.unit() / 3;
        const bool repeats = key > 0 && random.below(5) == 0;
        for (int i = 0; i < parts * count; ++i)
            values.push_back(repeats ? values[values.size() - parts * count] : 3 * random.unit() - 1.5F);
    }
    return {interpolation, times, values, static_cast<std::size_t>(count), count, lists};
}

inline Playback random_playback(Random& random, const Clip& clip) {
    return {meant_time(clip.times.back()) + random.below(2) * 0.25, random.below(3) == 0 ? 1 : random.between(-3, 3),
            static_cast<Loop>(random.below(3))};
}

inline AnimatedValue played(const Clip& clip, const Playback& playback) {
    return animate_by_clip(clip, std::make_shared<const Timetable>(clip_timetable(clip.times, playback)));
}

inline AnimatedValue random_clip_value(Random& random, int count) {
    const Clip clip = random_clip(random, count);
    return played(clip, random_playback(random, clip));
}

}  // namespace smear
