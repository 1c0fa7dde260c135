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

/// Traces up to `packet_size` rays as one packet, and updates their hits where it finds closer ones. Does nothing and
/// returns false if the rays are too incoherent for a packet to pay. `Query::next` is not supported.
template <Query query>
bool trace_packet(const PacketContext& packet);

}  // namespace smear
