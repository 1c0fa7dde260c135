#pragma once

#include <memory>

#include "accel/rays.hpp"
#include "accel/tlas.hpp"

namespace smear {

/// Finds what batches of rays hit. It holds scratch space: make one for each thread and keep it.
///
/// A single ray's walk is a chain of branches that no processor can predict. So many rays walk at once, each with its
/// own stack. They are sorted into lists by what they must do next, and the longest is worked through without a branch.
/// A ray's own steps, and so its result, do not depend on the others.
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
