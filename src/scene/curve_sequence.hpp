#pragma once

#include <functional>
#include <map>
#include <optional>

#include "geometry/curves.hpp"
#include "scene/key_times.hpp"

namespace smear {

/// Curves or points at one time or at several. A key is loaded when it is needed, and stays in memory only while it is
/// in use. Safe to share among threads.
class CurveSequence : public KeyTimes {
public:
    struct Source {
        /// The point of object space that all positions are measured from.
        Vec3d origin;
        /// Those of the first run.
        std::shared_ptr<const Curves> first;
        /// For the first key of any later run.
        std::function<std::shared_ptr<const Curves>(std::size_t key)> load_run;
        /// For any other key of the run that has those curves.
        std::function<CurvePose(std::size_t key, const Curves&)> load_pose;
    };

    CurveSequence(KeyTimes times, Source source)
        : KeyTimes(std::move(times)), source_(std::move(source)), runs_{{0, source_.first}} {}
    /// Curves that never move.
    explicit CurveSequence(std::shared_ptr<const Curves> curves, const Vec3d& origin = {})
        : CurveSequence({{0.0}, {0}}, {origin, std::move(curves)}) {}

    [[nodiscard]] const Vec3d& origin() const { return source_.origin; }
    [[nodiscard]] bool varies() const { return times().size() > 1; }
    /// Those of that key's run.
    [[nodiscard]] std::shared_ptr<const Curves> curves(std::size_t key = 0) const;
    [[nodiscard]] std::shared_ptr<const CurvePose> pose(std::size_t key) const;
    /// In object space, over that span.
    [[nodiscard]] Box3d bounds(TimeSpan span) const;

private:
    Source source_;
    mutable std::mutex mutex_;
    mutable std::map<std::size_t, std::weak_ptr<const Curves>> runs_;
    mutable std::map<std::size_t, std::weak_ptr<const CurvePose>> poses_;
};

/// An object's curves or points.
struct CurveShape {
    /// Never null.
    std::shared_ptr<const CurveSequence> keys;
    /// In seconds.
    double delay = 0;
};

/// Follows places on curves through time. It keeps the keys that it has read.
class CurveFollower {
public:
    explicit CurveFollower(CurveShape shape) : shape_(std::move(shape)) {}

    /// How far, in object space, the axis moves at `u` along a primitive. Nothing if the topology changes in between.
    [[nodiscard]] std::optional<Vec3d> shift(std::uint32_t primitive, float u, double from, double to);

private:
    CurveShape shape_;
    std::map<std::size_t, std::shared_ptr<const Curves>> runs_;
    std::map<std::size_t, std::shared_ptr<const CurvePose>> poses_;
};

}  // namespace smear
