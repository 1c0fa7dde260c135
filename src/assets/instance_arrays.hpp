#pragma once

#include "assets/array_set.hpp"
#include "scene/instancer.hpp"

namespace smear {

/// How many instances the arrays hold, which takes no reading of their numbers. Throws `InputError`.
std::size_t count_instances(const ArraySet& arrays);

/// `prototypes` is how many nodes they may be copies of. Throws `InputError`.
Instancer read_instancer(const ArraySet& arrays, std::size_t prototypes, const Timeline& timeline);

}  // namespace smear
