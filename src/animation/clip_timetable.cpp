#include <algorithm>

#include "animation/clip.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

/// A clip that takes more seconds than this to play stands still.
constexpr double longest_playing = 1e18;

/// A leg that holds the clip at one of its local times.
Timetable::Leg resting_leg(std::span<const double> times, double time) {
    const auto next = std::ranges::upper_bound(times, time);
    if (next == times.begin()) return {time};
    const double u = next == times.end() ? 0 : (time - next[-1]) / (*next - next[-1]);
    return {time, static_cast<std::size_t>(next - times.begin()) - 1, u, u};
}

/// The legs that play the clip forward, from local time 0 to `length`.
std::vector<Timetable::Leg> forward_legs(std::span<const double> times, double length) {
    std::vector<Timetable::Leg> legs;
    for (double start = 0; start < length;) {
        Timetable::Leg& leg = legs.emplace_back(resting_leg(times, start));
        const auto next = std::ranges::upper_bound(times, start);
        if (next == times.end()) break;
        start = min(*next, length);
        if (next != times.begin()) leg.u_end = (start - next[-1]) / (*next - next[-1]);
    }
    return legs;
}

}  // namespace

double meant_time(float time) {
    // The first tick rate covers whole milliseconds and the rates that divide 1200, and the second the rates of NTSC.
    for (const double ticks_per_second : {6000.0, 120000.0 / 1001}) {
        const double near = std::round(time * ticks_per_second) / ticks_per_second;
        if (static_cast<float>(near) == time) return near;
    }
    return time;
}

Timetable clip_timetable(std::span<const float> written_times, const Playback& playback) {
    std::vector<double> times(written_times.size());
    std::ranges::transform(written_times, times.begin(), meant_time);
    const auto [length, speed, loop] = playback;
    const double pace = abs(speed), seconds = length / pace;
    Timetable table;
    const auto rest = [&](double start, double own_time) {
        table.legs.emplace_back(resting_leg(times, own_time)).start = start;
    };
    if (!(length > 0 && seconds < longest_playing)) {
        rest(-infinity, 0);
        return table;
    }
    if (loop != Loop::clamp && seconds < shortest_loop)
        throw InputError("the loop would last less than a nanosecond; lower the speed");

    const std::vector<Timetable::Leg> legs = forward_legs(times, length);
    if (loop == Loop::clamp) rest(-infinity, speed > 0 ? 0 : length);
    if (speed < 0 || loop == Loop::ping_pong) {
        double end = length;
        for (std::size_t i = legs.size(); i-- > 0; end = legs[i].start)
            table.legs.push_back({-end / pace, legs[i].blend, legs[i].u_end, legs[i].u_start});
    }
    if (speed > 0 || loop == Loop::ping_pong) {
        for (const Timetable::Leg& leg : legs) table.legs.emplace_back(leg).start /= pace;
    }
    if (loop == Loop::clamp) rest(speed > 0 ? seconds : 0, speed > 0 ? length : 0);
    table.period = loop == Loop::clamp ? 0 : loop == Loop::ping_pong ? 2 * seconds : seconds;
    return table;
}

}  // namespace smear
