#include "compile/placed_curves.hpp"

#include "compile/build_cache.hpp"
#include "compile/movers.hpp"

namespace smear {
namespace {

/// `shutter` is in the keys' own time.
std::vector<CurveBvh::Leg> legs_of(const CurveSequence& keys, const KeyTimes::Run& run, TimeSpan shutter) {
    const TimeSpan shown{max(shutter.start, run.during.start), min(shutter.end, run.during.end)};
    if (shown.start > shown.end || shown.start == run.during.end) return {};
    const auto [first, last] = keys.keys_within(run, shown);
    // A key within rounding of an end of the shutter would make a leg that no ray is in.
    const double least_leg = shutter.duration() * 1e-6;
    std::vector<double> stops{shown.start};
    for (std::size_t key = first; first < last && key <= last; ++key) {
        if (keys.times()[key] > stops.back() + least_leg && keys.times()[key] < shown.end - least_leg)
            stops.push_back(keys.times()[key]);
    }
    stops.push_back(shown.end);

    const auto in_shutter = [&](double time, double if_closed) {
        return static_cast<float>(shutter.duration() > 0 ? (time - shutter.start) / shutter.duration() : if_closed);
    };
    std::vector<CurveBvh::Leg> legs;
    for (std::size_t i = 0; i + 1 < stops.size(); ++i) {
        const double middle = (stops[i] + stops[i + 1]) / 2;
        const auto [from, to] = keys.keys_within(run, {middle, middle});
        const auto share = [&, start = keys.times()[from], end = keys.times()[to]](double time) {
            return static_cast<float>(end > start ? std::clamp((time - start) / (end - start), 0.0, 1.0) : 0);
        };
        legs.push_back({in_shutter(stops[i], 0), in_shutter(stops[i + 1], 1), keys.pose(from), keys.pose(to),
                        share(stops[i]), share(stops[i + 1])});
    }
    return legs;
}

}  // namespace

std::shared_ptr<const CurveBvh> bvh_at_rest(const std::shared_ptr<const Curves>& curves) {
    return std::make_shared<const CurveBvh>(curves, std::vector{CurveBvh::Leg{0, 1, curves->rest, curves->rest}});
}

std::vector<PlacedCurves> place_curves(std::span<const CurveGeometry> geometries, const Rig& rig, const Origin& origin,
                                       TimeSpan shutter) {
    std::vector<std::pair<const Curves*, double>> keys;
    keys.reserve(geometries.size());
    for (const CurveGeometry& geometry : geometries)
        keys.emplace_back(geometry.curves.get(), std::get<CurveShape>(geometry.object->shape).delay);
    const auto trees = Memo<std::pair<const Curves*, double>, std::shared_ptr<const CurveBvh>>().keep_only(
        std::move(keys), [&](std::size_t i) {
            const auto& [object, curves, run, tree] = geometries[i];
            const auto& [sequence, delay] = std::get<CurveShape>(object->shape);
            return tree ? tree
                        : std::make_shared<const CurveBvh>(curves, legs_of(*sequence, run, shutter.shifted(-delay)));
        });
    std::vector<PlacedCurves> placed;
    placed.reserve(trees.size());
    for (std::size_t i = 0; i < trees.size(); ++i) {
        const float radius = trees[i]->hull().radius();
        placed.push_back(
            {trees[i], std::make_unique<ObjectMover>(rig, *geometries[i].object, origin, radius > 0 ? radius : 1)});
    }
    return placed;
}

}  // namespace smear
