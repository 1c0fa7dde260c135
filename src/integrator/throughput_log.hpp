#pragma once

#include <vector>

#include "integrator/dielectric_stack.hpp"
#include "integrator/paths.hpp"

namespace smear {

/// What each ray's throughput was on the way to its hit, for the lights and media that lie before that.
class ThroughputLog {
public:
    /// Where a ray has got to, before any surface there has weighted it.
    struct Mark {
        float distance;
        /// Without what solids have absorbed, and the share that they have left.
        Rgb throughput;
        Rgb kept;
        /// The solids that it has been within since its last mark.
        DielectricStack within;
    };

    void clear() { entries_.clear(); }
    /// A ray's marks come in order.
    void add(std::uint32_t ray, const Mark& mark);

    /// `paths` have their throughput at their hits.
    [[nodiscard]] Rgb throughput_at(const PathBatch& paths, std::size_t ray, float distance) const {
        return entries_.empty() ? paths.throughput[ray] : from_marks(ray, distance, paths.throughput[ray]);
    }
    [[nodiscard]] DielectricStack interior_at(std::size_t ray, float distance) const;

private:
    struct Entry {
        Mark mark;
        std::uint32_t previous;
    };

    /// The first that is not before `distance`, or null.
    [[nodiscard]] const Entry* next_entry(std::size_t ray, float distance) const;
    [[nodiscard]] Rgb from_marks(std::size_t ray, float distance, const Rgb& at_hit) const;

    std::vector<Entry> entries_;
    /// Of each ray. Not set while there are no entries.
    std::array<std::uint32_t, batch_capacity> last_;
};

}  // namespace smear
