#pragma once

#include "accel/traversal_state.hpp"

namespace smear {

/// The most rays in flight in stream traversal.
inline constexpr std::size_t rays_in_flight = 112;

/// A work queue of the rays whose next traversal steps are all of one `RefKind`.
struct StepList {
    std::size_t size = 0;
    /// Byte offsets into the array of per-ray states.
    Column<Uint8, rays_in_flight> states;
    Column<Uint8, rays_in_flight> refs;
};

/// The traversal states of all rays in flight, each queued by its next step. Idle states are on the list for `done`.
class StepLists {
public:
    /// The offset of a dummy state, which absorbs the writes of inactive lanes.
    static constexpr std::uint32_t spare_state = rays_in_flight * sizeof(TraversalState);

    /// Makes all states idle. `kinds` has a bit for each `RefKind` that the scene's BVHs may hold.
    void reset(std::uint32_t kinds) {
        kinds_ = kinds;
        for (StepList& steps : lists_) steps.size = 0;
        StepList& idle = (*this)[RefKind::done];
        // Half as many give long lists too, and their states stay in cache. Curves wait for memory, and gain from more.
        state_count_ = has(RefKind::curve_block) ? rays_in_flight : rays_in_flight / 2;
        for (std::uint32_t offset = state_count_ * sizeof(TraversalState); offset > 0;)
            idle.states[idle.size++] = offset -= sizeof(TraversalState);
    }

    SMEAR_INLINE bool are_all_idle() { return (*this)[RefKind::done].size == state_count_; }

    SMEAR_INLINE StepList& operator[](RefKind kind) { return lists_[static_cast<std::size_t>(kind)]; }
    SMEAR_INLINE TraversalState& state_at(std::uint32_t offset) {
        return *reinterpret_cast<TraversalState*>(reinterpret_cast<std::byte*>(states_.data()) + offset);
    }
    SMEAR_INLINE TraversalState& state(const StepList& steps, std::size_t i) { return state_at(steps.states[i]); }

    /// The kind whose list is longest, other than `done`.
    SMEAR_INLINE RefKind longest() {
        RefKind best = RefKind::node;
#pragma GCC unroll 16
        for (std::uint32_t number = 1; number < ref_kind_count; ++number) {
            const auto kind = static_cast<RefKind>(number);
            if (kind != RefKind::done && has(kind)) best = (*this)[kind].size > (*this)[best].size ? kind : best;
        }
        return best;
    }

    /// Removes the rays from `first` on from a list, pops each one's stack, and queues it by the kind of the popped
    /// entry.
    void advance(StepList& steps, std::size_t first = 0) {
        const std::size_t end = std::exchange(steps.size, first);
        for (std::size_t i = first; i < end; ++i) steps.refs[i] = state(steps, i).pop();
        // `steps` may be refilled while it is read, since each entry read adds at most one.
        for (; first < end; first += lane_count) {
            const Uint8 states = steps.states.load(first), refs = steps.refs.load(first);
            const Uint8 kinds = select(first_lanes(end - first), refs & ref_kind_bits, ref_kind_count);
#pragma GCC unroll 16
            for (std::uint32_t kind = 0; kind < ref_kind_count; ++kind) {
                if (!has(static_cast<RefKind>(kind))) continue;
                const LaneCompactor chosen = LaneCompactor::alike(kinds, kind);
                const std::size_t at = std::exchange(lists_[kind].size, lists_[kind].size + chosen.count());
                lists_[kind].states.store(at, chosen(states));
                lists_[kind].refs.store(at, chosen(refs));
            }
        }
    }

private:
    SMEAR_INLINE bool has(RefKind kind) const {
        return kind == RefKind::node || kind == RefKind::done || (kinds_ & bit_of(kind)) != 0;
    }

    std::array<TraversalState, rays_in_flight + 1> states_;
    std::array<StepList, ref_kind_count> lists_;
    std::uint32_t kinds_ = 0;
    std::uint32_t state_count_ = 0;
};

}  // namespace smear
