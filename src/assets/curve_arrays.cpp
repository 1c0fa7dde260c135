#include "assets/curve_arrays.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/fingerprint.hpp"
#include "base/memory.hpp"

namespace smear {
namespace {

/// At the peak, for one that does not move.
constexpr double bytes_per_control_point = 64;
/// A leaf's number must fit in a `Ref`.
constexpr std::size_t most_control_points = 500'000'000;

std::size_t point_count_of(const ArraySet& set) {
    const std::vector<std::size_t>& shape = set.at("points").shape();
    return shape[shape.size() - 2];
}

std::uint64_t curve_topology(const ArraySet& set) {
    Fingerprint digest;
    digest.add_word(set.digest([](std::string_view name) {
        return name == "points" || name == "radii" || name == "times" || name == "frames";
    }));
    digest.add_word(point_count_of(set));
    return digest.value();
}

void set_starts(Curves& curves, std::span<const std::uint32_t> sizes, std::size_t point_count) {
    if (curves.form == CurveForm::points) return;
    curves.starts.reserve(sizes.size() + 1);
    std::size_t total = 0;
    for (const std::uint32_t size : sizes) {
        if (size == 0 || (size - 1) % curves.stride() != 0)
            throw InputError(fmt::format("curve {} has {} points, but needs {}", curves.starts.size(), size,
                                         size == 0 ? "at least 1" : "1 more than a multiple of 3, as a Bezier"));
        curves.starts.push_back(static_cast<std::uint32_t>(std::exchange(total, total + size)));
    }
    if (total != point_count)
        throw InputError(fmt::format("the curves have {} points in all, but there are {}", total, point_count));
    curves.starts.push_back(static_cast<std::uint32_t>(total));
}

/// `origin` is chosen if it is not set, so that the points lose the fewest digits.
template <class Number>
CurvePose pose_of(std::span<const Number> numbers, std::span<const float> radii, float usual_radius,
                  const Curves& curves, std::optional<Vec3d>& origin) {
    const auto point = [&](std::size_t i) { return Vec3d{numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]}; };
    CurvePose pose{std::vector<Float4>(numbers.size() / 3)};
    if (!origin) {
        Box3d box;
        for (std::size_t i = 0; i < pose.points.size(); ++i) box.grow(point(i));
        origin = origin_within(box);
    }
    const float sign = curves.form == CurveForm::points ? -1 : 1;
    for (std::size_t i = 0; i < pose.points.size(); ++i) {
        const Vec3f place = (point(i) - *origin).template as<float>();
        const float radius = abs(radii.empty() ? usual_radius : radii[i]);
        pose.points[i] = Float4{place.x, place.y, place.z, radius * sign};
        pose.box.grow(Box3f{place, place}.padded(radius));
    }
    for (std::size_t i = 1; i < curves.starts.size(); ++i) pose.points[curves.starts[i] - 1][3] *= -1;
    return pose;
}

CurvePose read_pose(const ArrayKey& key, const Curves& curves, float usual_radius, std::optional<Vec3d>& origin) {
    const NpzArray &points = key.arrays->at("points"), *given = key.arrays->find("radii");
    const auto row = [&](const NpzArray& array, std::size_t axes) {
        return array.shape().size() > axes ? std::optional(key.row) : std::nullopt;
    };
    const std::vector<float> radii = given != nullptr ? given->read<float>(row(*given, 1)) : std::vector<float>{};
    if (const auto bad = std::ranges::find_if(radii, [](float radius) { return radius < 0; }); bad != radii.end())
        given->fail(fmt::format("number {}: must not be negative", bad - radii.begin()));
    if (points.is_double())
        return pose_of<double>(points.read<double>(row(points, 2)), radii, usual_radius, curves, origin);
    return pose_of<float>(points.read<float>(row(points, 2)), radii, usual_radius, curves, origin);
}

std::shared_ptr<Curves> empty_curves(const CurveReading& reading) {
    auto curves = std::make_shared<Curves>();
    curves->form = reading.form;
    curves->basis = reading.basis;
    curves->has_inside = reading.form == CurveForm::points && reading.has_inside;
    return curves;
}

std::shared_ptr<const Curves> read_curves(const ArrayKey& key, const CurveReading& reading,
                                          std::optional<Vec3d>& origin) {
    const ArraySet& set = *key.arrays;
    const std::shared_ptr<Curves> curves = empty_curves(reading);
    if (const NpzArray* sizes = set.find("curve_sizes")) {
        const std::vector<std::uint32_t> numbers = sizes->read<std::uint32_t>();
        Place(set.source + ": curve_sizes").blaming("", [&] { set_starts(*curves, numbers, point_count_of(set)); });
    }
    curves->rest = std::make_shared<const CurvePose>(read_pose(key, *curves, reading.radius, origin));
    if (const NpzArray* given = set.find("material_indices"); given != nullptr && reading.materials > 0) {
        std::vector<std::uint32_t> slots = given->read<std::uint32_t>();
        check_below(*given, slots, reading.materials, "materials");
        for (std::size_t i = 1; i < curves->starts.size(); ++i)
            curves->material_slots.resize(curves->starts[i], slots[i - 1]);
        if (curves->starts.empty()) curves->material_slots = std::move(slots);
    }
    for (const auto& [name, array] : set.arrays) {
        const std::size_t slash = name.find('/');
        if (slash == std::string::npos) continue;
        curves->attributes.push_back({name.substr(slash + 1),
                                      static_cast<std::uint32_t>(array.shape().size() == 2 ? array.shape()[1] : 1),
                                      array.read<float>(), name.starts_with("curve/")});
    }
    return curves;
}

}  // namespace

void check_curve_shapes(const ArraySet& set, std::size_t times, CurveForm form) {
    static constexpr auto names = std::to_array<std::string_view>(
        {"points", "radii", "material_indices", "times", "frames", "point/", "curve/", "curve_sizes"});
    const bool are_points = form == CurveForm::points;
    set.allow(std::span(names).first(names.size() - (are_points ? 2 : 0)));
    const std::size_t points = count_points(set, times), curves = are_points ? points : set.at("curve_sizes").size();
    if (points > most_control_points) set.at("points").fail("is beyond the limit of 500 million");
    require_memory(static_cast<double>(points) * bytes_per_control_point, fmt::format("{} points", points));
    for (const auto& [name, array] : set.arrays) {
        const std::vector<std::size_t>& shape = array.shape();
        const std::size_t count = name == "radii" || name.starts_with("point/") ? points : curves;
        if (name == "radii" && times > 0 && shape == std::vector{times, points}) continue;
        if ((name == "radii" || name == "material_indices" || name == "curve_sizes") && shape != std::vector{count})
            array.fail_shape(fmt::format("({})", count));
        if (name.find('/') == std::string::npos) continue;
        const bool is_uv = name.substr(name.find('/')) == "/uv";
        const std::size_t width = shape.size() == 2 ? shape[1] : 1;
        if (shape.empty() || shape.size() > 2 || shape[0] != count || (is_uv ? width != 2 : width < 1 || width > 4))
            array.fail_shape(fmt::format("({}, {})", count, is_uv ? "2" : "1 to 4"));
    }
}

std::shared_ptr<const CurveSequence> curve_sequence_of(std::vector<ArrayKey> keys, const CurveReading& reading) {
    std::optional<Vec3d> origin;
    std::shared_ptr<const Curves> first = read_curves(keys.front().made(), reading, origin);
    KeyTimes times = key_times_of(keys, curve_topology);
    const auto all = std::make_shared<const std::vector<ArrayKey>>(std::move(keys));
    return std::make_shared<const CurveSequence>(
        std::move(times),
        CurveSequence::Source{origin.value_or(Vec3d{}), std::move(first),
                              [=](std::size_t key) mutable { return read_curves((*all)[key].made(), reading, origin); },
                              [=](std::size_t key, const Curves& curves) mutable {
                                  return read_pose((*all)[key].made(), curves, reading.radius, origin);
                              }});
}

std::shared_ptr<const CurveSequence> still_curves(std::span<const Vec3d> points, std::span<const float> radii,
                                                  std::span<const std::uint32_t> sizes, const CurveReading& reading) {
    const std::shared_ptr<Curves> curves = empty_curves(reading);
    set_starts(*curves, sizes, points.size());
    std::optional<Vec3d> origin;
    curves->rest = std::make_shared<const CurvePose>(pose_of<double>(
        {reinterpret_cast<const double*>(points.data()), 3 * points.size()}, radii, 0, *curves, origin));
    return std::make_shared<const CurveSequence>(curves, origin.value_or(Vec3d{}));
}

}  // namespace smear
