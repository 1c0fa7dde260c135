#pragma once

#include <algorithm>
#include <cassert>
#include <new>

#include "materials/clearcoat_lobe.hpp"
#include "materials/diffuse_lobe.hpp"
#include "materials/facet_lobes.hpp"
#include "materials/glass_lobe.hpp"
#include "materials/hair_lobes.hpp"
#include "materials/matte_lobes.hpp"
#include "materials/sheen_lobe.hpp"
#include "materials/specular_lobe.hpp"
#include "materials/thin_transmission_lobe.hpp"

namespace smear {

/// A BSDF lobe, and the lanes that have it.
template <Lobe Type>
struct Closure {
    using LobeType = Type;

    Mask8 lanes;
    Type lobe;
    /// The probability that sampling selects this lobe.
    Float8 chance = 1.0F;
};

/// The closure list of eight hits. The BSDF is the sum of the closures, which may be of any of these types.
template <Lobe... Types>
class ClosuresOf {
public:
    static constexpr std::size_t capacity = sizeof...(Types);

    /// It leaves its slots unset.
    ClosuresOf() {}  // NOLINT(modernize-use-equals-default)

    /// The returned reference stays valid as more closures are added.
    template <class Type>
    SMEAR_INLINE Closure<Type>& add(Mask8 lanes, const Type& lobe) {
        assert(size_ < capacity);
        static_assert(index_of<Type> < capacity && alignof(Closure<Type>) <= alignof(Slot) &&
                      std::is_trivially_copyable_v<Closure<Type>>);
        types_[size_] = index_of<Type>;
        return *new (&slots_[size_++]) Closure<Type>{lanes, lobe};
    }

    [[nodiscard]] bool empty() const { return size_ == 0; }

    /// Calls `visit` with each closure that is active in any lane.
    template <class Visit>
    SMEAR_INLINE void for_each(const Visit& visit) const {
        for (std::size_t i = 0; i < min(size_, capacity); ++i)
            static_cast<void>((visit_as<const Closure<Types>>(types_[i], slots_[i], visit) || ...));
    }
    template <class Visit>
    SMEAR_INLINE void for_each(const Visit& visit) {
        for (std::size_t i = 0; i < min(size_, capacity); ++i)
            static_cast<void>((visit_as<Closure<Types>>(types_[i], slots_[i], visit) || ...));
    }

    /// Sets the selection probabilities in `lanes` in proportion to each lobe's albedo. Every other lane must have only
    /// one closure.
    SMEAR_INLINE void set_selection_probabilities(Mask8 lanes) {
        Float8 total = 0.0F;
        for_each([&](auto& closure) { total = total + select(closure.lanes, closure.lobe.albedo(), 0.0F); });
        total = max(total, std::numeric_limits<float>::min());
        for_each([&](auto& closure) { closure.chance = select(lanes, closure.lobe.albedo() / total, 1.0F); });
    }

    /// Adds those of `other`, with lane i taken from lane `order[i]`.
    SMEAR_INLINE void add_permuted(const ClosuresOf& other, Uint8 order) {
        other.for_each([&](const auto& closure) __attribute__((always_inline)) {
            add(permute(closure.lanes, order), permute_each(closure.lobe, order)).chance =
                permute(closure.chance, order);
        });
    }

private:
    template <class Type>
    static constexpr std::uint32_t index_of = [] {
        constexpr std::array same{std::is_same_v<Type, Types>...};
        return static_cast<std::uint32_t>(std::ranges::find(same, true) - same.begin());
    }();

    template <class Held, class Bytes, class Visit>
    SMEAR_INLINE static bool visit_as(std::uint32_t type, Bytes& slot, const Visit& visit) {
        if (type != index_of<typename Held::LobeType>) return false;
        if (Held& closure = *std::launder(reinterpret_cast<Held*>(&slot)); any(closure.lanes)) visit(closure);
        return true;
    }

    /// Room for any closure. It is no `std::variant`, since GCC fills those with zeros, which took half of a BSDF's
    /// set-up.
    struct alignas(Float8) Slot {
        std::array<std::byte, std::max({sizeof(Closure<Types>)...})> bytes;
    };

    std::array<Slot, capacity> slots_;
    std::array<std::uint32_t, capacity> types_;
    std::size_t size_ = 0;
};

using Closures = ClosuresOf<DiffuseLobe, SpecularLobe, GlassLobe, ThinTransmissionLobe, SheenLobe, ClearcoatLobe>;
/// For the hits whose materials are `MaterialRow::extended`.
using ExtendedClosures =
    ClosuresOf<RoughDiffuseLobe, TranslucentLobe, ToonLobe<LobeKind::diffuse>, ToonLobe<LobeKind::glossy>,
               SubsurfaceLobe, FacetLobe, FacetGlassLobe, ThinTransmissionLobe, SheenLobe, MicrofiberLobe, VelvetLobe,
               ClearcoatLobe, HairLobe, FibreLobe>;

}  // namespace smear
