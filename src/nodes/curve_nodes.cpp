#include "nodes/kinds.hpp"

namespace smear {
namespace {

/// Cycles reads ramps and curves from tables with this many intervals, which shows at their sharp edges.
constexpr int table_intervals = 256;

using ColorAlpha = std::array<Value, 4>;

class Ramp {
public:
    explicit Ramp(const NodeCall& call)
        : is_constant_(call.is("interpolation", "constant")),
          is_eased_(call.is("interpolation", "ease")),
          is_b_spline_(call.is("interpolation", "b_spline")),
          is_cardinal_(call.is("interpolation", "cardinal")) {
        for (const RampStop& stop : call.setting("stops").stops) {
            const Triple color = call.triple(stop.color);
            stops_.push_back({call.number(stop.position), {color.x, color.y, color.z, call.number(stop.alpha)}});
        }
        if (stops_.empty()) stops_ = {{0, {0, 0, 0, 1}}, {1, {1, 1, 1, 1}}};
        if (std::ranges::all_of(stops_, &Value::is_constant, &Stop::position))
            std::ranges::stable_sort(stops_, {}, [](const Stop& stop) { return stop.position.constant; });
    }

    [[nodiscard]] bool is_fixed() const {
        return std::ranges::all_of(stops_, [](const Stop& stop) {
            return stop.position.is_constant() && std::ranges::all_of(stop.color, &Value::is_constant);
        });
    }
    [[nodiscard]] bool is_stepped() const { return is_constant_; }

    [[nodiscard]] ColorAlpha at(Value place) const {
        // Interval i ends at stop i. A spline goes on past the first and last stops, to 0 and 1.
        const auto count = static_cast<int>(stops_.size());
        ColorAlpha color = within(0, place);
        for (int i = 1; i <= count; ++i) {
            const Value is_before = place < stops_[i - 1].position;
            if (is_before.is(1)) break;
            if (i < count && (place < stops_[i].position).is(0)) continue;
            const ColorAlpha own = within(i, place);
            for (std::size_t c = 0; c < color.size(); ++c) color[c] = select(is_before, color[c], own[c]);
        }
        return color;
    }

private:
    struct Stop {
        Value position;
        ColorAlpha color;
    };

    [[nodiscard]] ColorAlpha within(int interval, Value place) const {
        const auto last = static_cast<int>(stops_.size()) - 1;
        const auto color = [&](int offset) -> const ColorAlpha& {
            return stops_[std::clamp(interval + offset, 0, last)].color;
        };
        if (is_constant_) return color(-1);
        const Value start = interval > 0 ? stops_[interval - 1].position : 0,
                    end = interval <= last ? stops_[interval].position : 1;
        const Value t = saturate((place - start) / (end - start)), rest = 1 - t;
        ColorAlpha result;
        for (std::size_t c = 0; c < result.size(); ++c) {
            const Value before = color(-2)[c], from = color(-1)[c], to = color(0)[c], after = color(1)[c];
            if (is_b_spline_) {
                result[c] = saturate((before * rest * rest * rest + from * (t * t * (t * 3 - 6) + 4) +
                                      to * (rest * rest * (rest * 3 - 6) + 4) + after * t * t * t) /
                                     6);
            } else if (is_cardinal_) {
                // A Hermite curve, with Blender's tension.
                constexpr float slope = 0.71F;
                result[c] = saturate(mix(from, to, smooth_step(t)) +
                                     ((to - before) * rest - (after - from) * t) * t * rest * slope);
            } else {
                result[c] = mix(from, to, is_eased_ ? smooth_step(t) : t);
            }
        }
        return result;
    }

    std::vector<Stop> stops_;
    bool is_constant_, is_eased_, is_b_spline_, is_cardinal_;
};

Socket expand_ramp(const NodeCall& call) {
    const Value factor = call.number("factor");
    const Ramp ramp(call);
    ColorAlpha color;
    if (ramp.is_fixed() && !factor.is_constant()) {
        LookupTable table(table_intervals + 1);
        for (std::size_t i = 0; i < table.size(); ++i)
            std::ranges::transform(ramp.at(static_cast<float>(i) / table_intervals), table[i].begin(),
                                   &Value::constant);
        ProgramBuilder& builder = call.graph.builder;
        const ProgramBuilder::Results row =
            builder.record(Op::table, {factor}, {.kind = ramp.is_stepped(), .index = builder.add_table(table)});
        std::copy_n(row.begin(), color.size(), color.begin());
    } else {
        const Value place = saturate(factor) * table_intervals, below = floor(place);
        color = ramp.at(below / table_intervals);
        const ColorAlpha next = ramp.is_stepped() ? color : ramp.at((below + 1) / table_intervals);
        for (std::size_t c = 0; c < color.size(); ++c) color[c] = mix(color[c], next[c], place - below);
    }
    return call.wants("alpha") ? Socket(color[3]) : as_color({color[0], color[1], color[2]});
}

/// The points are in order of x.
float polyline_at(std::span<const Vec2f> points, float x) {
    const auto next = std::ranges::upper_bound(points.begin() + 1, points.end() - 1, x, {}, &Vec2f::x);
    const Vec2f &a = next[-1], &b = *next;
    return b.x > a.x ? std::lerp(a.y, b.y, (x - a.x) / (b.x - a.x)) : b.y;
}

Value through_curve(const NodeCall& call, std::string_view key, Value x) {
    const std::vector<Vec2f>& points = call.setting(key).points;
    if (points.empty()) return x;
    const float start = points.front().x, end = points.back().x;
    LookupTable table(table_intervals + 1);
    for (std::size_t i = 0; i < table.size(); ++i)
        table[i][0] = polyline_at(points, std::lerp(start, end, static_cast<float>(i) / table_intervals));
    ProgramBuilder& builder = call.graph.builder;
    const Value place = (x - start) / (end - start);
    Value y = builder.record(Op::table, {place}, {.index = builder.add_table(table)})[0];
    if (call.flag("extrapolate")) {
        y = mul_add(min(place, 0), (table[1][0] - table[0][0]) * table_intervals, y);
        y = mul_add(max(place - 1, 0), (table.back()[0] - table[table_intervals - 1][0]) * table_intervals, y);
    }
    return mix(x, y, call.number("factor"));
}

}  // namespace

std::vector<NodeKind> curve_nodes() {
    using namespace keys;
    const NodeKey factor = number_in("factor", 1), extrapolate = flag_key("extrapolate", true);
    return {
        {"ramp",
         "A colour for each factor from 0 to 1. Each of the `stops` is `[position, colour]` or `[position, colour, "
         "alpha]`. Without any, it runs from black to white.",
         {number_in("factor", 0.5),
          {"stops", stops},
          choice_key("interpolation", {"linear", "ease", "constant", "b_spline", "cardinal"})},
         {"color", "alpha"},
         expand_ramp},
        {"float_curve",
         "Takes a number through the straight lines that join `points`, each of which is `[x, y]`.",
         {number_in("value", 1), {"points", points}, factor, extrapolate},
         {"value"},
         [](const NodeCall& call) -> Socket { return through_curve(call, "points", call.number("value")); }},
        {"rgb_curves",
         "A `float_curve` for each channel of a colour.",
         {color_in("color", 1), {"red", points}, {"green", points}, {"blue", points}, factor, extrapolate},
         {"color"},
         [](const NodeCall& call) {
             const auto [r, g, b] = call.triple("color");
             return as_color(
                 {through_curve(call, "red", r), through_curve(call, "green", g), through_curve(call, "blue", b)});
         }},
        {"vector_curves",
         "A `float_curve` for each component of a vector.",
         {vector_in("vector"), {"x", points}, {"y", points}, {"z", points}, factor, extrapolate},
         {"vector"},
         [](const NodeCall& call) {
             const auto [x, y, z] = call.triple("vector");
             return as_vector({through_curve(call, "x", x), through_curve(call, "y", y), through_curve(call, "z", z)});
         }},
    };
}

}  // namespace smear
