#pragma once

#include "accel/tlas.hpp"

namespace smear {

inline constexpr std::size_t packet_size = 64;

/// A bit for each ray of a packet, and so a byte for each group of eight.
using RayBits = std::uint64_t;

SMEAR_INLINE Mask8 lanes_in(RayBits rays, std::size_t group) {
    return mask_of(static_cast<unsigned>(rays >> group * lane_count));
}

struct PacketContext;

/// Walks up to `packet_size` rays through the trees as one, and improves on their
/// hits. Does nothing and returns false if they part too widely for a packet to pay. Not for `Query::next`.
template <Query query>
bool trace_packet(const PacketContext& packet);

}  // namespace smear
