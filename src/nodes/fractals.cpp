#include "nodes/fractals.hpp"

#include "materials/graph/hashes.hpp"
#include "nodes/functions.hpp"

namespace smear {
namespace {

constexpr int most_detail = 15;

/// Calls `add(octave, share, amplitude, frequency)` for each octave that may have a share. `share` is 1 for a whole
/// octave, and is recorded before the octave, which can then be skipped where it is 0.
template <class Add>
void for_each_octave(const Octaves& octaves, const Add& add) {
    const Value detail = clamp(octaves.detail, 0, most_detail);
    Value amplitude = 1, frequency = 1;
    for (int octave = 0; octave <= most_detail; ++octave) {
        const Value share = octave == 0 ? 1 : saturate(detail - (octave - 1));
        if (share.is(0) || amplitude.is(0)) return;
        add(octave, share, amplitude, frequency);
        amplitude = amplitude * octaves.roughness;
        frequency = frequency * octaves.lacunarity;
    }
}

}  // namespace

NoisePoint NoisePoint::scaled(Value factor) const {
    NoisePoint result = *this;
    for (Value& coordinate : result.coordinates) coordinate = coordinate * factor;
    return result;
}

Value NoisePoint::hashed(ProgramBuilder& builder) const {
    const auto& [x, y, z, w] = coordinates;
    return builder.record(Op::hash, {x, y, z, w}, {dimensions})[0];
}

Value NoisePoint::perlin(ProgramBuilder& builder) const {
    const auto& [x, y, z, w] = coordinates;
    return builder.record(Op::perlin, {x, y, z, w}, {dimensions})[0];
}

NoisePoint NoisePoint::elsewhere(int copy) const {
    NoisePoint result = *this;
    const auto seed = static_cast<float>(copy);
    for (std::size_t i = 0; i < dimensions; ++i) {
        const float random = (dimensions == 1 ? unit_hash(seed) : unit_hash(seed, static_cast<float>(i)))[0];
        result.coordinates[i] = coordinates[i] + (100 + random * 100);
    }
    return result;
}

Value Fractal::at(ProgramBuilder& builder, NoisePoint point) const {
    // `weight` is what each kind carries from one octave to the next.
    Value value = kind == FractalKind::multifractal ? 1 : 0, weight = kind == FractalKind::fbm ? 0 : 1, sum = 0;
    for_each_octave(octaves, [&](int octave, Value share, Value amplitude, Value frequency) {
        if (kind == FractalKind::ridged_multifractal && (share = floor(share)).is(0)) return;
        const Value noise = point.scaled(frequency).perlin(builder);
        Value next;
        if (kind == FractalKind::fbm) {
            sum = mul_add(noise, amplitude, sum);
            weight = weight + amplitude;
            next = is_normalized ? mul_add(sum, 0.5F / weight, 0.5F) : sum;
            // This tells the compiler that later octaves need this one only where it has a share.
            if (!share.is_constant()) sum = mix(0, sum, share);
        } else if (kind == FractalKind::multifractal) {
            next = value * mul_add(noise, amplitude, 1);
        } else if (kind == FractalKind::hetero_terrain) {
            next = octave == 0 ? noise + offset : mul_add((noise + offset) * amplitude, value, value);
        } else if (kind == FractalKind::hybrid_multifractal) {
            const Value signal = (noise + offset) * amplitude * min(weight, 1) * (weight > 0.001F);
            next = value + signal;
            weight = signal * gain;
        } else {
            const Value signal = square(offset - abs(noise)) * weight;
            next = mul_add(signal, amplitude, value);
            weight = saturate(signal * gain);
        }
        value = mix(value, next, share);
    });
    return value;
}

ProgramBuilder::Results Voronoi::octave(ProgramBuilder& builder, const NoisePoint& point) const {
    const auto& [x, y, z, w] = point.coordinates;
    const bool is_smooth = feature == VoronoiFeature::smooth_f1 && !smoothness.is(0),
               has_metric = point.dimensions > 1 && feature <= VoronoiFeature::smooth_f1;
    const VoronoiFeature own = feature == VoronoiFeature::smooth_f1 && !is_smooth ? VoronoiFeature::f1 : feature;
    return builder.record(Op::voronoi, {x, y, z, w, is_smooth ? smoothness : 0, exponent, randomness},
                          {point.dimensions, static_cast<std::uint8_t>(own),
                           static_cast<std::uint8_t>(has_metric ? metric : VoronoiMetric::euclidean)});
}

Value Voronoi::reach(std::uint8_t dimensions) const {
    const Value side = mul_add(randomness, 0.5F, 0.5F) * (feature == VoronoiFeature::f2 ? 2 : 1), count = dimensions;
    switch (metric) {
        case VoronoiMetric::euclidean: return side * sqrt(count);
        case VoronoiMetric::manhattan: return side * count;
        case VoronoiMetric::chebychev: return side;
        default: return side * power(count, 1 / exponent);
    }
}

Value Voronoi::edges_at(ProgramBuilder& builder, const NoisePoint& point) const {
    const Value widest = mul_add(randomness, 0.5F, 0.5F);
    Value distance, most = widest;
    for_each_octave(octaves, [&](int number, Value share, Value amplitude, Value frequency) {
        const Value own = octave(builder, point.scaled(frequency))[0] / frequency;
        distance = number == 0 ? own : mix(distance, mix(distance, min(distance, own), amplitude), share);
        most = mix(most, widest / frequency, amplitude * share);
    });
    return is_normalized ? distance / most : distance;
}

ProgramBuilder::Results Voronoi::at(ProgramBuilder& builder, const NoisePoint& point) const {
    if (feature == VoronoiFeature::n_sphere_radius) return octave(builder, point);
    if (feature == VoronoiFeature::distance_to_edge) return {edges_at(builder, point)};
    constexpr std::size_t first_coordinate = 4;
    ProgramBuilder::Results sums;
    Value most;
    for_each_octave(octaves, [&](int, Value share, Value amplitude, Value frequency) {
        const ProgramBuilder::Results own = octave(builder, point.scaled(frequency));
        for (std::size_t i = 0; i < first_coordinate + point.dimensions; ++i) {
            const Value next = i < first_coordinate ? mul_add(own[i], amplitude, sums[i])
                                                    : mix(sums[i], own[i] / frequency, amplitude);
            sums[i] = mix(sums[i], next, share);
        }
        most = mul_add(amplitude, share, most);
    });
    for (std::size_t i = 0; is_normalized && i < first_coordinate; ++i)
        sums[i] = sums[i] / (i == 0 ? most * reach(point.dimensions) : most);
    return sums;
}

}  // namespace smear
