#pragma once

// Mattes to the Cryptomatte specification, version 1.2 (Friedman and Jones).

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "film/object_names.hpp"
#include "smear/image.hpp"

namespace smear {

/// MurmurHash3_x86_32 with seed 0.
std::uint32_t murmur_hash(std::string_view text);

/// The id of a name: its hash as a float that is neither denormal, infinite nor NaN.
float matte_id(std::string_view name);

inline constexpr std::size_t matte_ranks = 6;

/// Puts `prefix` before the names by which an image's metadata knows its mattes, as a multilayer file needs.
void rename_matte_layers(Image& image, const std::string& prefix);

/// The ids of a scene's objects or materials, for one row of `pass_table`.
class MatteNames {
public:
    MatteNames(const Scene& scene, std::size_t row);

    [[nodiscard]] float id_of(std::uint32_t object) const { return ids_[names_.number_of(object) - 1]; }
    /// Adds the manifest and the other metadata.
    void describe(Image& image) const;

private:
    std::string_view layer_;
    ObjectNames names_;
    /// The id of the name with number n is at index n - 1.
    std::vector<float> ids_;
};

/// How much of one pixel each id covers.
class MatteCoverage {
public:
    void add(float id, double weight);
    /// An id and a coverage for each rank, greatest coverage first, for a total weight of `whole`.
    [[nodiscard]] std::array<float, 2 * matte_ranks> ranked(double whole) const;

private:
    std::vector<std::pair<double, float>> weights_and_ids_;
};

}  // namespace smear
