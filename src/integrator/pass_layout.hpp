#pragma once

#include <span>
#include <string>
#include <vector>

#include "geometry/mesh.hpp"
#include "scene/passes.hpp"

namespace smear {

/// Where the passes of `PassSource::samples` lie among the floats of one sample. Every number here is such an offset.
struct PassLayout {
    /// A name for each float.
    std::vector<std::string> channels;
    /// What a sample starts with.
    std::vector<float> blank;
    /// For each row of `pass_table`, where it starts and ends.
    std::array<std::uint32_t, pass_table.size() + 1> starts{};

    /// The red of the light group of each object and each light. They are empty without that pass.
    std::vector<std::uint32_t> object_groups;
    std::vector<std::uint32_t> light_groups;
    std::uint32_t sun_group = no_index;
    std::uint32_t environment_group = no_index;

    struct Aov {
        std::uint32_t start = 0;
        /// It is R, G, B and A, and not one number.
        bool is_color = false;
    };
    /// For each material, the places of its graph's `aovs`. It is empty without that pass.
    std::vector<std::vector<Aov>> aovs;

    static constexpr std::size_t light_row = row_of_pass("light"), groups_row = row_of_pass("light_groups");
    /// Within the pass `light`. Before them, each `LobeKind` has its direct and then its indirect light.
    static constexpr std::uint32_t emission = 24, environment = 27;

    [[nodiscard]] std::size_t width() const { return blank.size(); }
    [[nodiscard]] bool has(std::size_t row) const { return starts[row + 1] > starts[row]; }

    /// Adds light that the camera sees in the background to a sample, or to a sum of them.
    template <class Number>
    void add_backdrop(Number* sample, const Vec3<Number>& color) const {
        for (int c = 0; c < 3; ++c) {
            if (has(light_row)) sample[starts[light_row] + environment + c] += color[c];
            if (has(groups_row)) sample[environment_group + c] += color[c];
        }
    }
};

/// The floats of some samples, one sample after the other.
struct PassSamples {
    /// Null if there are none.
    const PassLayout* layout = nullptr;
    std::span<float> values;
};

}  // namespace smear
