#pragma once

// Sums of octaves of Perlin and Voronoi noise, as Blender forms them.

#include "materials/graph/patterns.hpp"
#include "nodes/program_builder.hpp"

namespace smear {

/// A point with 1 to 4 coordinates.
struct NoisePoint {
    std::array<Value, 4> coordinates;
    std::uint8_t dimensions = 3;

    [[nodiscard]] NoisePoint scaled(Value factor) const;
    /// A number in [0, 1] that has nothing to do with those of other points.
    [[nodiscard]] Value hashed(ProgramBuilder& builder) const;
    [[nodiscard]] Value perlin(ProgramBuilder& builder) const;
    /// The same place in another, unrelated copy of a pattern.
    [[nodiscard]] NoisePoint elsewhere(int copy) const;
};

/// `detail` is the number of octaves after the first, and its fraction fades one more in. Each octave has `roughness`
/// times the amplitude of the one before, and `lacunarity` times its frequency.
struct Octaves {
    Value detail;
    Value roughness;
    Value lacunarity = 2;
};

/// After Musgrave, in Ebert et al. 2003, "Texturing and Modeling".
enum class FractalKind { fbm, multifractal, ridged_multifractal, hybrid_multifractal, hetero_terrain };

struct Fractal {
    Octaves octaves;
    FractalKind kind = FractalKind::fbm;
    bool is_normalized = true;
    Value offset = 0;
    Value gain = 1;

    [[nodiscard]] Value at(ProgramBuilder& builder, NoisePoint point) const;
};

struct Voronoi {
    Octaves octaves;
    VoronoiFeature feature;
    VoronoiMetric metric;
    Value smoothness;
    Value exponent;
    Value randomness;
    bool is_normalized;

    /// The results are as those of `run_voronoi`.
    [[nodiscard]] ProgramBuilder::Results at(ProgramBuilder& builder, const NoisePoint& point) const;

private:
    [[nodiscard]] ProgramBuilder::Results octave(ProgramBuilder& builder, const NoisePoint& point) const;
    [[nodiscard]] Value edges_at(ProgramBuilder& builder, const NoisePoint& point) const;
    /// The distance that `is_normalized` takes to 1.
    [[nodiscard]] Value reach(std::uint8_t dimensions) const;
};

}  // namespace smear
