// Each node that computes with numbers, vectors and colours, against a plain twin in doubles.

#include <fmt/core.h>

#include "math/pose.hpp"
#include "support/graphs.hpp"

namespace smear {
namespace {

double unit_clamped(double a) { return std::clamp(a, 0.0, 1.0); }

template <class Function>
Vec3d by_component(const Function& function, const Vec3d& a, const Vec3d& b = {}, const Vec3d& c = {}) {
    return {function(a.x, b.x, c.x), function(a.y, b.y, c.y), function(a.z, b.z, c.z)};
}

using Plain3 = double (*)(double a, double b, double c);
#define PLAIN(name, expression)                                               \
    {                                                                         \
#name, []([[maybe_unused]] double a, [[maybe_unused]] double b,       \
                  [[maybe_unused]] double c) -> double { return expression; } \
    }

double plain_smooth_min(double a, double b, double c) {
    return min(a, b) - std::pow(max(c - abs(a - b), 0.0) / c, 3) * c / 6;
}

const std::map<std::string, Plain3> plain_math{PLAIN(add, a + b),
                                               PLAIN(subtract, a - b),
                                               PLAIN(multiply, a* b),
                                               PLAIN(divide, a / b),
                                               PLAIN(multiply_add, a* b + c),
                                               PLAIN(power, a < 0 && b != std::floor(b) ? 0 : std::pow(a, b)),
                                               PLAIN(logarithm, a > 0 && b > 0 ? std::log(a) / std::log(b) : 0),
                                               PLAIN(sqrt, sqrt(max(a, 0.0))),
                                               PLAIN(inverse_sqrt, a > 0 ? 1 / sqrt(a) : 0),
                                               PLAIN(absolute, abs(a)),
                                               PLAIN(exponent, std::exp(a)),
                                               PLAIN(minimum, min(a, b)),
                                               PLAIN(maximum, max(a, b)),
                                               PLAIN(less_than, a < b),
                                               PLAIN(greater_than, a > b),
                                               PLAIN(sign, a / abs(a)),
                                               PLAIN(compare, abs(a - b) <= c),
                                               PLAIN(smooth_min, plain_smooth_min(a, b, c)),
                                               PLAIN(smooth_max, -plain_smooth_min(-a, -b, c)),
                                               PLAIN(round, std::round(a)),
                                               PLAIN(floor, std::floor(a)),
                                               PLAIN(ceil, std::ceil(a)),
                                               PLAIN(trunc, std::trunc(a)),
                                               PLAIN(fract, a - std::floor(a)),
                                               PLAIN(modulo, std::fmod(a, b)),
                                               PLAIN(floored_modulo, std::fmod(std::fmod(a, b) + b, b)),
                                               PLAIN(wrap, c + std::fmod(std::fmod(a - c, b - c) + (b - c), b - c)),
                                               PLAIN(snap, std::floor(a / b) * b),
                                               PLAIN(pingpong, abs(std::remainder(a, 2 * b))),
                                               PLAIN(sine, std::sin(a)),
                                               PLAIN(cosine, std::cos(a)),
                                               PLAIN(tangent, std::tan(a)),
                                               PLAIN(arcsine, std::asin(std::clamp(a, -1.0, 1.0))),
                                               PLAIN(arccosine, std::acos(std::clamp(a, -1.0, 1.0))),
                                               PLAIN(arctangent, std::atan(a)),
                                               PLAIN(arctan2, std::atan2(a, b)),
                                               PLAIN(sinh, std::sinh(a)),
                                               PLAIN(cosh, std::cosh(a)),
                                               PLAIN(tanh, std::tanh(a)),
                                               PLAIN(radians, radians(a)),
                                               PLAIN(degrees, degrees(a))};

const NodeKind& kind_named(std::string_view name) {
    for (const NodeFamily& family : node_families()) {
        if (const auto found = std::ranges::find(family.kinds, name, &NodeKind::name); found != family.kinds.end())
            return *found;
    }
    throw std::runtime_error("no such node");
}

TEST(MathNode, AgreesWithTheStandardLibrary) {
    for (const std::string_view name : kind_named("math").keys[0].words) {
        expect_twins(fmt::format(R"({{"node": "math", "operation": "{}", "a": X, "b": Y, "c": Z}})", name),
                     [&](const Vec3d& p) { return plain_math.at(std::string(name))(p.x, p.y, p.z); });
    }
    for (const double exponent : {-3.0, 0.0, 2.0, 21.0}) {
        expect_twins(fmt::format(R"({{"node": "math", "operation": "power", "a": X, "b": {}}})", exponent),
                     [&](const Vec3d& p) { return std::pow(p.x, exponent); });
    }
}

TEST(MathNode, GivesZeroWhereThereIsNoValue) {
    for (const char* name : {"divide", "modulo", "floored_modulo", "snap", "pingpong", "logarithm"})
        EXPECT_EQ(
            LoneGraph(fmt::format(R"({{"node": "math", "operation": "{}", "a": X, "b": Y}})", name)).at({3, 0, 0}),
            Vec3f{})
            << name;
}

TEST(VectorMathNode, AgreesWithPlainFormulas) {
    const Vec3d b{0.6, -0.8, 1.5}, c{0.2, 0.3, -0.9}, n = normalize(b);
    const std::map<std::string_view, std::function<Vec3d(const Vec3d&)>> whole{
        {"cross_product", [&](const Vec3d& a) { return cross(a, b); }},
        {"project", [&](const Vec3d& a) { return n * dot(a, n); }},
        {"reflect", [&](const Vec3d& a) { return a - n * (2 * dot(a, n)); }},
        {"refract",
         [&](const Vec3d& a) {
             const double squared = 1 - 1.44 * (1 - square(dot(a, n)));
             return squared < 0 ? Vec3d{} : (a - n * dot(a, n)) * 1.2 - n * sqrt(squared);
         }},
        {"faceforward", [&](const Vec3d& a) { return dot(b, c) < 0 ? a : -a; }},
        {"dot_product", [&](const Vec3d& a) { return Vec3d::all(dot(a, b)); }},
        {"distance", [&](const Vec3d& a) { return Vec3d::all(length(a - b)); }},
        {"length", [](const Vec3d& a) { return Vec3d::all(length(a)); }},
        {"scale", [](const Vec3d& a) { return a * 1.2; }},
        {"normalize", [](const Vec3d& a) { return normalize(a); }}};
    for (const std::string_view name : kind_named("vector_math").keys[0].words) {
        expect_twins(
            fmt::format(
                R"({{"node": "vector_math", "operation": "{}", "a": P, "b": [0.6, -0.8, 1.5], "c": [0.2, 0.3, -0.9], "scale": 1.2}})",
                name),
            [&](const Vec3d& a) {
                return whole.contains(name)
                           ? whole.at(name)(a)
                           : by_component(plain_math.at(name == "fraction" ? "fract" : std::string(name)), a, b, c);
            });
    }
}

TEST(RangeNodes, AgreeWithPlainFormulas) {
    const std::map<std::string, double (*)(double)> shapes{
        {"linear", [](double t) { return t; }},
        {"stepped", [](double t) { return std::floor(t * 5) / 4; }},
        {"smoothstep", [](double t) { return 3 * std::pow(unit_clamped(t), 2) - 2 * std::pow(unit_clamped(t), 3); }},
        {"smootherstep",
         [](double t) { return t = unit_clamped(t), 6 * std::pow(t, 5) - 15 * std::pow(t, 4) + 10 * std::pow(t, 3); }}};
    for (const auto& shape : shapes) {
        expect_twins(
            fmt::format(
                R"({{"node": "map_range", "interpolation": "{}", "value": X, "from_min": 1, "from_max": -1, "to_min": 3, "to_max": 2}})",
                shape.first),
            [&](const Vec3d& p) { return 3 - unit_clamped(shape.second((1 - p.x) / 2)); });
    }
    expect_twins(R"({"node": "map_range", "type": "vector", "clamp": false, "value": P, "to_max": [1, 2, 3]})",
                 [](const Vec3d& p) {
                     return p * Vec3d{1, 2, 3};
                 });
    expect_twins(R"({"node": "clamp", "type": "range", "value": X, "min": Y, "max": Z})",
                 [](const Vec3d& p) { return std::clamp(p.x, min(p.y, p.z), max(p.y, p.z)); });
}

Vec3d plain_hsv(const Vec3d& c) {
    const double high = max_of(c), range = high - min_of(c);
    const int top = c.x == high ? 0 : c.y == high ? 1 : 2;
    return {std::fmod(6 + 2 * top + (c[(top + 1) % 3] - c[(top + 2) % 3]) / range, 6) / 6, range / high, high};
}

Vec3d plain_rgb(const Vec3d& hsv) {
    const auto channel = [&](double n) {
        const double k = std::fmod(n + hsv.x * 6, 6);
        return hsv.z * (1 - hsv.y * unit_clamped(min(k, 4 - k)));
    };
    return {channel(5), channel(3), channel(1)};
}

const std::string any_color = R"({"node": "vector_math", "operation": "absolute", "a": P})";

TEST(MixNode, BlendsAsPaintProgramsDo) {
    // Each is the result at full opacity, but for burn and dodge, which scale `b` by the opacity `c`.
    const std::map<std::string, Plain3> modes{PLAIN(mix, b),
                                              PLAIN(darken, min(a, b)),
                                              PLAIN(multiply, a * b),
                                              PLAIN(lighten, max(a, b)),
                                              PLAIN(screen, 1 - (1 - a) * (1 - b)),
                                              PLAIN(add, a + b),
                                              PLAIN(overlay, a < 0.5 ? 2 * a * b : 1 - 2 * (1 - a) * (1 - b)),
                                              PLAIN(soft_light, (1 - 2 * b) * a * a + 2 * a * b),
                                              PLAIN(linear_light, a + 2 * b - 1),
                                              PLAIN(difference, abs(a - b)),
                                              PLAIN(exclusion, a + b - 2 * a * b),
                                              PLAIN(subtract, a - b),
                                              PLAIN(divide, a / b),
                                              PLAIN(burn, unit_clamped(1 - (1 - a) / (1 - c + c * b))),
                                              PLAIN(dodge, min(a / (1 - c * b), 1.0))};
    const Vec3d over{0.7, 0.2, 0.5};
    for (const std::string_view mode : kind_named("mix").keys[3].words) {
        expect_twins(
            fmt::format(R"({{"node": "mix", "blend": "{}", "factor": 0.8, "a": {}, "b": [0.7, 0.2, 0.5]}})", mode,
                        any_color),
            [&](const Vec3d& p) {
                const Vec3d under = abs_each(p), a = plain_hsv(under), b = plain_hsv(over);
                if (mode == "hue" || mode == "color")
                    return lerp(under, plain_rgb({b.x, mode == "hue" ? a.y : b.y, a.z}), 0.8);
                if (mode == "saturation") return plain_rgb({a.x, std::lerp(a.y, b.y, 0.8), a.z});
                if (mode == "value") return plain_rgb({a.x, a.y, std::lerp(a.z, b.z, 0.8)});
                return lerp(under, by_component(modes.at(std::string(mode)), under, over, Vec3d::all(0.8)),
                            mode == "burn" || mode == "dodge" ? 1 : 0.8);
            },
            0.9);
    }
    expect_twins(R"({"node": "mix", "per_component": true, "clamp_factor": false, "factor": P, "a": 1, "b": 3})",
                 [](const Vec3d& p) { return p * 2.0 + Vec3d::all(1); });
}

#undef PLAIN

TEST(ColorNodes, AgreeWithPlainFormulas) {
    const auto expect_of_color = [](std::string_view keys, const auto& twin) {
        expect_twins(
            fmt::format(R"({{"color": {}, {}}})", any_color, keys), [&](const Vec3d& p) { return twin(abs_each(p)); },
            0.9);
    };
    expect_of_color(R"("node": "hue_saturation", "hue": 0.8, "saturation": 0.5, "value": 2)", [](const Vec3d& c) {
        return plain_rgb({std::fmod(plain_hsv(c).x + 0.3, 1), plain_hsv(c).y / 2, max_of(c) * 2});
    });
    expect_of_color(R"("node": "gamma", "gamma": 2.2)", [](const Vec3d& c) {
        return Vec3d{std::pow(c.x, 2.2), std::pow(c.y, 2.2), std::pow(c.z, 2.2)};
    });
    expect_of_color(R"("node": "brightness_contrast", "brightness": 0.1, "contrast": 1)",
                    [](const Vec3d& c) { return max_each(c * 2.0 - Vec3d::all(0.4), {}); });
    expect_of_color(R"("node": "invert")", [](const Vec3d& c) { return Vec3d::all(1) - c; });
    expect_of_color(R"("node": "rgb_to_bw")", [](const Vec3d& c) { return dot(c, {0.2126, 0.7152, 0.0722}); });
    expect_of_color(R"("node": "rgb")", [](const Vec3d& c) { return c; });
    expect_of_color(R"("node": "separate_color", "mode": "hsv")", [](const Vec3d& c) { return plain_hsv(c).x; });
    expect_of_color(R"("node": "separate_color", "mode": "hsl", "output": "green")",
                    [](const Vec3d& c) { return (max_of(c) - min_of(c)) / (1 - abs(max_of(c) + min_of(c) - 1)); });
    expect_twins(
        R"({"node": "combine_color", "mode": "hsl", "red": {"node": "math", "operation": "fract", "a": X}, "green": 1, "blue": 0.5})",
        [](const Vec3d& p) {
            return plain_rgb({p.x - std::floor(p.x), 1, 1});
        });
}

TEST(ColorNodes, ConvertAColourByItsLuminanceAndAVectorByItsMean) {
    EXPECT_FLOAT_EQ(LoneGraph(R"({"node": "value", "value": {"node": "rgb", "color": P}})").at({0, 1, 0}).z, 0.7152F);
    EXPECT_FLOAT_EQ(LoneGraph(R"({"node": "value", "value": P})").at({0, 1, 0}).z, 1.0F / 3);
}

TEST(SpectralNodes, GiveTheColoursOfKnownLights) {
    const LoneGraph body(R"({"node": "blackbody", "temperature": X})"),
        line(R"({"node": "wavelength", "wavelength": X})");
    // CIE illuminant A, and the observer's values at 550 nm.
    EXPECT_LT(length(body.at({2856, 0, 0}) - rgb_from_xyz<float>({1.0985F, 1, 0.3558F})), 0.01);
    EXPECT_LT(length(line.at({550, 0, 0}) - max_each(rgb_from_xyz<float>({0.4334F, 0.995F, 0.0087F}), {}) / 2.52F),
              0.01);
    EXPECT_LT(length(line.at({1000, 0, 0})), 1e-6);
}

TEST(VectorNodes, AgreeWithQuaternions) {
    const Quat turn = Quat::about({0, 0, 1}, 1.3) * Quat::about({0, 1, 0}, 0.9) * Quat::about({1, 0, 0}, 0.4);
    const Vec3d place{0.3, 0.1, 0.2}, scale{1, 2, 0.5};
    const auto turned = [](const Quat& by, const Vec3d& v) { return Pose{{}, by}.apply(v); };
    const auto mapping = [](const char* type) {
        return fmt::format(
            R"({{"node": "mapping", "type": "{}", "vector": P, "location": [0.3, 0.1, 0.2], "rotation": [0.4, 0.9, 1.3], "scale": [1, 2, 0.5]}})",
            type);
    };
    expect_twins(mapping("point"), [&](const Vec3d& p) { return turned(turn, p * scale) + place; });
    expect_twins(mapping("vector"), [&](const Vec3d& p) { return turned(turn, p * scale); });
    expect_twins(mapping("normal"), [&](const Vec3d& p) { return normalize(turned(turn, p / scale)); });
    expect_twins(mapping("texture"), [&](const Vec3d& p) { return turned(turn.inverse(), p - place) / scale; });
    expect_twins(R"({"node": "vector_rotate", "vector": P, "center": [0.3, 0.1, 0.2], "axis": [0, 3, 4], "angle": 2})",
                 [&](const Vec3d& p) {
                     return turned(Quat::about({0, 0.6, 0.8}, 2), p - place) + place;
                 });
    expect_twins(
        R"({"node": "vector_rotate", "type": "euler_xyz", "invert": true, "vector": P, "rotation": [0.4, 0.9, 1.3]})",
        [&](const Vec3d& p) { return turned(turn.inverse(), p); });
    expect_twins(R"({"node": "combine_xyz", "x": Z, "y": X, "z": Y})", [](const Vec3d& p) {
        return Vec3d{p.z, p.x, p.y};
    });
    expect_twins(R"({"node": "normal", "direction": [0, 3, 4], "normal": P, "output": "dot"})", [](const Vec3d& p) {
        return dot(normalize(p), {0, 0.6, 0.8});
    });
}

TEST(RampNode, AgreesWithPlainCurvesWhetherItsStopsAreConstantOrNot) {
    constexpr std::array places{0.0, 0.25, 0.625, 1.0}, values{0.1, 0.9, 0.3, 0.6};
    const std::map<std::string, std::array<double, 4> (*)(double)> weights{
        {"linear",
         [](double t) {
             return std::array{0.0, 1 - t, t, 0.0};
         }},
        {"constant",
         [](double) {
             return std::array{0.0, 1.0, 0.0, 0.0};
         }},
        {"ease",
         [](double t) {
             return std::array{0.0, 1 - t * t * (3 - 2 * t), t * t * (3 - 2 * t), 0.0};
         }},
        {"b_spline",
         [](double t) {
             return std::array{std::pow(1 - t, 3) / 6, (3 * t * t * t - 6 * t * t + 4) / 6,
                               (-3 * t * t * t + 3 * t * t + 3 * t + 1) / 6, t * t * t / 6};
         }},
        {"cardinal", [](double t) {
             return std::array{-0.71 * t * square(1 - t), 1 + t * t * (1.29 * t - 2.29),
                               t * (0.71 + t * (1.58 - 1.29 * t)), 0.71 * t * t * (t - 1)};
         }}};
    for (const auto& kind : weights) {
        for (const char* second :
             {"0.9", R"({"node": "math", "operation": "maximum", "a": 0.9, "b": {"node": "math", "a": Y, "b": -9}})"}) {
            expect_twins(
                fmt::format(R"({{"node": "ramp", "interpolation": "{}", "factor": {{"node": "math", "a": X, "b": 0.5}},
                "stops": [[0.625, 0.3], [0, 0.1], [0.25, {}], [1, 0.6]]}})",
                            kind.first, second),
                [&](const Vec3d& p) {
                    const int i = static_cast<int>(std::ranges::upper_bound(places, p.x + 0.5) - places.begin()) - 1;
                    const std::array<double, 4> own =
                        kind.second((p.x + 0.5 - places[i]) / (places[i + 1] - places[i]));
                    double sum = 0;
                    for (int k = 0; k < 4; ++k) sum += own[k] * values[std::clamp(i + k - 1, 0, 3)];
                    return sum;
                },
                0.45, 5e-4);
        }
    }
}

TEST(CurveNodes, FollowTheirPointsAndGoOnBeyondThem) {
    const auto bent = [](double x) { return x < 0.5 ? 2 * x : 1.5 - x; };
    const std::string points = "[[0, 0], [0.5, 1], [1, 0.5]]";
    expect_twins(R"({"node": "float_curve", "value": X, "points": )" + points + "}",
                 [&](const Vec3d& p) { return bent(p.x); });
    expect_twins(R"({"node": "rgb_curves", "color": P, "extrapolate": false, "green": )" + points + "}",
                 [&](const Vec3d& p) {
                     return Vec3d{p.x, bent(unit_clamped(p.y)), p.z};
                 });
    expect_twins(R"({"node": "vector_curves", "vector": P, "factor": 0.5, "z": )" + points + "}", [&](const Vec3d& p) {
        return Vec3d{p.x, p.y, (p.z + bent(p.z)) / 2};
    });
}

}  // namespace
}  // namespace smear
