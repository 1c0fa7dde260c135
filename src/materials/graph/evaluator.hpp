#pragma once

#include "animation/varying_row.hpp"
#include "materials/graph/columns.hpp"
#include "materials/graph/points.hpp"

namespace smear {

/// A program over one shutter interval: with its animated values fitted, and its sequences of images read.
class BoundProgram {
public:
    /// `program` must outlive this. Over `all_time`, each animated value is at its greatest.
    BoundProgram(const Program& program, TimeSpan shutter);

    [[nodiscard]] const Program& program() const { return *program_; }
    [[nodiscard]] Float8 seconds_at(Float8 time) const;
    [[nodiscard]] Vec3x8 keyed_at(std::size_t index, Float8 time) const;
    [[nodiscard]] const Texture& texture(std::size_t index) const { return textures_[index]; }

private:
    struct Keyed {
        Vec3f middle;
        PropertyPaths path;
    };

    const Program* program_;
    TimeSpan shutter_;
    std::vector<Keyed> keyed_;
    std::vector<Texture> textures_;
};

/// The operations that trace rays from the points of a `GraphRun`. Where there is none, nothing occludes and no edge
/// is rounded.
class RayQueries {
public:
    /// The share of `modes.index` rays around a normal (three operands) that meet nothing within a distance (the
    /// fourth). If `kind` is 1, only the point's own shape counts.
    virtual void occlusion(const Columns& columns) = 0;
    /// The mean normal of the point's own shape within a radius, by `modes.index` rays. It is not normalised, and may
    /// be zero.
    virtual void bevel(const Columns& columns) = 0;

protected:
    ~RayQueries() = default;
};

/// Runs a program on up to `column_length` points. Each instruction goes over all of them before the next, so
/// interpreting costs little. A point's outputs do not depend on the other points. A thread may have one at a time.
class GraphRun {
public:
    /// The references must outlive this. It takes at most `most_points`.
    GraphRun(const BoundProgram& bound, const GraphScene& scene, std::size_t most_points = column_length);

    /// On shapes, all lanes must be valid points. `space` may be null.
    void add(const GraphPoints8& points, const PointSpace* space = nullptr);
    /// Runs on the points that were added, and then starts again with none. The outputs last until the next `add`.
    void run(RayQueries* rays = nullptr);

    [[nodiscard]] std::size_t size() const { return count_; }
    SMEAR_INLINE Float8 output(std::size_t number, std::size_t first = 0) const {
        return registers_.read(bound_.program().outputs[number]).eight(first);
    }
    /// Three outputs in a row.
    SMEAR_INLINE Vec3x8 triple(std::size_t number, std::size_t first = 0) const {
        return {output(number, first), output(number + 1, first), output(number + 2, first)};
    }

private:
    const BoundProgram& bound_;
    const GraphScene& scene_;
    Registers registers_;
    std::size_t count_ = 0;
};

/// The first three outputs at eight points.
inline Rgb8 evaluate_color(const BoundProgram& bound, const GraphScene& scene, const GraphPoints8& points) {
    GraphRun run(bound, scene, lane_count);
    run.add(points);
    run.run();
    return run.triple(0);
}

/// The same points, with a copy of one of `lanes` in each other lane.
SMEAR_INLINE GraphPoints8 filled_from(const GraphPoints8& points, Mask8 lanes) {
    if (lanes_of(lanes) == all_lanes) return points;
    return permute_each(points,
                        select(lanes, lane_numbers(), static_cast<std::uint32_t>(std::countr_zero(lanes_of(lanes)))));
}

}  // namespace smear
