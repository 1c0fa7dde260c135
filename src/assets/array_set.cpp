#include "assets/array_set.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/fingerprint.hpp"
#include "base/words.hpp"

namespace smear {

void ArraySet::add(const ArraySet& later) {
    for (const auto& [name, array] : later.arrays) arrays.insert_or_assign(name, array);
    source += (source.empty() ? "" : " and ") + later.source;
}

const NpzArray* ArraySet::find(std::string_view name) const {
    const auto found = arrays.find(name);
    return found != arrays.end() ? &found->second : nullptr;
}

const NpzArray& ArraySet::at(std::string_view name) const {
    if (const NpzArray* array = find(name)) return *array;
    throw InputError(fmt::format(R"({}: the array "{}" is missing)", source, name));
}

void ArraySet::allow(std::span<const std::string_view> names) const {
    for (const auto& entry : arrays) {
        const auto fits = [&](std::string_view known) {
            return known.ends_with('/') ? entry.first.starts_with(known) : entry.first == known;
        };
        if (std::ranges::none_of(names, fits)) entry.second.fail("unknown array; " + suggest(entry.first, names));
    }
}

std::uint64_t ArraySet::digest(bool (*skips)(std::string_view)) const {
    Fingerprint digest;
    for (const auto& [name, array] : arrays) {
        if (skips != nullptr && skips(name)) continue;
        digest.add(name);
        digest.add_word(array.digest());
    }
    return digest.value();
}

std::vector<double> ArraySet::times(const Timeline& timeline) const {
    const NpzArray *seconds = find("times"), *frames = find("frames"), *given = seconds != nullptr ? seconds : frames;
    if (given == nullptr) return {};
    if (seconds != nullptr && frames != nullptr)
        frames->fail("times and frames exclude each other; keep one of the two");
    if (given->shape().size() != 1 || given->size() == 0) given->fail_shape("(times), with at least one");
    std::vector<double> result = given->read<double>();
    if (!std::ranges::is_sorted(result)) given->fail("must be in order");
    for (double& time : result) time = frames != nullptr ? timeline.frame_start(time) : time;
    return result;
}

}  // namespace smear
