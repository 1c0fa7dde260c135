#include "materials/graph/points.hpp"
#include "nodes/kinds.hpp"

namespace smear {
namespace {

struct TexelValue {
    Triple color;
    Value alpha;

    [[nodiscard]] TexelValue plus(const TexelValue& other, Value weight) const {
        return {mul_add(other.color, weight, color), mul_add(other.alpha, weight, alpha)};
    }
    [[nodiscard]] TexelValue toward(const TexelValue& other, Value share) const {
        return {mix(color, other.color, share), mix(alpha, other.alpha, share)};
    }
};

/// How a place in an image changes across the ray's footprint, as in `TexturePoints8`.
using Footprint = std::optional<std::array<Vec2<Value>, 2>>;

/// `narrowness` is as for `run_image`.
TexelValue read_image(ProgramBuilder& builder, const GraphImage& image, Value u, Value v, Value narrowness = 0) {
    const ProgramBuilder::Results texel =
        builder.record(Op::image, {u, v, narrowness}, {.index = builder.add_image(image)});
    return {triple_of(texel), texel[3]};
}

/// Whether an input is coordinates, perhaps mapped, which cost little to work out again.
bool is_plain_place(const NodeInput& input) {
    if (input.node == nullptr) return true;
    const NodeKind& kind = *input.node->kind;
    if (kind.name != "mapping")
        return std::ranges::count(kind.keys, "vector", &NodeKey::name) == 0 &&
               std::ranges::all_of(input.node->settings,
                                   [](const NodeSetting& own) { return own.input.node == nullptr; });
    const auto vector = std::ranges::find(kind.keys, "vector", &NodeKey::name) - kind.keys.begin();
    return is_plain_place(input.node->settings[vector].input);
}

/// How an image node's vector changes across the ray's footprint, if its mip-map may be read.
std::optional<std::array<Triple, 2>> steps_of(const NodeCall& call, const Triple& place) {
    const NodeSetting& vector = call.setting("vector");
    if (!call.graph.is_linear() || call.wants("alpha") || !is_plain_place(vector.input)) return std::nullopt;
    const auto step = [&](Shift shift) {
        return (vector.is_given ? call.graph.read(vector.input, shift).value : call.graph.point(shift).uv()) - place;
    };
    return std::array{step({1, 1}), step({2, 1})};
}

Footprint footprint_along(const std::optional<std::array<Triple, 2>>& steps, int across, int up) {
    if (!steps) return std::nullopt;
    const auto& [a, b] = *steps;
    return {{{{a[across], a[up]}, {b[across], b[up]}}}};
}

/// Reads an image as a node's keys say.
class ImageSampler {
public:
    ImageSampler(const NodeCall& call, Vec2<Wrap> wrap, bool clips) : call_(call), wrap_(wrap), clips_(clips) {}

    [[nodiscard]] TexelValue at(Value u, Value v, const Footprint& footprint = {}) const {
        const std::vector<ImageTile>& tiles = call_.setting("file").tiles;
        if (tiles.front().number == 0) return filtered(tiles.front(), u, v, footprint);
        TexelValue texel{{1, 0, 1}, 1};
        for (const ImageTile& tile : tiles) {
            const int column = (tile.number - 1001) % 10, row = (tile.number - 1001) / 10;
            const Value is_within = equal(floor(u), column) * equal(floor(v), row);
            texel = texel.toward(filtered(tile, u - column, v - row, footprint), is_within);
        }
        return texel;
    }

private:
    [[nodiscard]] TexelValue filtered(const ImageTile& tile, Value u, Value v, const Footprint& footprint) const {
        Value narrowness = 0;
        if (footprint) {
            const auto in_texels = [&](const Vec2<Value>& step) {
                return Vec2<Value>{step.x * tile.bitmap->width, step.y * tile.bitmap->height};
            };
            narrowness = narrowness_of(in_texels((*footprint)[0]), in_texels((*footprint)[1])) *
                         mul_add(call_.point.is_ray(RayKind::camera), 2, -1);
        }
        if (!call_.is("interpolation", "cubic")) return linear(tile, u, v, narrowness);
        // A cubic B-spline from four bilinear look-ups (Sigg and Hadwiger 2005).
        struct Taps {
            std::array<Value, 2> places;
            std::array<Value, 2> weights;
        };
        const auto taps_along = [](Value coordinate, int size) {
            const Value place = mul_add(coordinate, size, -0.5F), below = floor(place), t = place - below, rest = 1 - t;
            const Value second = mul_add(t * t, mul_add(t, 0.5F, -1), 2.0F / 3), fourth = t * t * t / 6,
                        low = second + rest * rest * rest / 6;
            return Taps{{(below - 0.5F + second / low) / size, (below + 1.5F + fourth / (1 - low)) / size},
                        {low, 1 - low}};
        };
        const Taps across = taps_along(u, tile.bitmap->width), up = taps_along(v, tile.bitmap->height);
        TexelValue sum;
        for (int i = 0; i < 4; ++i)
            sum = sum.plus(linear(tile, across.places[i % 2], up.places[i / 2], narrowness),
                           across.weights[i % 2] * up.weights[i / 2]);
        return sum;
    }

    [[nodiscard]] TexelValue linear(const ImageTile& tile, Value u, Value v, Value narrowness) const {
        GraphImage image{{.bitmap = tile.bitmap, .wrap = wrap_, .nearest = call_.is("interpolation", "closest")},
                         TexelFilter::color_by_alpha,
                         tile.sequence};
        if (call_.is("alpha", "channel_packed") || call_.is("alpha", "none") || !image.texture.has_alpha())
            image.filter = TexelFilter::color;
        if (call_.is("color_space", "linear")) image.filter = TexelFilter::data;
        TexelValue texel = read_image(call_.graph.builder, image, u, v, narrowness);
        // Only an alpha that is used is worth decoding the image for.
        if (call_.is("alpha", "none") || (call_.wants("alpha") && !tile.sequence && !image.texture.may_be_clear()))
            texel.alpha = 1;
        if (call_.is("alpha", "over_black")) texel.color = texel.color * texel.alpha;
        if (!clips_) return texel;
        const auto inside = [&](Value coordinate, int size) {
            const Value texels = min(coordinate, 1 - coordinate) * size;
            return image.texture.nearest ? texels > 0 : saturate(texels + 0.5F);
        };
        return TexelValue{}.plus(texel, inside(u, tile.bitmap->width) * inside(v, tile.bitmap->height));
    }

    const NodeCall& call_;
    Vec2<Wrap> wrap_;
    bool clips_;
};

Socket expand_ies(const NodeCall& call) {
    const Triple way = call.setting("vector").is_given
                           ? call.triple("vector")
                           : call.point.object_matrix().inverse().vector(call.point.incoming());
    const GraphImage image{{.bitmap = call.setting("file").tiles.front().bitmap, .wrap = {Wrap::repeat, Wrap::clamp}},
                           TexelFilter::data};
    const Value polar = arc_tangent(sqrt(way.x * way.x + way.y * way.y), way.z);
    return read_image(call.graph.builder, image, arc_tangent(-way.x, way.y) / (2 * pi), 1 - polar / pi).color.x *
           call.number("strength");
}

/// The weights of the three faces of a box for a normal: one face, a blend of two near an edge, or three at a corner.
Triple box_weights(const Triple& normal, float blend) {
    const Triple n = abs_each(normal) / dot(abs_each(normal), {1, 1, 1});
    const float limit = (1 + blend) / 2;
    const auto share_against = [&](int own, int other) {
        const Value share = n[own] / (n[own] + n[other]);
        return blend > 0 ? saturate((share - (1 - limit)) / blend) : own < other ? 1 - (share < 0.5F) : share > 0.5F;
    };
    Triple weights = blend > 0 ? (n * Value(2 - limit) + Triple::all(limit - 1)) / Value(blend) : Triple{};
    for (const int weak : {1, 0, 2}) {
        const int first = (weak + 1) % 3, second = (weak + 2) % 3;
        Triple edge;
        edge[first] = share_against(first, second);
        edge[second] = 1 - edge[first];
        weights = select(n[weak] < (n[first] + n[second]) * (1 - limit), edge, weights);
    }
    for (int axis = 0; axis < 3; ++axis) {
        Triple face;
        face[axis] = 1;
        const auto leads = [&](int other) { return 1 - (share_against(axis, other % 3) < 1); };
        weights = select(leads(axis + 1) * leads(axis + 2), face, weights);
    }
    return weights;
}

TexelValue on_box(const NodeCall& call, const ImageSampler& image, const Triple& p) {
    const Triple normal = call.point.object_normal(), weights = box_weights(normal, call.constant("blend"));
    const auto flipped = [](Value flips, Value u) { return select(flips, 1 - u, u); };
    const std::array<std::array<Value, 2>, 3> places{
        {{flipped(normal.x < 0, p.y), p.z}, {flipped(normal.y > 0, p.x), p.z}, {flipped(normal.z > 0, p.y), p.x}}};
    const auto steps = steps_of(call, p);
    const std::array footprints{footprint_along(steps, 1, 2), footprint_along(steps, 0, 2),
                                footprint_along(steps, 1, 0)};
    TexelValue sum;
    for (int axis = 0; axis < 3; ++axis) {
        const Value counts = weights[axis] > 0;
        sum = sum.toward(sum.plus(image.at(places[axis][0], places[axis][1], footprints[axis]), weights[axis]), counts);
    }
    return sum;
}

Socket expand_image(const NodeCall& call) {
    const Wrap wrap = call.is("extension", "repeat")   ? Wrap::repeat
                      : call.is("extension", "mirror") ? Wrap::mirror
                                                       : Wrap::clamp;
    const ImageSampler image(call, {wrap, wrap}, call.is("extension", "clip"));
    const Triple place = call.vector_or("vector", &ShadingPoint::uv), arm = place - Triple::all(0.5F);
    const Value around = mul_add(arc_tangent(arm.x, arm.y), -1 / (2 * pi_f), 0.5F);
    const TexelValue texel =
        call.is("projection", "flat")   ? image.at(place.x, place.y, footprint_along(steps_of(call, place), 0, 1))
        : call.is("projection", "box")  ? on_box(call, image, place)
        : call.is("projection", "tube") ? image.at(around, place.z)
                                        : image.at(around, 1 - arc_cosine(normalize(arm).z) / pi_f);
    return call.wants("alpha") ? Socket(texel.alpha) : as_color(texel.color);
}

/// Of unit length, with +Z up.
Triple sky_direction(const NodeCall& call, Triple (ShadingPoint::*implicit)() const) {
    const Triple direction = normalize(call.vector_or("vector", implicit));
    return call.is("up", "y") ? z_up_from_y_up(direction) : direction;
}

Socket expand_environment_image(const NodeCall& call) {
    Triple d = sky_direction(call, &ShadingPoint::position);
    // The centre of the image is then along -Z, as that of an environment's `file` is.
    if (call.is("up", "y")) d = {d.y, -d.x, d.z};
    const ImageSampler image(call, {Wrap::repeat, Wrap::clamp}, false);
    if (call.is("projection", "mirror_ball")) {
        const Value scale = 1 / sqrt((1 - d.y) * 8);
        return as_color(image.at(mul_add(d.x, scale, 0.5F), mul_add(d.z, scale, 0.5F)).color);
    }
    const Value down = arc_tangent(sqrt(square(d.x) + square(d.y)), d.z);
    return as_color(image.at(mul_add(arc_tangent(d.y, d.x), -1 / (2 * pi_f), 0.5F), 1 - down / pi_f).color);
}

/// The radiance of the sun's disc, which is darker toward its limb and hidden by the Earth.
Triple sun_radiance(const NodeCall& call, const Triple& direction, const Vec3f& sun, const SkyModel& model) {
    const float size = call.constant("sun_size"), elevation = std::asin(sun.z);
    const Triple gap = direction - constant_triple(sun.as<double>());
    const Value out = dot(gap, gap) / square(2 * std::sin(size / 4));
    const auto at = [&](float angle) {
        return constant_triple((sun_irradiance(model, angle) / (pi_f / 4 * square(size))).as<double>());
    };
    const float low = std::sin(elevation - size / 2), high = std::sin(min(elevation + size / 2, pi_f / 2));
    const Triple color =
        mix(at(elevation - size / 2), at(elevation + size / 2), saturate((direction.z - low) / (high - low)));
    return color * ((out < 1) * (direction.z > -horizon_sine(model)) * mul_add(sqrt(1 - out), 0.6F, 0.4F) *
                    call.number("sun_intensity"));
}

Socket expand_sky(const NodeCall& call) {
    const Triple d = sky_direction(call, &ShadingPoint::generated);
    const float elevation = call.constant("sun_elevation"), rotation = call.constant("sun_rotation");
    const Vec3f sun{std::cos(elevation) * std::sin(rotation), std::cos(elevation) * std::cos(rotation),
                    std::sin(elevation)};
    if (call.is("type", "preetham")) return as_color(preetham_sky(d, sun, call.number("turbidity")));

    const SkyModel model{call.is("type", "multiple_scattering"),
                         std::asin(sun.z),
                         call.constant("altitude"),
                         call.constant("air_density"),
                         call.constant("aerosol_density"),
                         call.constant("ozone_density")};
    const Value azimuth = arc_tangent(abs(d.x * sun.y - d.y * sun.x), d.x * sun.x + d.y * sun.y),
                rise = arc_tangent(d.z, sqrt(square(d.x) + square(d.y)));
    const GraphImage image{
        {.bitmap = call.graph.skies.get(model, [&] { return sky_bitmap(model); }), .wrap = {Wrap::clamp, Wrap::clamp}}};
    const Triple dome = read_image(call.graph.builder, image, azimuth / pi_f,
                                   mul_add(sqrt(abs(rise) / (2 * pi_f)), sign_of(rise), 0.5F))
                            .color;
    if (!call.flag("sun_disc")) return as_color(dome);

    Expansion& graph = call.graph;
    if (!graph.sun && !call.setting("vector").is_given)
        graph.sun = {&call.node, call.is("up", "y") ? Vec3f{sun.x, sun.z, -sun.y} : sun, call.constant("sun_size")};
    Value shown = 1;
    if (graph.sun && graph.sun->node == &call.node && graph.sun_disc() != Expansion::SunDisc::all)
        shown = graph.sun_disc() == Expansion::SunDisc::none ? 0 : call.point.is_ray(RayKind::camera);
    return as_color(mul_add(sun_radiance(call, d, sun, model), shown, dome));
}

}  // namespace

std::vector<NodeKind> image_nodes() {
    using namespace keys;
    const NodeKey image{"file", file},
        interpolation = choice_key("interpolation", {"linear", "closest", "cubic"}),
        color_space = {.name = "color_space", .form = choice, .words = {"srgb", "linear"}, .takes_other_words = true},
        alpha = choice_key("alpha", {"straight", "over_black", "channel_packed", "none"}),
        up = choice_key("up", {"y", "z"});
    return {
        {"image",
         "An image file. `linear` is for data, such as a normal map, and files of floats are linear in any case. "
         "`color_space` may also be [one of an OpenColorIO config](color.md#textures). "
         "`<UDIM>` in the name stands for the tiles from 1001 to 1100 that exist, and `file` may also map the numbers "
         "of "
         "tiles to names. With `frames`, such as `\"1-48\"`, `####` in the name stands for the frame.",
         {image, implicit_in("vector", "the UVs"), color_space, alpha, interpolation,
          choice_key("extension", {"repeat", "extend", "clip", "mirror"}),
          choice_key("projection", {"flat", "box", "sphere", "tube"}), constant_key("blend", 0, {0, 1})},
         {"color", "alpha"},
         expand_image},
        {"environment_image",
         "An image of all directions. With y up its centre is along -Z, and with z up along +X.",
         {image, implicit_in("vector", "the position"), color_space, alpha, interpolation,
          choice_key("projection", {"equirectangular", "mirror_ball"}), up},
         {"color"},
         expand_environment_image},
        {"ies",
         "The candelas that a luminaire's IES file gives toward a direction, times `strength`. Straight down is +Z, "
         "and the horizontal angles of 0 and 90 degrees are toward +Y and -X.",
         {{"file", profile},
          implicit_in("vector", "the direction that a light shines in, in its own space"),
          number_in("strength", 1)},
         {"factor"},
         expand_ies},
        {"sky",
         "A clear sky, and its sun. Both are as bright as real ones, so scale them by about 0.03. At a rotation of 0 "
         "the sun is toward -Z with y up, and toward +Y with z up. `altitude` is in metres. `preetham` has no sun, and "
         "takes `turbidity` in place of the densities.",
         {coordinates_in(), choice_key("type", {"multiple_scattering", "single_scattering", "preetham"}),
          constant_key("sun_elevation", 0.2618), constant_key("sun_rotation", 0), flag_key("sun_disc", true),
          constant_key("sun_size", 0.009512, {1e-4, pi}), number_in("sun_intensity", 1),
          constant_key("altitude", 100, {0, 1e5}), constant_key("air_density", 1, {0, 1e3}),
          constant_key("aerosol_density", 1, {0, 1e3}), constant_key("ozone_density", 1, {0, 1e3}),
          number_in("turbidity", 2.2), up},
         {"color"},
         expand_sky},
    };
}

}  // namespace smear
