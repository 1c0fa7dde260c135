#pragma once

#include "accel/deformation/deforming_shape.hpp"

namespace smear {

/// Poses up to `capacity` blocks, each at its own time, to the same bits as `SkinBlock::pose`. It lists the joints of
/// all blocks and then runs flat loops over those, so that no branch depends on a block's number of joints, and the
/// long chains that evaluate the joints' matrices overlap.
template <std::size_t capacity>
class SkinPoser {
public:
    /// Entry `i` is ready after `finish`.
    SMEAR_INLINE void add(std::size_t i, const DeformingShape& shape, const SkinBlock& block, float time) {
        const void* points = &block.vertices;
        if (block.morph_count != 0) points = &(morphed_[i] = shape.morphed(block, time));
        posed_[i] = Vec3x16::all(0.0F);
        const std::size_t count = block.joint_count;
        const std::uint32_t* const numbers = block.joints().data();
        const SkinBlock::Line* const shares = block.weights();
        const ChordPath* const joints = shape.joints();
        std::size_t first = 0;
        do {
            if (size_ > terms_.size() - at_once) [[unlikely]]
                finish();
                // Those beyond the block's last joint repeat it, and are not counted.
#pragma GCC unroll 4
            for (std::size_t k = 0; k < at_once; ++k) {
                const std::size_t own = min(first + k, count - 1);
                terms_[size_ + k] = {joints + numbers[own], shares + own, points, static_cast<std::uint32_t>(i), time};
            }
            size_ += min(at_once, count - first);
        } while ((first += at_once) < count);
    }

    [[gnu::noinline]] void finish() {
        const std::size_t count = std::exchange(size_, 0);
        for (std::size_t k = 0; k < count; ++k) terms_[k].joint->values_at(terms_[k].time).store(&matrices_[k]);
        for (std::size_t k = 0; k < count; ++k) {
            const Term& term = terms_[k];
            posed_[term.block] = add_joint(posed_[term.block], matrices_[k], Float16::load(term.shares),
                                           SkinBlock::vectors_at(static_cast<const SkinBlock::Line*>(term.points)));
        }
    }

    SMEAR_INLINE const Vec3x16& operator[](std::size_t i) const { return posed_[i]; }

private:
    static constexpr std::size_t at_once = 4, most_terms = 64;

    /// One joint of one block.
    struct Term {
        const ChordPath* joint;
        const SkinBlock::Line* shares;
        const void* points;
        std::uint32_t block;
        float time;
    };

    std::array<Vec3x16, capacity> morphed_, posed_;
    alignas(Float16) std::array<SkinBlock::Line, most_terms> matrices_;
    std::array<Term, most_terms> terms_;
    std::size_t size_ = 0;
};

}  // namespace smear
