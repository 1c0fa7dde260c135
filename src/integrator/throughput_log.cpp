#include "integrator/throughput_log.hpp"

#include "geometry/mesh.hpp"

namespace smear {

void ThroughputLog::add(std::uint32_t ray, const Mark& mark) {
    if (entries_.empty()) last_.fill(no_index);
    entries_.push_back({mark, std::exchange(last_[ray], static_cast<std::uint32_t>(entries_.size()))});
}

const ThroughputLog::Entry* ThroughputLog::next_entry(std::size_t ray, float distance) const {
    const Entry* next = nullptr;
    for (std::uint32_t i = entries_.empty() ? no_index : last_[ray];
         i != no_index && entries_[i].mark.distance >= distance; i = next->previous)
        next = &entries_[i];
    return next;
}

DielectricStack ThroughputLog::interior_at(std::size_t ray, float distance) const {
    const Entry* next = next_entry(ray, distance);
    return next != nullptr ? next->mark.within : DielectricStack{};
}

Rgb ThroughputLog::from_marks(std::size_t ray, float distance, const Rgb& at_hit) const {
    const Entry* next = next_entry(ray, distance);
    if (next == nullptr) return at_hit;
    const Mark* last = next->previous != no_index ? &entries_[next->previous].mark : nullptr;
    Rgb kept = last != nullptr ? last->kept : Rgb::all(1);
    const float start = last != nullptr ? last->distance : 0;
    // One homogeneous solid lies between two marks, so transmittance is interpolated exponentially.
    for (int c = 0; c < 3; ++c) {
        if (next->mark.kept[c] < kept[c])
            kept[c] *= std::pow(next->mark.kept[c] / kept[c], (distance - start) / (next->mark.distance - start));
    }
    return next->mark.throughput * kept;
}

}  // namespace smear
