#pragma once

#include "accel/world.hpp"

namespace smear {

inline constexpr std::size_t bundle_size = 64;

/// Walks the rays from `first` on, up to `bundle_size` of them, through the trees as one, and improves on their
/// hits. Does nothing and returns false if they part too widely for that to pay. Not for `Query::next`.
template <Query query>
bool trace_bundle(const World& world, const RayBatch& rays, std::size_t first, HitBatch& hits);

}  // namespace smear
