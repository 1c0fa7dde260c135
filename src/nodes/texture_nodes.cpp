#include "nodes/fractals.hpp"
#include "nodes/kinds.hpp"

namespace smear {
namespace {

/// One dimension is `w` alone, and a fourth is `w` too.
NoisePoint noise_point(const NodeCall& call, const Triple& vector) {
    const int dimensions = call.whole("dimensions");
    if (dimensions == 1) return {{call.number("w")}, 1};
    return {{vector.x, vector.y, dimensions > 2 ? vector.z : 0, dimensions > 3 ? call.number("w") : 0},
            static_cast<std::uint8_t>(dimensions)};
}

Socket expand_noise(const NodeCall& call) {
    ProgramBuilder& builder = call.graph.builder;
    const Fractal fractal{{call.number("detail"), max(call.number("roughness"), 0), call.number("lacunarity")},
                          static_cast<FractalKind>(call.whole("type")),
                          call.flag("normalize"),
                          call.number("offset"),
                          call.number("gain")};
    const NoisePoint given = noise_point(call, call.coordinates()).scaled(call.number("scale"));
    NoisePoint point = given;
    const Value distortion = call.number("distortion");
    for (int i = 0; i < given.dimensions && !distortion.is(0); ++i)
        point.coordinates[i] = mul_add(given.elsewhere(i).perlin(builder), distortion, given.coordinates[i]);
    const Value factor = fractal.at(builder, point);
    if (call.wants("factor")) return factor;
    return as_color({factor, fractal.at(builder, point.elsewhere(point.dimensions)),
                     fractal.at(builder, point.elsewhere(point.dimensions + 1))});
}

Socket expand_voronoi(const NodeCall& call) {
    const Voronoi voronoi{{call.number("detail"), saturate(call.number("roughness")), call.number("lacunarity")},
                          static_cast<VoronoiFeature>(call.whole("feature")),
                          static_cast<VoronoiMetric>(call.whole("distance")),
                          saturate(call.number("smoothness")) * 0.5F,
                          call.number("exponent"),
                          saturate(call.number("randomness")),
                          call.flag("normalize")};
    const Value scale = call.number("scale");
    const NoisePoint point = noise_point(call, call.coordinates()).scaled(scale);
    const ProgramBuilder::Results results = voronoi.at(call.graph.builder, point);
    if (call.wants("distance") || call.wants("radius")) return results[0];
    if (voronoi.feature > VoronoiFeature::smooth_f1) return Value(0);
    if (call.wants("color")) return as_color(triple_of(results, 1));
    if (call.wants("w")) return results[point.dimensions == 1 ? 4 : 7] / scale;
    return as_vector(point.dimensions == 1 ? Triple{} : triple_of(results, 4) / scale);
}

Socket expand_white_noise(const NodeCall& call) {
    ProgramBuilder& builder = call.graph.builder;
    const NoisePoint point = noise_point(call, call.triple("vector"));
    const Value first = point.hashed(builder);
    if (call.wants("value")) return first;
    const auto& [x, y, z, w] = point.coordinates;
    if (point.dimensions == 4)
        return as_color(
            {first, NoisePoint{{z, x, w, y}, 4}.hashed(builder), NoisePoint{{w, z, y, x}, 4}.hashed(builder)});
    const auto extended = [&](int seed) {
        NoisePoint longer = point;
        longer.coordinates[longer.dimensions++] = seed;
        return longer.hashed(builder);
    };
    return as_color({first, extended(1), extended(2)});
}

Socket expand_gabor(const NodeCall& call) {
    const bool is_flat = call.whole("dimensions") == 2;
    const Triple point = call.coordinates() * call.number("scale"), direction = normalize(call.triple("direction"));
    const ProgramBuilder::Results phasor = call.graph.builder.record(
        Op::gabor,
        {point.x, point.y, is_flat ? 0 : point.z, max(call.number("frequency"), 1e-3F),
         1 - saturate(call.number("anisotropy")),
         is_flat ? call.number("orientation") : arc_tangent(direction.y, direction.x), arc_cosine(direction.z)},
        {static_cast<std::uint8_t>(call.whole("dimensions"))});
    if (call.wants("phase")) return mul_add(arc_tangent(phasor[1], phasor[0]), 1 / (2 * pi_f), 0.5F);
    // Six standard deviations of the sum.
    const float spread = 6 * (is_flat ? 1 : std::pow(2.0F, -0.25F));
    if (call.wants("intensity")) return sqrt(square(phasor[0]) + square(phasor[1])) / spread;
    return mul_add(phasor[1], 0.5F / spread, 0.5F);
}

/// Blender's nudge, which keeps a face that lies in a plane of the lattice to one side of it.
Triple off_lattice(const Triple& point) { return (point + Triple::all(1e-6F)) * Value(0.999999F); }

Socket expand_wave(const NodeCall& call) {
    const Triple point = off_lattice(call.coordinates() * call.number("scale"));
    const int axis = call.whole("direction");
    Value phase = axis < 3 ? point[axis] * 20 : (point.x + point.y + point.z) * 10;
    if (call.is("type", "rings")) {
        Triple arm = point;
        if (axis < 3) arm[axis] = 0;
        phase = length(arm) * 20;
    }
    phase = phase + call.number("phase_offset");
    if (const Value distortion = call.number("distortion"); !distortion.is(0)) {
        const Fractal fractal{{call.number("detail"), call.number("detail_roughness")}};
        const NoisePoint place = NoisePoint{{point.x, point.y, point.z}}.scaled(call.number("detail_scale"));
        phase = mul_add(mul_add(fractal.at(call.graph.builder, place), 2, -1), distortion, phase);
    }
    if (call.is("profile", "sin")) return mul_add(cosine(phase), -0.5F, 0.5F);
    const Value turns = phase / (2 * pi_f);
    return call.is("profile", "saw") ? fraction(turns) : abs(turns - floor(turns + 0.5F)) * 2;
}

Socket expand_magic(const NodeCall& call) {
    /// Each round replaces one component by plus or minus the sine or cosine of a signed sum of all three.
    struct Round {
        int component;
        int sign;
        bool is_sine;
        Vec3d signs;
    };
    static constexpr auto rounds = std::to_array<Round>({{1, -1, false, {1, -1, 1}},
                                                         {0, 1, false, {1, -1, -1}},
                                                         {2, 1, true, {-1, -1, -1}},
                                                         {0, -1, false, {-1, 1, -1}},
                                                         {1, -1, true, {-1, 1, 1}},
                                                         {1, -1, false, {-1, 1, 1}},
                                                         {0, 1, false, {1, 1, 1}},
                                                         {2, 1, true, {1, 1, -1}},
                                                         {0, -1, false, {-1, -1, 1}},
                                                         {1, -1, true, {1, -1, 1}}});
    const Triple point = call.coordinates() * (call.number("scale") * 5);
    const Value distortion = call.number("distortion");
    Triple waves{sine(dot(point, {1, 1, 1})), cosine(dot(point, {-1, 1, -1})), -cosine(dot(point, {-1, -1, 1}))};
    if (call.whole("depth") > 0) waves = waves * distortion;
    for (const Round& round : std::span(rounds).first(call.whole("depth"))) {
        const Value angle = dot(waves, constant_triple(round.signs));
        waves[round.component] = (round.is_sine ? sine(angle) : cosine(angle)) * (distortion * round.sign);
    }
    const Triple color = Triple::all(0.5F) - waves * select(equal(distortion, 0), 1, 0.5F / distortion);
    return call.wants("color") ? as_color(color) : Socket(average_of(color));
}

Socket expand_brick(const NodeCall& call) {
    const Triple point = call.coordinates() * call.number("scale");
    const Value height = call.number("row_height"), row = floor(point.y / height);
    const auto is_row_of = [&](std::string_view key) { return equal(modulo(row, call.constant(key)), 0); };
    const Value width = call.number("brick_width") * select(is_row_of("squash_frequency"), call.number("squash"), 1);
    const Value along = mul_add(width * call.number("offset"), is_row_of("offset_frequency"), point.x);
    const Value column = floor(along / width), x = along - column * width, y = point.y - row * height;

    const Value to_edge = min(min(x, y), min(width - x, height - y)), size = call.number("mortar_size"),
                smooth = call.number("mortar_smooth");
    const Value mortar = (to_edge < size) * select(equal(smooth, 0), 1, smooth_step((1 - to_edge / size) / smooth));
    if (call.wants("factor")) return mortar;
    const Value tint = saturate(call.graph.builder.record(Op::brick_hash, {row, column})[0] + call.number("bias"));
    const Triple first = call.triple("color1"), brick = mix(first, call.triple("color2"), tint);
    return as_color(mix(brick, call.triple("mortar"), mortar));
}

Socket expand_checker(const NodeCall& call) {
    const Triple point = off_lattice(call.coordinates() * call.number("scale"));
    const Value is_odd = fraction((floor(point.x) + floor(point.y) + floor(point.z)) * 0.5F) * 2;
    if (call.wants("factor")) return is_odd;
    const Triple odd = call.triple("color1");
    return as_color(select(is_odd, odd, call.triple("color2")));
}

Socket expand_gradient(const NodeCall& call) {
    const Triple point = call.coordinates();
    const Value inward = saturate(0.999999F - length(point));
    if (call.is("type", "spherical")) return inward;
    if (call.is("type", "quadratic_sphere")) return square(inward);
    if (call.is("type", "quadratic")) return square(saturate(point.x));
    if (call.is("type", "easing")) return smooth_step(point.x);
    if (call.is("type", "radial")) return mul_add(arc_tangent(point.y, point.x), 1 / (2 * pi_f), 0.5F);
    return saturate(call.is("type", "diagonal") ? (point.x + point.y) * 0.5F : point.x);
}

}  // namespace

std::vector<NodeKind> texture_nodes() {
    using namespace keys;
    const NodeKey place = coordinates_in(), w = number_in("w"), dimensions = whole_key("dimensions", 3, 1, 4),
                  scale = number_in("scale", 5), roughness = number_in("roughness", 0.5),
                  lacunarity = number_in("lacunarity", 2), color1 = color_in("color1", 0.8),
                  color2 = color_in("color2", 0.2);
    return {
        {"noise",
         "Fractal Perlin noise, with `detail` octaves after the first, up to 15. `w` is the coordinate of one "
         "dimension, and the last of four.",
         {place, w, dimensions, scale, number_in("detail", 2), roughness, lacunarity, number_in("distortion"),
          choice_key("type", {"fbm", "multifractal", "ridged_multifractal", "hybrid_multifractal", "hetero_terrain"}),
          flag_key("normalize", true), number_in("offset"), number_in("gain", 1)},
         {"factor", "color"},
         expand_noise},
        {"voronoi",
         "Cells around scattered sites: the distance to a site or to an edge, and the site's colour and place.",
         {place, w, dimensions, scale,
          choice_key("feature", {"f1", "f2", "smooth_f1", "distance_to_edge", "n_sphere_radius"}),
          choice_key("distance", {"euclidean", "manhattan", "chebychev", "minkowski"}), number_in("randomness", 1),
          number_in("smoothness", 1), number_in("exponent", 0.5), number_in("detail"), roughness, lacunarity,
          flag_key("normalize")},
         {"distance", "color", "position", "w", "radius"},
         expand_voronoi},
        {"white_noise",
         "A random number from 0 to 1 for each input.",
         {vector_in("vector"), w, dimensions},
         {"value", "color"},
         expand_white_noise},
        {"gabor",
         "Noise of parallel ripples. They run at the angle `orientation` in two dimensions, and along `direction` in "
         "three.",
         {place, whole_key("dimensions", 2, 2, 3), scale, number_in("frequency", 2), number_in("anisotropy", 1),
          number_in("orientation", 0.7854), vector_in("direction", {1, 1, 0})},
         {"value", "phase", "intensity"},
         expand_gabor},
        {"wave",
         "Bands along an axis or rings around it, which noise may distort. `all` makes bands diagonal, and rings "
         "spherical.",
         {place, scale, choice_key("type", {"bands", "rings"}), choice_key("direction", {"x", "y", "z", "all"}),
          choice_key("profile", {"sin", "saw", "tri"}), number_in("phase_offset"), number_in("distortion"),
          number_in("detail", 2), number_in("detail_scale", 1), number_in("detail_roughness", 0.5)},
         {"factor", "color"},
         expand_wave},
        {"magic",
         "A colourful pattern of folded waves.",
         {place, scale, number_in("distortion", 1), whole_key("depth", 2, 0, 10)},
         {"color", "factor"},
         expand_magic},
        {"brick",
         "Rows of bricks in x and y. The factor is 1 in the mortar.",
         {place, scale, color1, color2, color_in("mortar", 0), number_in("mortar_size", 0.02),
          number_in("mortar_smooth", 0.1), number_in("bias"), number_in("brick_width", 0.5),
          number_in("row_height", 0.25), number_in("offset", 0.5), whole_key("offset_frequency", 2, 1, 99),
          number_in("squash", 1), whole_key("squash_frequency", 2, 1, 99)},
         {"color", "factor"},
         expand_brick},
        {"checker", "Cubes of two colours.", {place, scale, color1, color2}, {"color", "factor"}, expand_checker},
        {"gradient",
         "A rise from 0 to 1 along x, toward the origin, or around z.",
         {place,
          choice_key("type", {"linear", "quadratic", "easing", "diagonal", "spherical", "quadratic_sphere", "radial"})},
         {"factor", "color"},
         expand_gradient},
    };
}

}  // namespace smear
