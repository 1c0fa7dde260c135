#include "nodes/kinds.hpp"

namespace smear {
namespace {

struct BlendMode {
    std::string_view name;
    /// One channel of `b` over `a`, with the opacity `t`. It is null for the modes that work on HSV.
    Value (*apply)(Value a, Value b, Value t);
};

#define SMEAR_BLEND(name, expression)                               \
    BlendMode {                                                     \
#name, [](Value a, Value b, Value t) { return expression; } \
    }

constexpr std::array blend_modes{
    SMEAR_BLEND(mix, mix(a, b, t)),
    SMEAR_BLEND(darken, mix(a, min(a, b), t)),
    SMEAR_BLEND(multiply, mix(a, a* b, t)),
    SMEAR_BLEND(burn, (mix(1, b, t) > 0) * saturate(1 - (1 - a) / mix(1, b, t))),
    SMEAR_BLEND(lighten, mix(a, max(a, b), t)),
    SMEAR_BLEND(screen, mix(a, a + b - a * b, t)),
    SMEAR_BLEND(dodge, select(t* b < 1, min(a / (1 - t * b), 1), 1 - equal(a, 0))),
    SMEAR_BLEND(add, mix(a, a + b, t)),
    SMEAR_BLEND(overlay, mix(a, select(a < 0.5F, a* b * 2, 1 - (1 - a) * (1 - b) * 2), t)),
    SMEAR_BLEND(soft_light, mix(a, a*((1 - a) * b * 2 + a), t)),
    SMEAR_BLEND(linear_light, mix(a, a + mul_add(b, 2, -1), t)),
    SMEAR_BLEND(difference, mix(a, abs(a - b), t)),
    SMEAR_BLEND(exclusion, max(mix(a, a + b - a * b * 2, t), 0)),
    SMEAR_BLEND(subtract, mix(a, a - b, t)),
    SMEAR_BLEND(divide, mix(a, select(equal(b, 0), a, a / b), t)),
    BlendMode{"hue", nullptr},
    BlendMode{"saturation", nullptr},
    BlendMode{"color", nullptr},
    BlendMode{"value", nullptr},
};

#undef SMEAR_BLEND

Triple blend_in_hsv(std::string_view mode, const Triple& a, const Triple& b, Value t) {
    const Triple under = hsv_from_rgb(a), over = hsv_from_rgb(b);
    if (mode == "value") return rgb_from_hsv({under.x, under.y, mix(under.z, over.z, t)});
    if (mode == "saturation")
        return select(equal(under.y, 0), a, rgb_from_hsv({under.x, mix(under.y, over.y, t), under.z}));
    return select(equal(over.y, 0), a, mix(a, rgb_from_hsv({over.x, mode == "hue" ? under.y : over.y, under.z}), t));
}

Socket expand_mix(const NodeCall& call) {
    const bool is_number = call.is("type", "number");
    Triple factor = call.flag("per_component") ? call.triple("factor") : Triple::all(call.number("factor"));
    if (call.flag("clamp_factor")) factor = saturate(factor);
    const BlendMode& mode = blend_modes[call.whole("blend")];
    const bool is_linear = mode.name == "mix" || mode.name == "multiply" || mode.name == "add";
    const auto input = [&](std::string_view key) {
        return is_number ? Triple::all(call.number(key)) : is_linear ? call.linear_triple(key) : call.triple(key);
    };
    // A branch that a constant factor leaves out is not expanded at all.
    const auto is_left_out = [&](float end) { return mode.name == "mix" && factor == Triple::all(end); };
    const Triple a = is_left_out(1) ? Triple{} : input("a"), b = is_left_out(0) ? Triple{} : input("b");
    const Triple result =
        mode.apply != nullptr ? each(mode.apply, a, b, factor) : blend_in_hsv(mode.name, a, b, factor.x);
    return {call.flag("clamp_result") ? saturate(result) : result,
            call.is("type", "color") ? SocketType::color : SocketType::vector};
}

Socket expand_hue_saturation(const NodeCall& call) {
    const Value factor = call.number("factor");
    const Triple color = call.triple("color"), hsv = hsv_from_rgb(color);
    const Triple changed{fraction(hsv.x + call.number("hue") + 0.5F), saturate(hsv.y * call.number("saturation")),
                         hsv.z * call.number("value")};
    return as_color(max_each(mix(color, rgb_from_hsv(changed), factor), {}));
}

Socket expand_gamma(const NodeCall& call) {
    const Value gamma = call.number("gamma");
    const auto raised = [&](Value a) { return select(equal(gamma, 0), 1, select(a > 0, power(a, gamma), a)); };
    return as_color(each(raised, call.triple("color")));
}

Socket expand_brightness_contrast(const NodeCall& call) {
    const Value contrast = call.number("contrast"), offset = mul_add(contrast, -0.5F, call.number("brightness"));
    return as_color(max_each(mul_add(call.triple("color"), contrast + 1, Triple::all(offset)), {}));
}

Socket expand_invert(const NodeCall& call) {
    const Triple color = call.triple("color");
    return as_color(mix(color, Triple::all(1) - color, call.number("factor")));
}

Socket expand_separate_color(const NodeCall& call) {
    const Triple rgb = call.triple("color");
    const Triple parts = call.is("mode", "rgb") ? rgb : call.is("mode", "hsv") ? hsv_from_rgb(rgb) : hsl_from_rgb(rgb);
    return parts[static_cast<int>(call.output)];
}

Socket expand_combine_color(const NodeCall& call) {
    const Triple parts{call.number("red"), call.number("green"), call.number("blue")};
    return as_color(call.is("mode", "rgb")   ? parts
                    : call.is("mode", "hsv") ? rgb_from_hsv(parts)
                                             : rgb_from_hsl(parts));
}

Socket expand_blackbody(const NodeCall& call) { return as_color(blackbody_color(call.number("temperature"))); }

Socket expand_wavelength(const NodeCall& call) {
    // Blender's scale, which keeps each channel below 1.
    constexpr float brightest = 2.52F;
    return as_color(max_each(rgb_from_xyz(xyz_of_wavelength(call.number("wavelength"))) / Value(brightest), {}));
}

}  // namespace

std::vector<NodeKind> color_nodes() {
    using namespace keys;
    const NodeKey mode = choice_key("mode", {"rgb", "hsv", "hsl"});
    return {
        {"mix",
         "Blends `b` over `a`. Under `per_component` the factor is a vector. A costly input is skipped wherever the "
         "factor leaves it out.",
         {vector_in("factor", Vec3d::all(0.5)), color_in("a", 0.5), color_in("b", 0.5),
          choice_among("blend", blend_modes), choice_key("type", {"color", "number", "vector"}),
          flag_key("clamp_factor", true), flag_key("clamp_result"), flag_key("per_component")},
         {"result"},
         expand_mix},
        {"hue_saturation",
         "Turns the hue, where 0.5 leaves it alone, and scales the saturation and the value.",
         {color_in("color", 0.8), number_in("hue", 0.5), number_in("saturation", 1), number_in("value", 1),
          number_in("factor", 1)},
         {"color"},
         expand_hue_saturation},
        {"gamma",
         "Raises each channel to a power.",
         {color_in("color", 1), number_in("gamma", 1)},
         {"color"},
         expand_gamma},
        {"brightness_contrast",
         "Adds to a colour, and stretches it about 0.5.",
         {color_in("color", 1), number_in("brightness"), number_in("contrast")},
         {"color"},
         expand_brightness_contrast},
        {"invert",
         "Takes a colour from white.",
         {color_in("color", 0), number_in("factor", 1)},
         {"color"},
         expand_invert},
        {"rgb_to_bw",
         "The luminance of a colour.",
         {color_in("color", 0.5)},
         {"value"},
         [](const NodeCall& call) -> Socket { return luminance_of(call.triple("color")); }},
        {"separate_color",
         "The three parts of a colour. The outputs keep their names in every `mode`.",
         {color_in("color", 0.8), mode},
         {"red", "green", "blue"},
         expand_separate_color},
        {"combine_color",
         "A colour from three parts. The inputs keep their names in every `mode`.",
         {number_in("red"), number_in("green"), number_in("blue"), mode},
         {"color"},
         expand_combine_color},
        {"blackbody",
         "The colour of a body at 800 to 12,000 kelvins, with a luminance of 1.",
         {number_in("temperature", 6500)},
         {"color"},
         expand_blackbody},
        {"wavelength",
         "The colour of light of one wavelength, in nanometres.",
         {number_in("wavelength", 500)},
         {"color"},
         expand_wavelength},
    };
}

}  // namespace smear
