#include "assets/instance_arrays.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smear {
namespace {

std::vector<Affine> read_matrices(const NpzArray& array) {
    const std::vector<double> numbers = array.read<double>();
    const std::size_t rows = array.shape()[array.shape().size() - 2];
    std::vector<Affine> matrices(numbers.size() / (4 * rows));
    for (std::size_t i = 0; i < matrices.size(); ++i) {
        const std::span<const double> own = std::span(numbers).subspan(4 * rows * i, 4 * rows);
        const auto column = [&](std::size_t k) { return Vec3d{own[k], own[4 + k], own[8 + k]}; };
        matrices[i] = {{column(0), column(1), column(2)}, column(3)};
        if (rows == 4 && (own[12] != 0 || own[13] != 0 || own[14] != 0))
            array.fail(fmt::format(
                "matrix {}: its last row must start with three zeros; if that is its translation, transpose it", i));
    }
    return matrices;
}

}  // namespace

std::size_t count_instances(const ArraySet& arrays) {
    const NpzArray& matrices = arrays.at("matrices");
    const std::vector<std::size_t>& shape = matrices.shape();
    const std::size_t axes = shape.size();
    const bool is_timed = arrays.find("times") != nullptr || arrays.find("frames") != nullptr;
    if (axes != (is_timed ? 4 : 3) || shape[axes - 1] != 4 || (shape[axes - 2] != 3 && shape[axes - 2] != 4))
        matrices.fail_shape(is_timed ? "(times, instances, 3 or 4, 4)"
                                     : "(instances, 3 or 4, 4), unless there are times");
    return shape[axes - 3];
}

Instancer read_instancer(const ArraySet& arrays, std::size_t prototypes, const Timeline& timeline) {
    static constexpr auto names =
        std::to_array<std::string_view>({"matrices", "times", "frames", "indices", "present", "holds", "instance/"});
    arrays.allow(names);
    Instancer instancer{count_instances(arrays), arrays.times(timeline)};
    const NpzArray& matrices = arrays.at("matrices");
    if (instancer.times.empty()) {
        instancer.times = {0};
    } else if (matrices.shape()[0] != instancer.times.size()) {
        matrices.fail_shape(fmt::format("({}, instances, 3 or 4, 4), for its times", instancer.times.size()));
    }
    const auto whole_numbers = [&](std::string_view name, std::size_t times) {
        const NpzArray* array = arrays.find(name);
        if (array == nullptr) return std::vector<std::uint32_t>{};
        if (array->size() != times * instancer.count || array->shape().empty() ||
            array->shape().back() != instancer.count)
            array->fail_shape(times > 1 ? fmt::format("({}, {})", times, instancer.count)
                                        : fmt::format("({})", instancer.count));
        return array->read<std::uint32_t>();
    };
    instancer.present = whole_numbers("present", instancer.times.size());
    instancer.holds = whole_numbers("holds", instancer.times.size());
    instancer.prototypes = whole_numbers("indices", 1);
    if (!instancer.prototypes.empty() && std::ranges::max(instancer.prototypes) >= prototypes)
        arrays.at("indices").fail(fmt::format(R"(index {} is out of range: "of" has {} nodes, counted from 0)",
                                              std::ranges::max(instancer.prototypes), prototypes));
    instancer.matrices = read_matrices(matrices);
    return instancer;
}

}  // namespace smear
