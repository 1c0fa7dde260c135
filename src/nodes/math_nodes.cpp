#include "nodes/kinds.hpp"

namespace smear {
namespace {

Value smooth_minimum(Value a, Value b, Value width) {
    const Value overlap = max(width - abs(a - b), 0) / width;
    return min(a, b) - overlap * overlap * overlap * width / 6;
}

struct MathOperation {
    std::string_view name;
    Value (*apply)(Value a, Value b, Value c);
};

#define SMEAR_MATH(name, expression)                                                                  \
    MathOperation {                                                                                   \
#name, [](Value a, [[maybe_unused]] Value b, [[maybe_unused]] Value c) { return expression; } \
    }

constexpr std::array math_operations{
    SMEAR_MATH(add, a + b),
    SMEAR_MATH(subtract, a - b),
    SMEAR_MATH(multiply, a* b),
    SMEAR_MATH(divide, a / b),
    SMEAR_MATH(multiply_add, mul_add(a, b, c)),
    SMEAR_MATH(power, power(a, b)),
    SMEAR_MATH(logarithm, logarithm(a) / logarithm(b)),
    SMEAR_MATH(sqrt, sqrt(a)),
    SMEAR_MATH(inverse_sqrt, 1 / sqrt(a)),
    SMEAR_MATH(absolute, abs(a)),
    SMEAR_MATH(exponent, exponential(a)),
    SMEAR_MATH(minimum, min(a, b)),
    SMEAR_MATH(maximum, max(a, b)),
    SMEAR_MATH(less_than, a < b),
    SMEAR_MATH(greater_than, a > b),
    SMEAR_MATH(sign, sign_of(a)),
    SMEAR_MATH(compare, 1 - (abs(a - b) > max(c, 2 * float_rounding))),
    SMEAR_MATH(smooth_min, smooth_minimum(a, b, c)),
    SMEAR_MATH(smooth_max, -smooth_minimum(-a, -b, c)),
    SMEAR_MATH(round, floor(a + 0.5F)),
    SMEAR_MATH(floor, floor(a)),
    SMEAR_MATH(ceil, -floor(-a)),
    SMEAR_MATH(trunc, truncated(a)),
    SMEAR_MATH(fract, fraction(a)),
    SMEAR_MATH(modulo, modulo(a, b)),
    SMEAR_MATH(floored_modulo, select(equal(b, 0), 0, a - floor(a / b) * b)),
    SMEAR_MATH(wrap, select(equal(b, c), c, a - floor((a - c) / (b - c)) * (b - c))),
    SMEAR_MATH(snap, floor(a / b) * b),
    SMEAR_MATH(pingpong, abs(fraction((a - b) / (b * 2)) * b * 2 - b)),
    SMEAR_MATH(sine, sine(a)),
    SMEAR_MATH(cosine, cosine(a)),
    SMEAR_MATH(tangent, sine(a) / cosine(a)),
    SMEAR_MATH(arcsine, arc_tangent(a, sqrt((1 - a) * (1 + a)))),
    SMEAR_MATH(arccosine, arc_cosine(a)),
    SMEAR_MATH(arctangent, arc_tangent(a, 1)),
    SMEAR_MATH(arctan2, arc_tangent(a, b)),
    SMEAR_MATH(sinh, (exponential(a) - exponential(-a)) * 0.5F),
    SMEAR_MATH(cosh, (exponential(a) + exponential(-a)) * 0.5F),
    SMEAR_MATH(tanh, 2 / (1 + exponential(a * -2)) - 1),
    SMEAR_MATH(radians, a*(pi_f / 180)),
    SMEAR_MATH(degrees, a*(180 / pi_f)),
};

#undef SMEAR_MATH

Socket expand_math(const NodeCall& call) {
    const Value a = call.number("a"), b = call.number("b"), c = call.number("c");
    const Value result = math_operations[call.whole("operation")].apply(a, b, c);
    return call.flag("clamp") ? saturate(result) : result;
}

/// Snell's law for a unit normal. It is zero under total internal reflection.
Triple refracted(const Triple& incident, const Triple& normal, Value eta) {
    const Value cosine_in = dot(normal, incident), squared = 1 - eta * eta * (1 - cosine_in * cosine_in);
    return (incident * eta - normal * mul_add(eta, cosine_in, sqrt(squared))) * (1 - (squared < 0));
}

/// The operations of `vector_math` that are those of `math` on each component come after these.
constexpr auto whole_vector_operations =
    std::to_array<std::string_view>({"cross_product", "project", "reflect", "refract", "faceforward", "dot_product",
                                     "distance", "length", "scale", "normalize"});
constexpr auto componentwise_operations = std::to_array<std::string_view>(
    {"add",   "subtract", "multiply", "divide",   "multiply_add", "absolute", "power", "sign", "minimum", "maximum",
     "round", "floor",    "ceil",     "fraction", "modulo",       "wrap",     "snap",  "sine", "cosine",  "tangent"});

Socket expand_vector_math(const NodeCall& call) {
    const Triple a = call.triple("a"), b = call.triple("b"), c = call.triple("c");
    if (const auto number = static_cast<std::size_t>(call.whole("operation"));
        number < componentwise_operations.size()) {
        const std::string_view name = componentwise_operations[number];
        return as_vector(
            each(std::ranges::find(math_operations, name == "fraction" ? "fract" : name, &MathOperation::name)->apply,
                 a, b, c));
    }
    const auto is = [&](std::string_view name) { return call.is("operation", name); };
    if (is("dot_product")) return dot(a, b);
    if (is("distance")) return length(a - b);
    if (is("length")) return length(a);
    if (is("cross_product")) return as_vector(cross(a, b));
    if (is("project")) return as_vector(b * (dot(a, b) / dot(b, b)));
    if (is("reflect")) return as_vector(mul_add(normalize(b), dot(a, normalize(b)) * -2, a));
    if (is("refract")) return as_vector(refracted(a, normalize(b), call.number("scale")));
    if (is("faceforward")) return as_vector(select(dot(c, b) < 0, a, -a));
    return as_vector(is("scale") ? a * call.number("scale") : normalize(a));
}

Socket expand_map_range(const NodeCall& call) {
    const bool is_vector = call.is("type", "vector");
    const auto input = [&](std::string_view key) {
        return is_vector ? call.triple(key) : Triple::all(call.number(key));
    };
    const auto mapped = [&](Value value, Value from_min, Value from_max, Value to_min, Value to_max, Value steps) {
        Value share = (value - from_min) / (from_max - from_min);
        if (call.is("interpolation", "stepped")) share = floor(share * (steps + 1)) / max(steps, 0);
        if (call.is("interpolation", "smoothstep")) share = smooth_step(share);
        if (call.is("interpolation", "smootherstep")) {
            const Value t = saturate(share);
            share = t * t * t * mul_add(t, mul_add(t, 6, -15), 10);
        }
        Value result = mul_add(share, to_max - to_min, to_min);
        if (!is_vector) result = select(equal(from_min, from_max), 0, result);
        return call.flag("clamp") ? clamp(result, min(to_min, to_max), max(to_min, to_max)) : result;
    };
    const std::array inputs{input("value"),  input("from_min"), input("from_max"),
                            input("to_min"), input("to_max"),   input("steps")};
    return as_vector(each(mapped, inputs[0], inputs[1], inputs[2], inputs[3], inputs[4], inputs[5]));
}

Socket expand_clamp(const NodeCall& call) {
    const Value value = call.number("value"), low = call.number("min"), high = call.number("max");
    return call.is("type", "range") ? clamp(value, min(low, high), max(low, high)) : clamp(value, low, high);
}

}  // namespace

std::vector<NodeKind> math_nodes() {
    using namespace keys;
    NodeKey vector_operations =
        choice_key("operation", {componentwise_operations.begin(), componentwise_operations.end()});
    std::ranges::copy(whole_vector_operations, std::back_inserter(vector_operations.words));
    return {
        {"math",
         "A function of up to three numbers. What has no real value, such as a division by zero, is 0.",
         {choice_among("operation", math_operations), number_in("a", 0.5), number_in("b", 0.5), number_in("c", 0.5),
          flag_key("clamp")},
         {"value"},
         expand_math},
        {"vector_math",
         "A function of up to three vectors. `scale` is the factor of that operation, and the index for `refract`.",
         {vector_operations, vector_in("a"), vector_in("b"), vector_in("c"), number_in("scale", 1)},
         {"result"},
         expand_vector_math},
        {"map_range",
         "Takes a number, or each component of a vector, from one range to another.",
         {vector_in("value", Vec3d::all(1)), vector_in("from_min"), vector_in("from_max", Vec3d::all(1)),
          vector_in("to_min"), vector_in("to_max", Vec3d::all(1)), vector_in("steps", Vec3d::all(4)),
          choice_key("interpolation", {"linear", "stepped", "smoothstep", "smootherstep"}), flag_key("clamp", true),
          choice_key("type", {"number", "vector"})},
         {"result"},
         expand_map_range},
        {"clamp",
         "Keeps a number within two bounds. Under `range` they may be in either order.",
         {number_in("value", 1), number_in("min"), number_in("max", 1), choice_key("type", {"minmax", "range"})},
         {"result"},
         expand_clamp},
    };
}

}  // namespace smear
