#include "media/tracking.hpp"

#include <utility>

#include "sampling/sampler.hpp"

namespace smear {
namespace {

/// The cap on a voxel's optical depth. Such a voxel is already opaque, and the cap bounds the tracking steps in a cell.
constexpr float max_voxel_optical_depth = 128;
/// A transmittance estimate below this is subject to Russian roulette.
constexpr float transmittance_roulette_threshold = 0.1F;

class RandomStream {
public:
    explicit RandomStream(std::uint32_t seed) : state_(seed) {}

    /// In [0, 1).
    float unit() { return static_cast<float>(mix_bits(state_ += 0x9E3779B9U) >> 8) * 0x1p-24F; }
    float optical_depth() { return -std::log(1 - unit()); }

private:
    std::uint32_t state_;
};

/// A DDA through the majorant grid (Amanatides and Woo 1987). Calls `visit(range, length, end)` for each non-empty cell
/// within `length` of the segment's start, in order, until it returns false. Ranges are clamped to `most`.
template <class Visit>
SMEAR_INLINE void for_each_cell(const MediumSegment& segment, float length, float most, Visit visit) {
    const Cells<ValueRange>& cells = *segment.ranges;
    const Vec3f origin = segment.origin * (1.0F / cell_side) - cells.first.as<float>();
    const std::array<int, 3> strides{cells.size.y * cells.size.z, cells.size.z, 1};
    std::array<float, 3> next{}, between{};
    std::array<int, 3> steps{}, left{};
    int index = 0;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; ++axis) {
        const float speed = segment.direction[axis] * (1.0F / cell_side);
        const int last = cells.size[axis] - 1,
                  cell = static_cast<int>(min(static_cast<float>(last), max(0.0F, origin[axis])));
        index += cell * strides[axis];
        steps[axis] = speed < 0 ? -strides[axis] : strides[axis];
        left[axis] = speed < 0 ? cell : last - cell;
        between[axis] = 1 / abs(speed);
        next[axis] = speed != 0 ? (static_cast<float>(cell + (speed > 0 ? 1 : 0)) - origin[axis]) / speed : infinity_f;
    }
    for (float start = 0;;) {
        const int nearer = next[1] < next[0] ? 1 : 0, axis = next[2] < next[nearer] ? 2 : nearer;
        const float end = min(length, max(start, next[axis]));
        const ValueRange range = cells.items[index];
        if (range.high > 0 && !visit(ValueRange{min(range.low, most), min(range.high, most)}, end - start, end)) return;
        if (end >= length || --left[axis] < 0) return;
        start = end;
        index += steps[axis];
        next[axis] += between[axis];
    }
}

/// As `for_each_cell`, but if the grid has a background density, the parts before and after its cells are each visited
/// as a constant cell.
template <bool HasBackground, class Visit>
SMEAR_INLINE void for_each_segment(const MediumSegment& segment, float length, float most, Visit visit) {
    if constexpr (!HasBackground) {
        for_each_cell(segment, length, most, visit);
    } else {
        const float density = min(segment.grid->background(), most);
        const ValueRange even{density, density};
        MediumSegment within = segment;
        within.start = 0;
        within.end = length;
        if (segment.ranges->items.empty() || !clip(segment.ranges->box(), segment.origin, segment.direction, within)) {
            visit(even, length, length);
            return;
        }
        bool goes_on = visit(even, within.start, within.start);
        if (!goes_on) return;
        within.origin = mul_add(segment.direction, within.start, segment.origin);
        for_each_cell(within, within.end - within.start, most, [&](ValueRange range, float across, float end) {
            return goes_on = visit(range, across, within.start + end);
        });
        if (goes_on) visit(even, length - within.end, length);
    }
}

float most_density(const MediumSegment& segment) {
    return max_voxel_optical_depth * length(segment.direction) / max_of(segment.sigma_t);
}

float density_within(const MediumSegment& segment, float offset, ValueRange range) {
    return std::clamp(segment.grid->at(mul_add(segment.direction, offset, segment.origin), segment.lag), range.low,
                      range.high);
}

/// A free-flight sample in one segment, ignoring the others.
struct SegmentFlight {
    /// Infinite if there is no real collision.
    float distance = infinity_f;
    /// Each channel's probability of this flight, without its final collision, divided by the hero channel's.
    Rgb likelihood = Rgb::all(1);
};

template <bool HasBackground>
SegmentFlight delta_track_grid(const MediumSegment& segment, int channel, float optical_depth, float length) {
    const float sigma = max_of(segment.sigma_t);
    const Rgb shares = segment.sigma_t / sigma;
    const bool is_grey = segment.is_grey();
    RandomStream random(segment.seed);
    SegmentFlight flight;
    for_each_segment<HasBackground>(
        segment, length, most_density(segment), [&](ValueRange range, float within, float end) {
            const float rate = range.high * sigma;
            float room = rate * within;
            for (; optical_depth < room; optical_depth = random.optical_depth()) {
                room -= optical_depth;
                const float offset = end - room / rate, needed = random.unit() * range.high;
                const float density =
                    needed < range.low * shares[channel] ? range.low : density_within(segment, offset, range);
                if (needed < density * shares[channel]) {
                    flight.distance = segment.start + max(offset, 0.0F);
                    return false;
                }
                if (is_grey) continue;
                const Rgb missed = Rgb::all(range.high) - shares * density;
                if (missed[channel] > 0) flight.likelihood = flight.likelihood * (missed / missed[channel]);
            }
            optical_depth -= room;
            return true;
        });
    return flight;
}

template <bool HasBackground>
void ratio_track_grid(const MediumSegment& segment, float length, Transmittance& through) {
    const float sigma = max_of(segment.sigma_t), least_sigma = min_of(segment.sigma_t);
    const Rgb shares = segment.sigma_t / sigma;
    RandomStream random(~segment.seed);
    Rgb share = through.share;
    const auto survives = [&] {
        const float chance = max_of(share) * (1 / transmittance_roulette_threshold);
        if (chance < 1) share = random.unit() < chance ? share / chance : Rgb{};
        return max_of(share) > 0;
    };
    // Each cell's minorant is the control density, which is integrated analytically.
    float even = 0, optical_depth = random.optical_depth();
    for_each_segment<HasBackground>(
        segment, length, most_density(segment), [&](ValueRange range, float within, float end) {
            const float rest = range.high - range.low, rate = rest * sigma;
            float room = rate * within;
            for (; optical_depth < room; optical_depth = random.optical_depth()) {
                room -= optical_depth;
                const float excess = (density_within(segment, end - room / rate, range) - range.low) / rest;
                share = share * (Rgb::all(1) - shares * excess);
                if (!survives()) return false;
            }
            optical_depth -= room;
            even += range.low * within;
            if (even * least_sigma < 1) return true;
            share = share * each_decay(segment.sigma_t * std::exchange(even, 0));
            return survives();
        });
    through = {share, mul_add(segment.sigma_t, even, through.depth)};
}

/// `u` samples the first step. With a smaller `limit`, it replays a prefix of the same flight.
SegmentFlight track_segment(const MediumSegment& segment, int channel, float u, float limit) {
    const float length = min(segment.end, limit) - segment.start, optical_depth = -std::log(1 - u);
    if (!(length > 0 && max_of(segment.sigma_t) > 0)) return {};
    if (segment.grid != nullptr) {
        return segment.grid->background() > 0 ? delta_track_grid<true>(segment, channel, optical_depth, length)
                                              : delta_track_grid<false>(segment, channel, optical_depth, length);
    }
    if (!segment.slabs.empty()) {
        const float offset = segment.slabs.offset_of(optical_depth, channel);
        const Rgb depth = segment.slabs.depth_at(min(offset, length));
        return {offset < length ? segment.start + offset : infinity_f, each_decay(depth - Rgb::all(depth[channel]))};
    }
    const float sigma = segment.sigma_t[channel];
    const bool collides = optical_depth < sigma * length;
    const float flown = collides ? optical_depth / sigma : length;
    return {collides ? segment.start + flown : infinity_f,
            segment.is_grey() ? Rgb::all(1) : each_decay((segment.sigma_t - Rgb::all(sigma)) * flown)};
}

}  // namespace

FreeFlight sample_free_flight(std::span<const MediumSegment> segments, const Rgb& throughput, Vec2f u) {
    const Rgb chances = throughput / (throughput.x + throughput.y + throughput.z);
    const int channel = u.y < chances.x ? 0 : u.y < chances.x + chances.y || chances.z == 0 ? 1 : 2;
    const auto fly_to = [&](const MediumSegment& segment, float limit) {
        return track_segment(segment, channel,
                             &segment == segments.data() ? u.x : RandomStream(segment.seed + 1).unit(), limit);
    };
    // Decomposition tracking (Kutz et al. 2017): overlapping media are tracked separately, and the nearest collision
    // wins.
    FreeFlight flight;
    Rgb likelihood = Rgb::all(1);
    for (const MediumSegment& segment : segments) {
        const SegmentFlight leg = fly_to(segment, flight.distance);
        if (!(leg.distance < flight.distance)) {
            likelihood = likelihood * leg.likelihood;
            continue;
        }
        flight = {&segment, leg.distance};
        likelihood = leg.likelihood;
        for (const MediumSegment& earlier : std::span(segments.data(), &segment)) {
            if (!earlier.is_grey()) likelihood = likelihood * fly_to(earlier, leg.distance).likelihood;
        }
    }
    if (flight.segment == nullptr && likelihood == Rgb::all(1)) return flight;
    const bool collides = flight.segment != nullptr;
    const MediumPoint there = collides ? flight.segment->at(flight.distance) : MediumPoint{Rgb::all(1), Rgb::all(1)};
    const float density = dot(chances, likelihood * there.sigma_t);
    flight.weight = std::isnormal(density) ? likelihood * there.sigma_s / density : Rgb{};
    return flight;
}

void apply_transmittance(const MediumSegment& segment, float limit, Transmittance& through) {
    const float length = min(segment.end, limit) - segment.start;
    if (!(length > 0 && max_of(segment.sigma_t) > 0 && max_of(through.share) > 0)) return;
    if (segment.grid != nullptr) {
        return segment.grid->background() > 0 ? ratio_track_grid<true>(segment, length, through)
                                              : ratio_track_grid<false>(segment, length, through);
    }
    through.depth += segment.slabs.empty() ? segment.sigma_t * length : segment.slabs.depth_at(length);
}

}  // namespace smear
