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

std::vector<ArrayKey> array_keys_of(const std::shared_ptr<const ArraySet>& arrays, double time,
                                    const Timeline& timeline, const CheckShapes& check) {
    const std::vector<double> times = arrays->times(timeline);
    check(*arrays, times.size());
    if (times.empty()) return {{time, arrays}};
    std::vector<ArrayKey> keys;
    keys.reserve(times.size());
    for (const double own : times) keys.push_back({own, arrays, keys.size()});
    return keys;
}

KeyTimes key_times_of(std::span<const ArrayKey> keys, std::uint64_t (*topology)(const ArraySet&)) {
    std::vector<double> times;
    std::vector<std::size_t> run_starts;
    for (std::size_t i = 0; i < keys.size(); ++i) {
        const bool goes_on = i > 0 && !keys[i - 1].holds && keys[i].time > keys[i - 1].time &&
                             (!keys[i].arrays || topology(*keys[i].arrays) == topology(*keys[i - 1].arrays));
        run_starts.push_back(goes_on ? run_starts.back() : i);
        times.push_back(keys[i].time);
    }
    return {std::move(times), std::move(run_starts)};
}

std::size_t count_points(const ArraySet& set, std::size_t times) {
    const NpzArray& points = set.at("points");
    const std::vector<std::size_t>& shape = points.shape();
    if (shape.size() != (times > 0 ? 3 : 2) || shape.back() != 3 || (times > 0 && shape[0] != times))
        points.fail_shape(times > 0 ? fmt::format("({}, points, 3), for its times", times)
                                    : "(points, 3), unless there are times");
    return shape[shape.size() - 2];
}

void check_below(const NpzArray& array, std::span<const std::uint32_t> indices, std::size_t count,
                 std::string_view what) {
    if (const auto bad = std::ranges::find_if(indices, [&](std::uint32_t index) { return index >= count; });
        bad != indices.end())
        array.fail(fmt::format("number {}: index {} is out of range: there are {} {}, counted from 0",
                               bad - indices.begin(), *bad, count, what));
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
