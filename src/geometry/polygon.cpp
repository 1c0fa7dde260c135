#include "geometry/polygon.hpp"

#include "geometry/polygon_sweep.hpp"

namespace smear {
namespace {

/// Up to this many corners, clipping ears is as quick as a sweep.
constexpr std::size_t most_corners_for_ears = 64;
/// The limit on the time spent on an outline that crosses itself: about a second.
constexpr std::size_t most_ear_tests = 400'000'000;

/// Projects the outline to 2D along the dominant axis of its normal, so that it runs counter-clockwise.
std::vector<Flat> flatten(std::span<const Vec3d> outline) {
    const auto relative = [&](std::size_t i) { return outline[i] - outline[0]; };
    Vec3d normal;
    for (std::size_t i = 2; i < outline.size(); ++i) normal += cross(relative(i - 1), relative(i));
    const Vec3d size = abs_each(normal);
    const int axis = size.x == max_of(size) ? 0 : size.y == max_of(size) ? 1 : 2;
    std::vector<Flat> points;
    points.reserve(outline.size());
    for (std::size_t i = 0; i < outline.size(); ++i)
        points.push_back({relative(i)[(axis + 1) % 3], relative(i)[(axis + 2) % 3] * (normal[axis] < 0 ? -1 : 1)});
    return points;
}

}  // namespace

// Ear clipping. Only a reflex vertex can lie within an ear, so a convex polygon takes linear time.
bool triangulate(std::span<const Vec3d> outline, std::vector<Corners>& triangles) {
    const std::vector<Flat> points = flatten(outline);
    const auto count = static_cast<std::uint32_t>(points.size());
    std::vector<std::uint32_t> next(count), dents;
    for (std::uint32_t i = 0; i < count; ++i) {
        next[i] = (i + 1) % count;
        if (turn_of(points[(i + count - 1) % count], points[i], points[next[i]]) < 0) dents.push_back(i);
    }
    if (!dents.empty() && count > most_corners_for_ears && triangulate_by_sweep(points, triangles)) return true;
    const auto is_ear = [&](const Corners& ear) {
        const Flat &a = points[ear[0]], &b = points[ear[1]], &c = points[ear[2]];
        return turn_of(a, b, c) >= 0 && std::ranges::none_of(dents, [&](std::uint32_t dent) {
                   const Flat& p = points[dent];
                   return p != a && p != b && p != c && turn_of(a, b, p) >= 0 && turn_of(b, c, p) >= 0 &&
                          turn_of(c, a, p) >= 0;
               });
    };
    std::uint32_t at = 0;
    std::size_t tests = 0;
    // An outline that crosses itself may have no ear. What is left of it then becomes a fan.
    for (std::uint32_t left = count, tried = 0; left >= 3;) {
        const Corners ear{at, next[at], next[next[at]]};
        tests += dents.size();
        if (tests > most_ear_tests) {
            tried = left;
            dents.clear();
        }
        if (tried < left && !is_ear(ear)) {
            at = next[at];
            ++tried;
            continue;
        }
        triangles.push_back(ear);
        next[at] = ear[2];
        std::erase(dents, ear[1]);
        if (tried < left) tried = 0;
        --left;
    }
    return tests <= most_ear_tests;
}

}  // namespace smear
