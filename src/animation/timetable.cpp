#include "animation/timetable.hpp"

#include <algorithm>

#include "math/vec.hpp"

namespace smear {

double Timetable::Piece::rate() const {
    return leg->u_start == leg->u_end || !(span.duration() > 0) ? 0 : (leg->u_end - leg->u_start) / span.duration();
}

double Timetable::Piece::u_at(double time) const {
    if (leg->u_start == leg->u_end || !(span.duration() > 0)) return leg->u_start;
    const double fraction = std::clamp((time - span.start) / span.duration(), 0.0, 1.0);
    return leg->u_start + (leg->u_end - leg->u_start) * fraction;
}

// A time is compared only with the exact sums that are reported as breakpoints, so it never rounds across one.
Timetable::Piece Timetable::piece_at(double time) const {
    const double origin = legs.front().start;
    double cycle = 0;
    if (period > 0) {
        cycle = std::floor((time - origin) / period);
        if (time < origin + cycle * period) --cycle;
        if (time >= origin + (cycle + 1) * period) ++cycle;
    }
    const double shift = cycle * period;
    const auto next = std::upper_bound(legs.begin() + 1, legs.end(), time,
                                       [shift](double t, const Leg& leg) { return t < leg.start + shift; });
    const double cycle_end = period > 0 ? origin + (cycle + 1) * period : infinity;
    return {{next[-1].start + shift, next == legs.end() ? cycle_end : next->start + shift}, &next[-1], cycle};
}

}  // namespace smear
