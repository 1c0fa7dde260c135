#include <gtest/gtest.h>

#include "compile/frame.hpp"
#include "support/array_files.hpp"
#include "support/random.hpp"
#include "support/scene_text.hpp"
#include "support/tracing.hpp"

namespace smear {
namespace {

struct Bead {
    Vec3d center;
    double radius = 0;

    Bead operator+(const Bead& other) const { return {center + other.center, radius + other.radius}; }
    Bead operator*(double weight) const { return {center * weight, radius * weight}; }
};

/// Gently bent strands of 7 control points, at the times 0, 0.5 and 1.
class Strands {
public:
    static constexpr std::size_t count = 12, size = 7, keys = 3;

    explicit Strands(Random& random) : beads_(keys * count * size) {
        for (std::size_t strand = 0; strand < count; ++strand) {
            const Vec3d root = random.point(1), way = random.direction() * 0.3;
            const double radius = random.between(0.03, 0.08);
            for (std::size_t key = 0; key < keys; ++key) {
                Vec3d place = root + random.point(0.2), step = way;
                for (std::size_t i = 0; i < size; ++i, step += random.point(0.06), place += step)
                    beads_[(key * count + strand) * size + i] = {place, radius * random.between(0.9, 1.1)};
            }
        }
    }

    [[nodiscard]] NpyFiles arrays(bool are_points) const {
        std::vector<double> points, radii;
        for (const auto& [center, radius] : beads_) {
            points.insert(points.end(), {center.x, center.y, center.z});
            radii.push_back(radius);
        }
        NpyFiles files{{"points", npy_of({keys, count * size, 3}, points)},
                       {"radii", npy_of({keys, count * size}, radii)},
                       {"times", npy_of({keys}, {0, 0.5, 1})}};
        if (!are_points) files["curve_sizes"] = npy_of({count}, std::vector<int>(count, size));
        return files;
    }

    /// Spheres along one strand, by the textbook's basis functions. With no basis they are its control points.
    [[nodiscard]] std::vector<Bead> sweep(std::size_t strand, std::string_view basis, double time) const {
        const std::size_t key = time < 0.5 ? 0 : 1;
        const double share = time * 2 - static_cast<double>(key);
        std::vector<Bead> p, swept;
        for (std::size_t i = (key * count + strand) * size; p.size() < size; ++i)
            p.push_back(beads_[i] * (1 - share) + beads_[i + count * size] * share);
        if (basis.empty()) return p;
        const bool mirrors = basis == "b-spline", is_bezier = basis == "bezier";
        if (!is_bezier) {
            p.push_back(mirrors ? p[size - 1] * 2 + p[size - 2] * -1 : p.back());
            p.insert(p.begin(), mirrors ? p[0] * 2 + p[1] * -1 : p.front());
        }
        const int steps = is_bezier ? 60 : 20;
        for (std::size_t i = 0; i + 3 < p.size(); i += is_bezier ? 3 : 1) {
            for (int step = i == 0 ? 0 : 1; step <= steps; ++step) {
                const auto [a, b, c, d] = weights(basis, static_cast<double>(step) / steps);
                swept.push_back(p[i] * a + p[i + 1] * b + p[i + 2] * c + p[i + 3] * d);
            }
        }
        return swept;
    }

private:
    static std::array<double, 4> weights(std::string_view basis, double u) {
        const double v = 1 - u;
        if (basis == "linear") return {0, v, u, 0};
        if (basis == "bezier") return {v * v * v, 3 * u * v * v, 3 * u * u * v, u * u * u};
        if (basis == "b-spline")
            return {v * v * v / 6, (u * u * (3 * u - 6) + 4) / 6, (v * v * (3 * v - 6) + 4) / 6, u * u * u / 6};
        return {-u * v * v / 2, (u * u * (3 * u - 5) + 2) / 2, (v * v * (3 * v - 5) + 2) / 2, -v * u * u / 2};
    }

    std::vector<Bead> beads_;
};

/// Where a ray of unit length may first hit, and where it must have.
struct HitRange {
    double earliest = infinity;
    double latest = infinity;

    /// Radii may be off by the share `slack`.
    void add(const std::vector<Bead>& beads, const Vec3d& from, const Vec3d& way, double slack, bool is_ribbon) {
        const auto gap = [&](std::size_t i) { return length(cross(beads[i].center - from, way)); };
        for (std::size_t i = 0; i < beads.size(); ++i) {
            const double own = gap(i), depth = dot(beads[i].center - from, way), radius = beads[i].radius;
            if (own > radius * (1 + slack)) continue;
            earliest = min(earliest, depth - sqrt(square(radius * (1 + slack)) - square(own)));
            if (own > radius * (1 - slack)) continue;
            if (!is_ribbon) {
                latest = min(latest, depth - sqrt(square(radius * (1 - slack)) - square(own)));
            } else if (i > 1 && i + 2 < beads.size() && own < gap(i - 1) && own < gap(i + 1)) {
                latest = min(latest, depth + radius * 2);
            }
        }
    }
};

void expect_as_brute_force(std::string_view shape, std::string_view basis, Random& random) {
    const Strands strands(random);
    const TempFolder folder;
    write_npz(folder / "s.npz", strands.arrays(basis.empty()));
    const std::string node = basis.empty()
                                 ? R"("type": "points")"
                                 : fmt::format(R"("type": "curves", "shape": "{}", "basis": "{}")", shape, basis);
    const Scene scene =
        load_scene(
            folder.write(
                "s.json",
                scene_with(fmt::format(
                    R"("graph": [{{{}, "file": "s.npz", "transform": {{"keyframes": [{{"time": 0, "rotate": [0, 0, 0]}},
           {{"time": 1, "rotate": {}, "translate": {}}}]}}}}])",
                    node, json_of(random.point(170)), json_of(random.point(1))))))
            .whole;
    const TimeSpan span{random.between(0, 0.4), random.between(0.6, 1)};
    const PreparedScene prepared(scene, {});
    const Frame frame(prepared, {span}, 1e4);

    Tracing tracing;
    std::vector<HitRange> expected;
    const Vec3d eye = random.direction() * 12.0;
    while (expected.size() < 90) {
        const float time = random.unit();
        const Affine placed = scene.rig->world_matrix(scene.objects[0].node, span.at(time));
        const std::vector<Bead> aim = strands.sweep(random.below(Strands::count), basis, span.at(time));
        const Vec3d way =
            normalize(placed.apply(aim[random.below(static_cast<int>(aim.size()))].center + random.point(0.09)) - eye);
        tracing.add(eye, way, time);
        HitRange& range = expected.emplace_back();
        for (std::size_t i = 0; i < Strands::count; ++i)
            range.add(strands.sweep(i, basis, span.at(time)), placed.unapply(eye),
                      placed.unapply(eye + way) - placed.unapply(eye), basis.empty() ? 0.002 : 0.12, shape == "ribbon");
    }
    EXPECT_GT(std::ranges::count_if(expected, [](const HitRange& range) { return range.latest < infinity; }), 15);
    EXPECT_GT(std::ranges::count(expected, infinity, &HitRange::earliest), 5);
    for (const bool as_packet : {false, true}) {
        tracing.rays->is_coherent = as_packet;
        for (const Query query : {Query::closest, Query::any}) {
            tracing.traversal.trace(frame.tlas(), query, *tracing.rays, infinity_f, *tracing.hits);
            for (std::size_t i = 0; i < expected.size(); ++i) {
                const Hit hit = (*tracing.hits)[i];
                ASSERT_EQ(hit.instance == no_index ? expected[i].latest == infinity : expected[i].earliest < infinity,
                          true)
                    << i;
                if (query == Query::any || hit.instance == no_index) continue;
                ASSERT_GE(hit.distance, expected[i].earliest - 1e-4) << i;
                ASSERT_LE(hit.distance, expected[i].latest + 1e-4) << i;
            }
        }
    }
}

TEST(CurveBvh, FindsWhatBruteForceFindsAtRandomTimes) {
    Random random(31);
    for (const std::string_view shape : {"tube", "ribbon"}) {
        for (const std::string_view basis : {"linear", "catmull-rom", "b-spline", "bezier"}) {
            SCOPED_TRACE(fmt::format("{} {}", basis, shape));
            expect_as_brute_force(shape, basis, random);
        }
    }
}

TEST(CurveBvh, FindsThePointsThatBruteForceFindsAtRandomTimes) {
    Random random(32);
    for (int trial = 0; trial < 8; ++trial) expect_as_brute_force("", "", random);
}

}  // namespace
}  // namespace smear
