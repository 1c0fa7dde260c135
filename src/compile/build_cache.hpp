#pragma once

#include <tbb/parallel_for.h>

#include <map>
#include <memory>
#include <vector>

#include "accel/tlas.hpp"
#include "base/cancel.hpp"
#include "geometry/tangents.hpp"
#include "lights/environment_map.hpp"
#include "scene/scene.hpp"

namespace smear {

/// A cache of values that are slow to build, keyed by their inputs.
template <class Key, class Value>
class Memo {
public:
    /// Returns a value for each of `keys`, which may repeat. It first evicts all other keys, and then builds the
    /// missing values in parallel, calling `build(i)` for `keys[i]`.
    template <class Build>
    std::vector<Value> keep_only(std::vector<Key> keys, const Build& build) {
        std::map<Key, std::optional<Value>> kept;
        std::vector<std::optional<Value>*> slots;
        std::vector<std::size_t> missing;
        for (Key& key : keys) {
            const auto [entry, is_first] = kept.try_emplace(std::move(key));
            if (is_first) {
                if (const auto known = values_.find(entry->first); known != values_.end())
                    entry->second = known->second;
                if (!entry->second) missing.push_back(slots.size());
            }
            slots.push_back(&entry->second);
        }
        values_ = std::move(kept);
        builds_ += missing.size();
        tbb::parallel_for(std::size_t{0}, missing.size(), [&](std::size_t i) {
            throw_if_cancelled();
            *slots[missing[i]] = build(missing[i]);
        });
        std::vector<Value> values(slots.size());
        std::ranges::transform(slots, values.begin(), [](const std::optional<Value>* slot) { return **slot; });
        return values;
    }

    /// How many it has built so far.
    [[nodiscard]] std::size_t builds() const { return builds_; }

private:
    /// A value is missing if its build was cancelled.
    std::map<Key, std::optional<Value>> values_;
    std::size_t builds_ = 0;
};

/// What one `PreparedScene` leaves for the next, so that an edit of the scene rebuilds only what it changed. Keys own
/// their meshes and bitmaps, so an address cannot be reused for another.
struct BuildCache {
    /// The meshes that are baked into one space, each with its matrix.
    using BakedParts = std::vector<std::pair<MeshPointer, std::array<double, 12>>>;

    Memo<MeshPointer, std::shared_ptr<const Blas>> blases;
    Memo<BakedParts, std::shared_ptr<const BakedTriangles>> baked_bvhs;
    Memo<BakedParts, std::shared_ptr<const Blas>> assembly_blases;
    /// Keyed by the mesh and whether it is skinned.
    Memo<std::pair<MeshPointer, bool>, std::shared_ptr<const SkinBvh>> skin_bvhs;
    Memo<std::shared_ptr<const Curves>, std::shared_ptr<const CurveBvh>> curve_bvhs;
    /// Null where the mesh needs none.
    Memo<std::pair<MeshPointer, std::vector<UvSet>>, MeshPointer> meshes_with_tangents;
    /// The environment's images, the digest of its graph, and whether MIS is compensated.
    using EnvironmentKey = std::tuple<std::vector<std::shared_ptr<const void>>, std::uint64_t, bool>;
    Memo<EnvironmentKey, std::shared_ptr<const EnvironmentMap>> environment_maps;
    /// The cache for the `PreparedScene` of the volumes' boundaries.
    std::unique_ptr<BuildCache> of_volumes;

    /// How many BVHs over primitives have been built so far.
    [[nodiscard]] std::size_t bvh_builds() const {
        return blases.builds() + baked_bvhs.builds() + assembly_blases.builds() + skin_bvhs.builds() +
               curve_bvhs.builds() + (of_volumes ? of_volumes->bvh_builds() : 0);
    }
};

}  // namespace smear
