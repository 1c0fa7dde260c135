#pragma once

#include "accel/world.hpp"

namespace smear {

inline constexpr std::size_t bundle_size = 64;

/// A bit for each ray of a bundle, and so a byte for each group of eight.
using RayBits = std::uint64_t;

SMEAR_INLINE Mask8 lanes_in(RayBits rays, std::size_t group) {
    return mask_of(static_cast<unsigned>(rays >> group * lane_count));
}

struct PacketWalk;

/// Walks up to `bundle_size` rays through the trees as one, and improves on their
/// hits. Does nothing and returns false if they part too widely for a bundle to pay. Not for `Query::next`.
template <Query query>
bool trace_bundle(const PacketWalk& packet);

}  // namespace smear
