#include "integrator/random_walk.hpp"

#include "math/exponential.hpp"
#include "media/phase.hpp"
#include "sampling/sampler.hpp"

namespace smear {
namespace {

/// After this many flights a medium is replaced by the isotropic one that diffuses alike, whose flights are longer.
constexpr int anisotropic_steps = 8;
constexpr int most_steps = 256;
constexpr float guided_share = 0.8F;
/// A walk whose throughput is below this plays Russian roulette.
constexpr float least_certain_throughput = 0.4F;

/// The similarity relation (Wyman, Patterson and Wilson 1989).
SMEAR_INLINE WalkMedium8 isotropic_twin(const WalkMedium8& medium) {
    const Rgb8 kept = Rgb8::all(1.0F) - medium.albedo * medium.g;
    return {medium.extinction * kept, medium.albedo * (1.0F - medium.g) / kept, 0.0F};
}

/// By the fit of d'Eon and Křivánek (2020, "Zero-Variance Theory for Efficient Subsurface Scattering"). Any value gives
/// the same mean, so it is held where floats serve it well.
SMEAR_INLINE Float8 pull_of(Float8 albedo) {
    albedo = max(albedo, 0.1F);
    const Float8 power =
        decay(max(-logarithm(albedo), 0.0F) * (mul_add(albedo, -0.0215813F, 2.44294F) + 0.578637F / albedo));
    return min(max(safe_sqrt(1.0F - power), 0.01F), 0.95F);
}

}  // namespace

SMEAR_INLINE Float8 RandomWalks::Walk8::next_random() {
    random = random + 0x9E3779B9U;
    return unit_from(mix_bits(random));
}

SMEAR_INLINE Float8 RandomWalks::Walk8::sample_length(Float8 u) const {
    const Float8 stretch = select(has_bits(strategy, is_guided), 1.0F - of_channel(pull) * cosine, 1.0F);
    return max(-logarithm(1.0F - u), 1e-7F) / (of_channel(medium.extinction) * stretch);
}

SMEAR_INLINE void RandomWalks::Walk8::fly(Float8 distance, Mask8 collides) {
    for (int c = 0; c < 3; ++c) {
        const Float8 own = medium.extinction[c], stretched = own * (1.0F - pull[c] * cosine);
        plain[c] = plain[c] * decay(own * distance) * select(collides, own * length, 1.0F);
        guided[c] = guided[c] * decay(stretched * distance) * select(collides, stretched * length, 1.0F);
    }
    const Rgb8 both = plain + guided;
    const Float8 scale = 1.0F / max(both.x + both.y + both.z, 1e-30F);
    plain = plain * scale;
    guided = guided * scale;
    gain = select(collides, gain * medium.albedo, gain);
}

SMEAR_INLINE Vec3x8 RandomWalks::Walk8::turn(const Vec3x8& heading) {
    const Point8 u{next_random(), next_random()};
    const Float8 own = of_channel(pull),
                 drawn = (1.0F - (1.0F + own) * decay(u.x * 2.0F * own / of_channel(normaliser))) / own;
    cosine = min(max(select(has_bits(strategy, is_guided), drawn, mul_add(u.x, 2.0F, -1.0F)), -1.0F), 1.0F);
    const Float8 level = safe_sqrt(1.0F - square(cosine));
    const SineCosine around = sine_cosine_of_turns(u.y);
    Vec3x8 direction = basis_around(normal).to_world({level * around.cosine, level * around.sine, cosine});
    Rgb8 favour = normaliser / (Rgb8::all(1.0F) - pull * cosine);
    if (const Mask8 unguided = ~equal(medium.g, 0.0F); any(unguided)) {
        direction = select(unguided, HenyeyGreenstein8{normalize(heading), medium.g}.sample(u), direction);
        favour = select(unguided, Rgb8::all(1.0F), favour);
        cosine = select(unguided, 0.0F, cosine);
    }
    guided = guided * favour;
    return direction;
}

SMEAR_INLINE RandomWalks::Walk8 RandomWalks::load(std::size_t first) const {
    std::array<Uint8, row_count> rows;
#pragma GCC unroll 40
    for (std::size_t row = 0; row < row_count; ++row) rows[row] = rows_[row].load(first);
    return std::bit_cast<Walk8>(rows);
}

SMEAR_INLINE void RandomWalks::store(const Packing& pack, const Walk8& walk) {
    const auto rows = std::bit_cast<std::array<Uint8, row_count>>(walk);
#pragma GCC unroll 40
    for (std::size_t row = 0; row < row_count; ++row) pack(rows_[row], rows[row]);
}

void RandomWalks::start(const Start8& start, Mask8 lanes) {
    Walk8 walk{
        .medium = start.medium, .normal = start.normal, .cosine = 0.0F, .depth = 0.0F, .geometry = start.geometry};
    const Rgb8 reduced = isotropic_twin(start.medium).albedo;
    Rgb8 chance = start.throughput * (min_each(start.color, Rgb8::all(1.0F)) + Rgb8::all(0.1F));
    chance = chance / (chance.x + chance.y + chance.z);
    walk.plain = chance * (1 - guided_share);
    walk.guided = chance * guided_share;
    for (int c = 0; c < 3; ++c) {
        const Float8 pull = walk.pull[c] = pull_of(reduced[c]);
        walk.normaliser[c] = 2.0F * pull / logarithm((1.0F + pull) / (1.0F - pull));
        walk.gain[c] = select(walk.plain[c] > 0.0F, start.throughput[c] / walk.plain[c], 0.0F);
    }

    // The channels take turns along u.x, and the two kinds of walk within each channel.
    const Mask8 blue = (start.u.x >= chance.x + chance.y) & (chance.z > 0.0F),
                green = ~blue & (start.u.x >= chance.x) & (chance.y > 0.0F);
    walk.strategy = (bits_of(blue) & 2U) | (bits_of(green) & 1U);
    const Float8 within = start.u.x - walk.of_channel({0.0F, chance.x, chance.x + chance.y});
    walk.strategy = walk.strategy | (bits_of(within < walk.of_channel(walk.guided)) & Walk8::is_guided);
    walk.random = mix_bits(bits_of(start.u.x) ^ mix_bits(bits_of(start.u.y)));
    walk.length = walk.sample_length(start.u.y);

    const Packing pack(lanes, rays_.size);
    walk.number = to_whole(prefix_sum(select(lanes, Float8(1.0F), 0.0F))) + static_cast<std::uint32_t>(pack.at) - 1U;
    store(pack, walk);
    pack(rays_.origin, start.origin);
    pack(rays_.direction, start.direction * walk.length);
    pack(rays_.time, start.time);
    pack(rays_.from_instance, start.from_instance);
    pack(rays_.from_primitive, start.from_primitive);
}

std::uint64_t RandomWalks::find_own_hits(const Frame& frame) {
    const UintColumn& geometries = rows_[offsetof(Walk8, geometry) / sizeof(Uint8)];
    const auto pass_if_foreign = [&](std::uint32_t ray) {
        const Hit hit = hits_[ray];
        if (hit.instance == no_index || frame.prepared().geometry_of(hit.instance, hit.primitive) == geometries[ray])
            return;
        const std::size_t i = passing_.size++;
        sources_[i] = ray;
        passing_.origin.set(i, rays_.origin[ray]);
        passing_.direction.set(i, rays_.direction[ray]);
        passing_.time[i] = rays_.time[ray];
        passing_.least[i] = hit.distance;
        passing_.from_instance[i] = hit.instance;
        passing_.from_primitive[i] = hit.primitive;
    };
    std::uint64_t traced = rays_.size;
    traversal_.trace(frame.tlas(), Query::closest, rays_, 1, hits_);
    for (std::uint32_t first = 0; first < rays_.size; first += lane_count) {
        for_each_lane(first_lanes(rays_.size - first) & ~equal(hits_.instance.load(first), no_index),
                      [&](int lane) { pass_if_foreign(first + lane); });
    }
    while (passing_.size > 0) {
        traced += passing_.size;
        traversal_.trace(frame.tlas(), Query::next, passing_, 1, passed_);
        for (std::size_t i = 0, count = std::exchange(passing_.size, 0); i < count; ++i) {
            hits_.set(sources_[i], passed_[i]);
            pass_if_foreign(sources_[i]);
        }
    }
    return traced;
}

SMEAR_INLINE void RandomWalks::advance(std::size_t first, Mask8 active, int step, const Exits& exits) {
    Walk8 walk = load(first);
    const Mask8 collides = equal(hits_.instance.load(first), no_index);
    const Float8 share = select(collides, 1.0F, hits_.distance.load(first));
    const Vec3x8 way = rays_.direction.load(first), point = mul_add(way, share, rays_.origin.load(first));
    walk.fly(walk.length * share, collides);
    walk.depth = walk.depth - dot(way, walk.normal);
    const Rgb8 throughput = walk.gain * walk.plain;

    if (const Mask8 leaves = active & ~collides; any(leaves)) {
        const Vec3x8 inward = -normalize(way);
        for_each_lane(leaves, [&](int lane) {
            const std::uint32_t number = walk.number[lane];
            Hit hit = hits_[first + lane];
            hit.distance = 0;
            exits.hits.set(number, hit);
            exits.rays.origin.set(number, lane_of(point, lane));
            exits.rays.direction.set(number, lane_of(inward, lane));
            exits.throughput.set(number, lane_of(throughput, lane));
        });
    }
    if (step + 1 == most_steps) {
        // The light that comes back from some depth falls off with the diffusion length.
        Rgb8 returned;
        for (int c = 0; c < 3; ++c)
            returned[c] = throughput[c] * decay(max(walk.depth, 0.0F) * walk.medium.extinction[c] *
                                                safe_sqrt(3.0F * (1.0F - walk.medium.albedo[c])));
        return for_each_lane(active & collides,
                             [&](int lane) { exits.throughput.set(walk.number[lane], lane_of(returned, lane)); });
    }

    const Float8 chance = min(max_of(throughput) * (1 / least_certain_throughput), 1.0F);
    const Mask8 goes_on = active & collides & (walk.next_random() < chance);
    if (!any(goes_on)) return;
    walk.gain = walk.gain * (1.0F / chance);
    if (step + 1 == anisotropic_steps) walk.medium = isotropic_twin(walk.medium);
    const Vec3x8 direction = walk.turn(way);
    walk.length = walk.sample_length(walk.next_random());

    const Packing pack(goes_on, rays_.size);
    store(pack, walk);
    pack(rays_.origin, point);
    pack(rays_.direction, direction * walk.length);
    pack(rays_.time, rays_.time.load(first));
    pack(rays_.from_instance, Uint8(no_index));
}

std::uint64_t RandomWalks::run(const Frame& frame, const Exits& exits) {
    std::uint64_t traced = 0;
    for (int step = 0; rays_.size > 0; ++step) {
        traced += find_own_hits(frame);
        const std::size_t count = std::exchange(rays_.size, 0);
        for (std::size_t first = 0; first < count; first += lane_count)
            advance(first, first_lanes(count - first), step, exits);
    }
    return traced;
}

}  // namespace smear
