// Each pattern against a plain twin, which takes one point at a time. tests/blender compares them with Cycles.

#include <fmt/core.h>

#include <valarray>

#include "support/graphs.hpp"

namespace smear {
namespace {

using Coordinates = std::valarray<double>;

/// `hashword` of lookup3.c, for any number of words.
std::uint32_t plain_hashword(std::vector<std::uint32_t> key) {
    std::uint32_t a = 0xDEADBEEF + 4 * static_cast<std::uint32_t>(key.size()) + 13, b = a, c = a;
    const auto mix_step = [](std::uint32_t& x, std::uint32_t& y, std::uint32_t z, int bits) {
        x = (x - y) ^ std::rotl(y, bits), y += z;
    };
    for (;; key.erase(key.begin(), key.begin() + 3)) {
        const bool is_last = key.size() <= 3;
        key.resize(max<std::size_t>(key.size(), 3));
        a += key[0], b += key[1], c += key[2];
        if (is_last) break;
        mix_step(a, c, b, 4), mix_step(b, a, c, 6), mix_step(c, b, a, 8), mix_step(a, c, b, 16), mix_step(b, a, c, 19),
            mix_step(c, b, a, 4);
    }
    const auto last_step = [](std::uint32_t& x, std::uint32_t y, int bits) { x = (x ^ y) - std::rotl(y, bits); };
    last_step(c, b, 14), last_step(a, c, 11), last_step(b, a, 25), last_step(c, b, 16), last_step(a, c, 4),
        last_step(b, a, 14), last_step(c, b, 24);
    return c;
}

double plain_random(const Coordinates& key) {
    std::vector<std::uint32_t> words;
    for (const double number : key) words.push_back(std::bit_cast<std::uint32_t>(static_cast<float>(number)));
    return plain_hashword(words) / 0x1p32;
}

/// A number that depends on the point stands for the fourth coordinate, and for the only one.
Coordinates coordinates_of(const Vec3d& p, std::size_t dimensions) {
    return dimensions == 1 ? Coordinates{p.y} : Coordinates(std::array{p.x, p.y, p.z, p.y}.data(), dimensions);
}

/// Calls `visit(offset)` for each whole offset from `low` to `high`, with the first axis varying fastest.
template <class Visit>
void for_each_offset(std::size_t dimensions, int low, int high, const Visit& visit) {
    for (Coordinates offset(low, dimensions);;) {
        visit(offset);
        std::size_t axis = 0;
        for (; axis < dimensions && ++offset[axis] > high; ++axis) offset[axis] = low;
        if (axis == dimensions) return;
    }
}

Coordinates floor_each(const Coordinates& p) {
    return p.apply([](double x) { return std::floor(x); });
}

std::vector<std::uint32_t> words_of(const Coordinates& cell) {
    std::vector<std::uint32_t> words;
    for (const double x : cell) words.push_back(static_cast<std::uint32_t>(static_cast<int>(x)));
    return words;
}

double plain_perlin(const Coordinates& p) {
    const Coordinates cell = floor_each(p);
    double sum = 0;
    for_each_offset(p.size(), 0, 1, [&](const Coordinates& corner) {
        const Coordinates d = p - cell - corner;
        const std::uint32_t hash = plain_hashword(words_of(cell + corner)),
                            h = hash % std::array{16U, 8U, 16U, 32U}[p.size() - 1];
        const auto sign = [&](int bit) { return (hash >> bit & 1) != 0 ? -1 : 1; };
        double value = p.size() == 1   ? sign(3) * static_cast<int>(1 + h % 8) * d[0]
                       : p.size() == 2 ? sign(0) * d[h / 4] + 2 * sign(1) * d[1 - h / 4]
                       : p.size() == 3 ? sign(0) * d[h / 8] + sign(1) * d[h < 4                ? 1
                                                                          : h == 12 || h == 14 ? 0
                                                                                               : 2]
                                       : sign(0) * d[h / 24] + sign(1) * d[1 + h / 16] + sign(2) * d[h < 8 ? 2 : 3];
        for (const double own : d) value *= 1 - std::pow(abs(own), 3) * (10 - 15 * abs(own) + 6 * own * own);
        sum += value;
    });
    return sum * std::array{0.25, 0.6616, 0.982, 0.8344}[p.size() - 1];
}

double plain_fbm(const Coordinates& p, double detail, double roughness = 0.5) {
    if (const double whole = std::floor(detail); whole != detail)
        return std::lerp(plain_fbm(p, whole, roughness), plain_fbm(p, whole + 1, roughness), detail - whole);
    double sum = 0, most = 0;
    for (int i = 0; i <= detail; ++i) {
        sum += plain_perlin(p * std::exp2(i)) * std::pow(roughness, i);
        most += std::pow(roughness, i);
    }
    return 0.5 + sum / most / 2;
}

TEST(NoiseNode, IsPerlinNoiseInEveryDimension) {
    for (std::size_t n = 1; n <= 4; ++n) {
        expect_twins(
            fmt::format(
                R"({{"node": "noise", "dimensions": {}, "w": Y, "scale": 1.5, "detail": 1.5, "roughness": 0.7}})", n),
            [&](const Vec3d& p) { return plain_fbm(coordinates_of(p, n) * 1.5, 1.5, 0.7); });
    }
}

TEST(NoiseNode, TakesItsDetailFromEachPoint) {
    expect_twins(R"({"node": "noise", "scale": 1, "detail": X})",
                 [](const Vec3d& p) { return plain_fbm(coordinates_of(p, 3), max(p.x, 0.0)); }, 4);
}

TEST(NoiseNode, DistortsAndColoursByOtherCopies) {
    const auto copy = [](double seed) {
        return Coordinates(100.0 + 100.0 * Coordinates{plain_random({seed, 0}), plain_random({seed, 1})});
    };
    expect_twins(R"({"node": "noise", "dimensions": 2, "scale": 1, "detail": 0, "distortion": 0.5, "output": "color"})",
                 [&](const Vec3d& point) {
                     Coordinates p = coordinates_of(point, 2);
                     p += 0.5 * Coordinates{plain_perlin(p + copy(0)), plain_perlin(p + copy(1))};
                     return Vec3d{plain_fbm(p, 0), plain_fbm(p + copy(2), 0), plain_fbm(p + copy(3), 0)};
                 });
}

TEST(NoiseNode, HasMusgravesFractals) {
    const std::map<std::string, double (*)(double, double)> of_two_octaves{
        {"multifractal", [](double a, double b) { return (1 + a) * (1 + b / 2); }},
        {"hetero_terrain", [](double a, double b) { return (a + 0.6) * (1 + (b + 0.6) / 2); }},
        {"hybrid_multifractal",
         [](double a, double b) {
             return a + 0.6 + (1.5 * (a + 0.6) > 0.001 ? min(1.5 * (a + 0.6), 1.0) * (b + 0.6) / 2 : 0);
         }},
        {"ridged_multifractal", [](double a, double b) {
             return square(0.6 - abs(a)) + square(0.6 - abs(b)) * min(1.5 * square(0.6 - abs(a)), 1.0) / 2;
         }}};
    for (const auto& kind : of_two_octaves) {
        expect_twins(
            fmt::format(
                R"({{"node": "noise", "type": "{}", "scale": 1, "detail": 1, "lacunarity": 3, "offset": 0.6, "gain": 1.5}})",
                kind.first),
            [&](const Vec3d& p) {
                return kind.second(plain_perlin(coordinates_of(p, 3)), plain_perlin(coordinates_of(p, 3) * 3.0));
            });
    }
}

Coordinates plain_jitter(const Coordinates& cell) {
    const std::size_t n = cell.size();
    if (n == 1) return {plain_random(cell)};
    std::vector<std::uint32_t> v = words_of(cell);
    const auto stir = [&] {
        // Each word takes the product of two others, or in 2D of the other and a constant.
        const std::array<std::array<std::size_t, 2>, 4> others{{{1, n - 1}, {2, 0}, {0, 1}, {1, 2}}};
        for (std::size_t i = 0; i < n; ++i) v[i] += n == 2 ? v[1 - i] * 1664525 : v[others[i][0]] * v[others[i][1]];
    };
    for (std::uint32_t& word : v) word = word * 1664525 + 1013904223;
    stir();
    for (std::uint32_t& word : v) word ^= static_cast<std::uint32_t>(static_cast<std::int32_t>(word) >> 16);
    stir();
    Coordinates jitter(n);
    for (std::size_t i = 0; i < n; ++i) jitter[i] = (v[i] & 0x7FFFFFFF) / 0x1p31;
    return jitter;
}

double plain_norm(const Coordinates& v, double power = 2) {
    return std::isinf(power) ? std::abs(v).max() : std::pow(std::pow(std::abs(v), power).sum(), 1 / power);
}

/// The sites in the cells around a point, with a randomness of 0.8, nearest first if `power` is given.
std::vector<Coordinates> plain_sites(const Coordinates& p, double power = 0, int reach = 1) {
    std::vector<Coordinates> sites;
    for_each_offset(p.size(), -reach, reach, [&](const Coordinates& offset) {
        const Coordinates cell = floor_each(p) + offset;
        sites.emplace_back(cell + 0.8 * plain_jitter(cell));
    });
    if (power > 0) std::ranges::sort(sites, {}, [&](const Coordinates& site) { return plain_norm(site - p, power); });
    return sites;
}

std::string voronoi_node(std::string_view keys) {
    return fmt::format(R"({{"node": "voronoi", "scale": 1, "w": Y, "randomness": 0.8, {}}})", keys);
}

TEST(VoronoiNode, AgreesWithASearchInEveryDimension) {
    for (std::size_t n = 1; n <= 4; ++n) {
        const auto expect_feature = [&](const char* feature, const auto& twin) {
            expect_twins(voronoi_node(fmt::format(R"("dimensions": {}, "feature": "{}")", n, feature)),
                         [&](const Vec3d& point) {
                             const Coordinates p = coordinates_of(point, n);
                             return twin(p, plain_sites(p, 2));
                         });
        };
        expect_feature("f1", [](const Coordinates& p, const auto& sites) { return plain_norm(sites[0] - p); });
        expect_feature("f2", [](const Coordinates& p, const auto& sites) { return plain_norm(sites[1] - p); });
        expect_feature("n_sphere_radius", [](const Coordinates&, const auto& sites) {
            return plain_norm(plain_sites(sites[0], 2)[1] - sites[0]) / 2;
        });
        expect_feature("distance_to_edge", [](const Coordinates& p, const auto& sites) {
            double least = infinity;
            for (const Coordinates& site : std::span(sites).subspan(1))
                least =
                    min(least, (((site + sites[0]) / 2.0 - p) * (site - sites[0])).sum() / plain_norm(site - sites[0]));
            return least;
        });
    }
}

TEST(VoronoiNode, HasEveryMetricOutputAndOctave) {
    for (const auto& metric : {std::pair{"manhattan", 1.0}, {"chebychev", infinity}, {"minkowski", 3.0}}) {
        expect_twins(voronoi_node(fmt::format(R"("distance": "{}", "exponent": 3)", metric.first)),
                     [&](const Vec3d& point) {
                         const Coordinates p = coordinates_of(point, 3);
                         return plain_norm(plain_sites(p, metric.second)[0] - p, metric.second);
                     });
    }
    const auto nearest = [](const Vec3d& p) { return plain_sites(coordinates_of(p, 3), 2)[0]; };
    const auto as_vec = [](const Coordinates& v) { return Vec3d{v[0], v[1], v[2]}; };
    expect_twins(voronoi_node(R"("output": "position")"), [&](const Vec3d& p) { return as_vec(nearest(p)); });
    expect_twins(voronoi_node(R"("output": "color")"),
                 [&](const Vec3d& p) { return as_vec(plain_jitter(floor_each(nearest(p)))); });
    expect_twins(voronoi_node(R"("detail": 0.5, "normalize": true)"), [&](const Vec3d& p) {
        return (length(as_vec(nearest(p)) - p) + length(as_vec(nearest(p * 2.0)) - p * 2.0) / 4) /
               (1.25 * 0.9 * sqrt(3.0));
    });
    expect_twins(voronoi_node(R"("dimensions": 2, "feature": "smooth_f1", "smoothness": 0.6)"), [](const Vec3d& point) {
        const Coordinates p = coordinates_of(point, 2);
        double smooth = 100;
        for (const Coordinates& site : plain_sites(p, 0, 2)) {
            const double t = std::clamp(0.5 + (smooth - plain_norm(site - p)) / 0.6, 0.0, 1.0),
                         share = t * t * (3 - 2 * t);
            smooth = std::lerp(smooth, plain_norm(site - p), share) - 0.3 * share * (1 - share);
        }
        return smooth;
    });
}

TEST(WhiteNoiseNode, HashesTheBitsOfItsInput) {
    for (std::size_t n = 1; n <= 4; ++n)
        expect_twins(fmt::format(R"({{"node": "white_noise", "dimensions": {}, "vector": P, "w": Y}})", n),
                     [&](const Vec3d& p) { return plain_random(coordinates_of(p, n)); });
}

TEST(GaborNode, IsASumOfKernels) {
    expect_twins(R"({"node": "gabor", "scale": 1, "frequency": 1.5, "anisotropy": 0.6, "orientation": 1})",
                 [](const Vec3d& p) {
                     double sum = 0;
                     for_each_offset(2, -1, 1, [&](const Coordinates& offset) {
                         const double x = std::floor(p.x) + offset[0], y = std::floor(p.y) + offset[1];
                         for (int impulse = 0; impulse < 8; ++impulse) {
                             const double seed = 3 * impulse, dx = p.x - x - plain_random({x, y, seed + 1}),
                                          dy = p.y - y - plain_random({seed + 1, x, y}), squared = dx * dx + dy * dy,
                                          angle = 1 + 0.4 * pi * (plain_random({x, y, seed}) - 0.5);
                             if (squared < 1)
                                 sum += (plain_random({x, y, seed + 2}) < 0.5 ? -1 : 1) * std::exp(-pi * squared) *
                                        square(std::cos(pi * squared / 2)) *
                                        std::sin(3 * pi * (dx * std::cos(angle) + dy * std::sin(angle)));
                         }
                     });
                     return 0.5 + sum / 12;
                 });
}

TEST(PlainPatternNodes, AgreeWithTheirFormulas) {
    expect_twins(R"({"node": "wave", "scale": 0.5, "direction": "y", "distortion": 3, "detail": 1})",
                 [](const Vec3d& p) {
                     return square(std::sin(5 * p.y + 3 * (plain_fbm(coordinates_of(p, 3) * 0.5, 1) - 0.5)));
                 });
    expect_twins(R"({"node": "wave", "scale": 0.5, "type": "rings", "direction": "z", "profile": "tri"})",
                 [](const Vec3d& p) { return abs(std::remainder(10 * std::hypot(p.x, p.y), 2 * pi)) / pi; });
    expect_twins(R"({"node": "magic", "scale": 0.2, "depth": 1, "distortion": 2})", [](const Vec3d& p) {
        const double x = std::sin(p.x + p.y + p.z), y = std::cos(p.y - p.x - p.z), z = -std::cos(p.z - p.x - p.y);
        return (Vec3d::all(1) - Vec3d{x, -std::cos(2 * (x - y + z)), z}) / 2.0;
    });
    expect_twins(R"({"node": "checker", "scale": 2, "color1": 3, "color2": 5})", [](const Vec3d& p) {
        return std::sin(2 * pi * p.x) * std::sin(2 * pi * p.y) * std::sin(2 * pi * p.z) < 0 ? 3 : 5;
    });
    expect_twins(R"({"node": "brick", "scale": 1, "mortar_size": 0.05, "mortar_smooth": 0, "output": "factor"})",
                 [](const Vec3d& p) {
                     const double shift = std::fmod(std::floor(p.y * 4), 2) == 0 ? 0.25 : 0;
                     return min(abs(std::remainder(p.x + shift, 0.5)), abs(std::remainder(p.y, 0.25))) < 0.05;
                 });
    expect_twins(R"({"node": "gradient", "type": "quadratic_sphere"})",
                 [](const Vec3d& p) { return square(max(1 - length(p), 0.0)); }, 1);
    expect_twins(R"({"node": "gradient", "type": "radial"})",
                 [](const Vec3d& p) { return 0.5 + std::atan2(p.y, p.x) / (2 * pi); });
}

TEST(PatternNodes, GiveAPointTheSameBitsAmongNeighboursAsAmongStrangers) {
    std::vector<Vec3f> points = graph_test_points(3), shuffled;
    for (std::size_t i = 0; i < points.size(); ++i) shuffled.push_back(points[i * 37 % points.size()]);
    for (const char* node :
         {R"({"node": "noise", "detail": Y, "output": "color"})", R"({"node": "voronoi", "output": "position"})",
          R"({"node": "voronoi", "feature": "distance_to_edge"})", R"({"node": "gabor"})",
          R"({"node": "mix", "factor": X, "a": {"node": "voronoi"}, "b": {"node": "noise"}})"}) {
        const LoneGraph graph(node);
        const std::vector<Vec3f> together = graph.at(points), apart = graph.at(shuffled);
        for (std::size_t i = 0; i < points.size(); ++i) ASSERT_EQ(apart[i], together[i * 37 % points.size()]) << node;
    }
}

TEST(PatternNodes, TakeHugeCoordinates) {
    for (const char* name : {"noise", "voronoi", "brick", "gabor"}) {
        const LoneGraph graph(fmt::format(R"({{"node": "{}", "scale": 1e15}})", name));
        EXPECT_TRUE(is_finite(graph.at({1, -2e10F, 3}))) << name;
    }
}

}  // namespace
}  // namespace smear
