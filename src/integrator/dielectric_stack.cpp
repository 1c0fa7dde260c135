#include "integrator/dielectric_stack.hpp"

#include <algorithm>

#include "geometry/mesh.hpp"

namespace smear {

std::uint32_t DielectricStack::current_material(const MaterialTable& materials) const {
    std::uint32_t best = no_index;
    for (const Solid& solid : std::span(solids_).first(count_)) {
        if (best == no_index || materials[solid.material].priority >= materials[best].priority) best = solid.material;
    }
    return best;
}

// One solid may be made of several nodes, and one mesh may have a different material on each side. So either may match,
// and the material counts for more.
std::uint32_t DielectricStack::find(const Face& face) const {
    std::uint32_t best = count_;
    int best_likeness = 1;
    for (std::uint32_t i = 0; i < count_; ++i) {
        const int likeness = 2 * int{solids_[i].material == face.material} + int{solids_[i].geometry == face.geometry};
        if (likeness < best_likeness) continue;
        best = i;
        best_likeness = likeness;
    }
    return best;
}

bool DielectricStack::admit(const Face& face) {
    if (face.entering || find(face) < count_ || count_ == solids_.size()) return false;
    std::copy_backward(solids_.begin(), solids_.begin() + count_, solids_.begin() + count_ + 1);
    solids_[0] = {face.geometry, face.material};
    ++count_;
    return true;
}

void DielectricStack::cross(const Face& face) {
    const std::uint32_t dropped = !face.entering ? find(face) : count_ == solids_.size() ? 0 : count_;
    if (dropped < count_) {
        std::copy(solids_.begin() + dropped + 1, solids_.begin() + count_, solids_.begin() + dropped);
        --count_;
    }
    if (face.entering) solids_[count_++] = {face.geometry, face.material};
}

}  // namespace smear
