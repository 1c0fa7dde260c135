#pragma once

#include <span>

#include "base/place.hpp"
#include "formats/npz.hpp"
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

}  // namespace smear
