#pragma once

#include <memory>

#include "accel/rays.hpp"
#include "accel/tlas.hpp"

namespace smear {

/// Traces batches of rays. It holds scratch memory, so make one for each thread and keep it.
///
/// Coherent rays are traced as packets, and the rest by stream traversal. Single-ray traversal is a chain of
/// unpredictable branches, so many rays are in flight at once, each with its own stack. They are queued by the kind of
/// their next step, and the longest queue is processed without branching. A ray's own steps, and so its result, do not
/// depend on the other rays.
class Traversal {
public:
    Traversal();
    ~Traversal();

    /// Finds hits nearer than `farthest`.
    void trace(const Tlas& tlas, Query query, const RayBatch& rays, float farthest, HitBatch& hits);

    struct Scratch;

private:
    std::unique_ptr<Scratch> scratch_;
};

}  // namespace smear
