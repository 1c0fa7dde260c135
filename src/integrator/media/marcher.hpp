#pragma once

#include "compile/volumes.hpp"

namespace smear {

/// Rays through media.
struct MediumRays {
    /// Their directions are of unit length.
    const RayBatch& rays;
    const FloatColumn& lengths;
    /// A different random seed for each ray.
    const UintColumn& seeds;
    /// The `RayKind` of them all: `camera`, `shadow`, or else `diffuse`.
    std::uint32_t kind;
    /// A sample for each ray, by which graphs are read at other points each time. Shadow rays have none.
    const FloatColumn* jitters = nullptr;
    /// What each has hit. Camera rays must have it.
    const UintColumn* instances = nullptr;
    /// The `PathState8::flags` of each, which tell the kinds of scattered ray apart. Shadow rays have none.
    const UintColumn* flags = nullptr;
};

/// Ray marching through the media that have graphs. Each segment is cut into slabs, and its graph is read at one point
/// of each. A ray's next eight points make one vector, and many rays share each run of the graph.
class MediumMarcher {
public:
    void clear() { marches_.clear(); }
    /// `segment` is an index into those that `run` gets.
    void add(std::uint32_t ray, std::size_t segment) { marches_.push_back({ray, static_cast<std::uint32_t>(segment)}); }

    /// Gives those segments their coefficients and, unless they are of shadow rays, slabs that last until the next
    /// call. A segment is cut short where it has become opaque.
    void run(const Volumes& volumes, const MediumRays& given, std::span<MediumSegment> segments);

private:
    struct March {
        std::uint32_t ray;
        std::uint32_t segment;
        std::uint32_t medium = 0;
        /// Its groups of eight slabs: where they start in `groups_`, how many there are, and how many are done.
        std::uint32_t first = 0;
        std::uint32_t count = 0;
        std::uint32_t done = 0;
        float thickness = 0;
        float jitter = 0;
        Rgb depth;
    };

    void plan(const Volumes& volumes, const MediumRays& given, std::span<const MediumSegment> segments);
    /// Takes the outputs of a run from `first` on, and returns whether the march goes on.
    bool advance(March& march, const GraphRun& run, std::size_t first, bool keeps_slabs);
    void finish(const March& march, bool keeps_slabs, MediumSegment& segment) const;

    std::vector<March> marches_;
    /// It only grows.
    std::vector<SlabGroup> groups_;
};

}  // namespace smear
