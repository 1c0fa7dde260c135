#pragma once

#include <functional>
#include <memory>
#include <span>

#include "base/place.hpp"
#include "formats/npz.hpp"
#include "scene/key_times.hpp"
#include "scene/timeline.hpp"

namespace smear {

/// The arrays of one or more .npz files, where a later file's replace those of the same name.
struct ArraySet {
    NpzArrays arrays;
    /// The files' names, for messages.
    std::string source;

    void add(const ArraySet& later);

    /// Null if there is none.
    [[nodiscard]] const NpzArray* find(std::string_view name) const;
    /// Throws `InputError` if there is none.
    [[nodiscard]] const NpzArray& at(std::string_view name) const;
    /// Refuses an array that has none of these names. One that ends in a slash stands for all that start with it.
    void allow(std::span<const std::string_view> names) const;
    /// Of the arrays' names and digests, but for those that `skips` picks.
    [[nodiscard]] std::uint64_t digest(bool (*skips)(std::string_view name) = nullptr) const;

    /// The seconds that the array `times` or `frames` gives, which never decrease. Empty if there is neither.
    [[nodiscard]] std::vector<double> times(const Timeline& timeline) const;
};

/// A shape at one time, as arrays.
struct ArrayKey {
    double time = 0;
    std::shared_ptr<const ArraySet> arrays;
    /// The index along the first axis of the arrays that have an axis of time.
    std::size_t row = 0;
    /// The shape holds until the next key.
    bool holds = false;
    /// In place of `arrays`, for those that are made on demand. Such keys must hold wherever the topology changes.
    std::function<std::shared_ptr<const ArraySet>()> make_arrays{};

    /// The same key, with its `arrays`.
    [[nodiscard]] ArrayKey made() const { return {time, arrays ? arrays : make_arrays(), row, holds}; }
};

/// Throws `InputError` for an array that is unknown, missing or of the wrong shape. `times` is 0 if there are none.
using CheckShapes = std::function<void(const ArraySet&, std::size_t times)>;

/// One key for each of the set's times, or one at `time` if it has none.
std::vector<ArrayKey> array_keys_of(const std::shared_ptr<const ArraySet>& arrays, double time,
                                    const Timeline& timeline, const CheckShapes& check);

/// `keys` are in order of time. Those that agree in `topology` can be blended.
KeyTimes key_times_of(std::span<const ArrayKey> keys, std::uint64_t (*topology)(const ArraySet&));

/// How many `points` the set has at each time. Throws `InputError` if they are of the wrong shape.
std::size_t count_points(const ArraySet& set, std::size_t times);

/// Fails unless all `indices`, which are of `array`, are below the `count` of `what`.
void check_below(const NpzArray& array, std::span<const std::uint32_t> indices, std::size_t count,
                 std::string_view what);

}  // namespace smear
