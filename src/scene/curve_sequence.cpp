#include "scene/curve_sequence.hpp"

namespace smear {

std::shared_ptr<const Curves> CurveSequence::curves(std::size_t key) const {
    const std::scoped_lock lock(mutex_);
    std::weak_ptr<const Curves>& known = runs_[run_starts()[key]];
    std::shared_ptr<const Curves> own = known.lock();
    if (!own) known = own = source_.load_run(run_starts()[key]);
    return own;
}

std::shared_ptr<const CurvePose> CurveSequence::pose(std::size_t key) const {
    const std::shared_ptr<const Curves> run = curves(key);
    if (key == run_starts()[key]) return run->rest;
    const std::scoped_lock lock(mutex_);
    std::weak_ptr<const CurvePose>& known = poses_[key];
    std::shared_ptr<const CurvePose> own = known.lock();
    if (!own) known = own = std::make_shared<const CurvePose>(source_.load_pose(key, *run));
    return own;
}

Box3d CurveSequence::bounds(TimeSpan span) const {
    Box3d box;
    for (const Run& run : runs_within(span)) {
        const std::shared_ptr<const Curves> held = curves(run.first);
        for (auto [key, last] = keys_within(run, span); key <= last; ++key) {
            const Box3f own = pose(key)->box;
            box.grow(Box3d{own.low.as<double>() + origin(), own.high.as<double>() + origin()});
        }
    }
    return box;
}

std::optional<Vec3d> CurveFollower::shift(std::uint32_t primitive, float u, double from, double to) {
    const CurveSequence& keys = *shape_.keys;
    if (!keys.varies()) return Vec3d{};
    const std::vector<KeyTimes::Run> runs =
        keys.runs_within({min(from, to) - shape_.delay, max(from, to) - shape_.delay});
    if (runs.size() > 1) return std::nullopt;
    std::shared_ptr<const Curves>& curves = runs_[runs[0].first];
    if (!curves) curves = keys.curves(runs[0].first);
    const std::vector<Float4>& rest = curves->rest->points;
    // A hit within rounding of a run's start may be of the run before.
    if (primitive + curves->stride() >= rest.size() || (curves->stride() > 0 && ends_curve(rest[primitive])))
        return std::nullopt;
    const auto pose = [&](std::size_t key) -> const CurvePose& {
        std::shared_ptr<const CurvePose>& own = poses_[key];
        return *(own ? own : own = keys.pose(key));
    };
    const auto axis_at = [&](double time) {
        const auto [first, last] = keys.keys_within(runs[0], {time, time});
        const double start = keys.times()[first],
                     share = first == last ? 0 : (time - start) / (keys.times()[last] - start);
        return position_of(curves->between(pose(first), pose(last), static_cast<float>(share)).segment(primitive).at(u))
            .as<double>();
    };
    return axis_at(to - shape_.delay) - axis_at(from - shape_.delay);
}

}  // namespace smear
