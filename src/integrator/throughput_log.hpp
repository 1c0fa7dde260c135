#pragma once

#include <vector>

#include "integrator/dielectric_stack.hpp"
#include "integrator/paths.hpp"

namespace smear {

/// Records each ray's throughput at the surfaces that it passed, for the lights and media that lie before its final
/// hit.
class ThroughputLog {
public:
    /// A ray's state on reaching a surface, before that surface weights it.
    struct Mark {
        float distance;
        /// The throughput without absorption in solids, and the transmittance of those solids.
        Rgb throughput;
        Rgb kept;
        /// The solids that contain the ray between the previous mark and this one.
        DielectricStack within;
    };

    void clear() { entries_.clear(); }
    /// Whether that ray has passed no surface.
    [[nodiscard]] bool has_none(std::size_t ray) const { return entries_.empty() || last_[ray] == no_index; }
    /// A ray's marks must be added in order of distance.
    void add(std::uint32_t ray, const Mark& mark);

    /// Returns a ray's throughput at `distance`. `paths` must hold the throughput at the final hits.
    [[nodiscard]] Rgb throughput_at(const PathBatch& paths, std::size_t ray, float distance) const {
        return entries_.empty() ? paths.throughput[ray] : from_marks(ray, distance, paths.throughput[ray]);
    }
    [[nodiscard]] DielectricStack interior_at(std::size_t ray, float distance) const;

private:
    struct Entry {
        Mark mark;
        std::uint32_t previous;
    };

    /// Returns the ray's first entry at or beyond `distance`, or null.
    [[nodiscard]] const Entry* next_entry(std::size_t ray, float distance) const;
    [[nodiscard]] Rgb from_marks(std::size_t ray, float distance, const Rgb& at_hit) const;

    std::vector<Entry> entries_;
    /// The index of each ray's last entry. Not set while there are no entries.
    std::array<std::uint32_t, batch_capacity> last_;
};

}  // namespace smear
