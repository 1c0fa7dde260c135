#include "materials/graph/arithmetic.hpp"
#include "materials/graph/hashes.hpp"
#include "materials/graph/patterns.hpp"

namespace smear {
namespace native {
namespace {

constexpr float far_site = std::numeric_limits<float>::max();

/// For bases that are not negative.
Floats power_of(Floats base, Floats exponent) {
    std::array<float, 16> bases{}, exponents{};
    store(bases.data(), base);
    store(exponents.data(), exponent);
    for (std::size_t i = 0; i < width; i += lane_count) {
        const Float8 own = Float8::load(&bases[i]);
        select(own > 0.0F, signed_exponential(logarithm_or_zero(own) * Float8::load(&exponents[i])), 0.0F)
            .store(&bases[i]);
    }
    return load(bases.data());
}

/// The sites of a jittered grid around a vector of points. Places are measured from the corner of each point's cell.
template <std::size_t count>
class Sites {
public:
    using Point = std::array<Floats, count>;
    using Color = std::array<Floats, 3>;

    /// The cell and its neighbours.
    static constexpr std::size_t near_count = std::array<std::size_t, 4>{3, 9, 27, 81}[count - 1];

    explicit Sites(VoronoiMetric metric) : metric_(metric) {}

    void move_to(const Columns& columns, std::size_t first) {
        exponent_ = columns[5].wide(first);
        randomness_ = columns[6].wide(first);
        Ints differ{}, is_new{};
#pragma GCC unroll 4
        for (std::size_t i = 0; i < count; ++i) {
            const Floats x = columns[i].wide(first);
            cell[i] = floor(x);
            local[i] = x - cell[i];
            numbers_[i] = Words(to_ints(cell[i]));
            differ |= cell[i] != cell[i][0];
            is_new |= cell[i] != shared_cell_[i];
        }
        is_shared_ = !any(differ);
        if (is_shared_ && any(is_new)) share_cell();
    }

    /// Calls `visit(number, site)` for the cell and its neighbours.
    template <class Visit>
    SMEAR_INLINE void for_each_near(const Visit& visit) const {
        for (std::size_t number = 0; number < near_count; ++number) {
            Point offset, jitter;
#pragma GCC unroll 4
            for (std::size_t i = 0; i < count; ++i) offset[i] = all(near_offsets[i][number]);
            if (is_shared_) {
#pragma GCC unroll 4
                for (std::size_t i = 0; i < count; ++i) jitter[i] = all(shared_jitters_[i][number]);
            } else {
                jitter = jitter_at(offset);
            }
            visit(all(static_cast<float>(number)), jittered(offset, jitter));
        }
    }

    /// The offset of one of `side` to the power of `count` cells, where the first axis varies fastest.
    SMEAR_INLINE static Point offset_of(Floats number, float side = 3) {
        Point offset;
#pragma GCC unroll 4
        for (std::size_t i = 0; i < count; ++i) {
            const Floats rest = floor((number + 0.5F) * (1 / side));
            offset[i] = number - rest * side - (side - 1) / 2;
            number = rest;
        }
        return offset;
    }

    SMEAR_INLINE Point site_at(const Point& offset) const { return jittered(offset, jitter_at(offset)); }

    [[nodiscard]] Color color_at(const Point& offset) const {
        if constexpr (count == 1) {
            const Floats x = cell[0] + offset[0];
            return {wide_unit_hash(x), wide_unit_hash(x, all(1)), wide_unit_hash(x, all(2))};
        } else if constexpr (count == 2) {
            const std::array<Words, 2> key = key_at(offset);
            return pcg_point<3>({key[0], key[1], Words{}});
        } else {
            const Point jitter = jitter_at(offset);
            return {jitter[0], jitter[1], jitter[2]};
        }
    }

    SMEAR_INLINE static Floats squared_gap(const Point& a, const Point& b) {
        Floats sum{};
#pragma GCC unroll 4
        for (std::size_t i = 0; i < count; ++i) sum = mul_add(a[i] - b[i], a[i] - b[i], sum);
        return sum;
    }

    /// It grows with the distance to a site, and needs no root.
    SMEAR_INLINE Floats rank_of(const Point& site) const {
        if (metric_ == VoronoiMetric::euclidean) return squared_gap(site, local);
        Floats sum{};
        for (std::size_t i = 0; i < count; ++i) {
            const Floats gap = abs(site[i] - local[i]);
            sum = metric_ == VoronoiMetric::chebychev
                      ? max(sum, gap)
                      : sum + (metric_ == VoronoiMetric::manhattan ? gap : power_of(gap, exponent_));
        }
        return sum;
    }
    SMEAR_INLINE Floats distance_of(Floats rank) const {
        if (metric_ == VoronoiMetric::euclidean) return sqrt(rank);
        return metric_ == VoronoiMetric::minkowski ? power_of(rank, 1.0F / exponent_) : rank;
    }

    Point cell;
    Point local;

private:
    static constexpr std::size_t padded_count = (near_count + 15) / 16 * 16;
    using NearTable = std::array<std::array<float, padded_count>, count>;
    static constexpr NearTable near_offsets = [] {
        NearTable table{};
        for (std::size_t number = 0; number < near_count; ++number) {
            for (std::size_t i = 0, rest = number; i < count; ++i, rest /= 3)
                table[i][number] = static_cast<float>(rest % 3) - 1;
        }
        return table;
    }();

    SMEAR_INLINE std::array<Words, count> key_at(const Point& offset) const {
        std::array<Words, count> key;
#pragma GCC unroll 4
        for (std::size_t i = 0; i < count; ++i) key[i] = numbers_[i] + Words(__builtin_convertvector(offset[i], Ints));
        return key;
    }
    SMEAR_INLINE Point jitter_at(const Point& offset) const {
        if constexpr (count == 1) {
            return {wide_unit_hash(cell[0] + offset[0])};
        } else {
            return pcg_point(key_at(offset));
        }
    }
    SMEAR_INLINE Point jittered(Point offset, const Point& jitter) const {
#pragma GCC unroll 4
        for (std::size_t i = 0; i < count; ++i) offset[i] = mul_add(jitter[i], randomness_, offset[i]);
        return offset;
    }

    /// Neighbouring points mostly share a cell. Its sites are then hashed once, with a lane for each.
    void share_cell() {
        for (std::size_t first = 0; first < near_count; first += width) {
            Point offset;
            for (std::size_t i = 0; i < count; ++i) offset[i] = load(&near_offsets[i][first]);
            const Point jitter = jitter_at(offset);
            for (std::size_t i = 0; i < count; ++i) store(&shared_jitters_[i][first], jitter[i]);
        }
        for (std::size_t i = 0; i < count; ++i) shared_cell_[i] = cell[i][0];
    }

    VoronoiMetric metric_;
    Floats exponent_, randomness_;
    std::array<Words, count> numbers_;
    bool is_shared_ = false;
    std::array<float, count> shared_cell_{0.5F};
    NearTable shared_jitters_;
};

template <std::size_t count>
struct VoronoiSample {
    Floats distance;
    std::array<Floats, 3> color{};
    std::array<Floats, count> site{};
};

/// The rank and the number of the nearest site, or of the second nearest.
template <bool is_second, std::size_t count>
std::pair<Floats, Floats> nearest_site(const Sites<count>& sites) {
    Floats least = all(far_site), next = least, first{}, second{};
    sites.for_each_near([&](Floats number, const auto& site) __attribute__((always_inline)) {
        const Floats rank = sites.rank_of(site);
        if constexpr (is_second) {
            second = rank < least ? first : rank < next ? number : second;
            next = min(next, max(rank, least));
        }
        first = rank < least ? number : first;
        least = min(rank, least);
    });
    return {is_second ? next : least, is_second ? second : first};
}

template <std::size_t count>
VoronoiSample<count> plain_sample(const Sites<count>& sites, bool is_second, bool wants_site) {
    const auto [rank, number] = is_second ? nearest_site<true>(sites) : nearest_site<false>(sites);
    if (!wants_site) return {sites.distance_of(rank)};
    const auto offset = sites.offset_of(number);
    return {sites.distance_of(rank), sites.color_at(offset), sites.site_at(offset)};
}

/// A running polynomial smooth minimum over five cells a side (Quilez 2012, "Smooth Voronoi"). It depends on the order.
template <std::size_t count>
VoronoiSample<count> smooth_sample(const Sites<count>& sites, Floats smoothness, bool wants_site) {
    constexpr int cell_count = std::array{5, 25, 125, 625}[count - 1];
    // With no smoothness it is the plain minimum.
    const Floats sharpness = 0.5F / max(smoothness, all(1e-20F)), damping = 1.0F / (1.0F + 3.0F * smoothness);
    VoronoiSample<count> sum{};
    for (int number = 0; number < cell_count; ++number) {
        const auto offset = sites.offset_of(all(static_cast<float>(number)), 5), site = sites.site_at(offset);
        const Floats distance = sites.distance_of(sites.rank_of(site));
        const Floats t = min(max(mul_add(sum.distance - distance, sharpness, all(0.5F)), all(0)), all(1));
        const Floats share = number == 0 ? all(1) : t * t * (3.0F - 2.0F * t),
                     dip = smoothness * share * (1.0F - share);
        sum.distance = lerp(sum.distance, distance, share) - dip;
        if (!wants_site || !any(share > 0.0F)) continue;
        const auto color = sites.color_at(offset);
        for (std::size_t i = 0; i < 3; ++i) sum.color[i] = lerp(sum.color[i], color[i], share) - dip * damping;
        for (std::size_t i = 0; i < count; ++i) sum.site[i] = lerp(sum.site[i], site[i], share) - dip * damping;
    }
    return sum;
}

/// The least distance to a bisector of the nearest site and another (Quilez 2012, "Voronoi edges").
template <std::size_t count>
Floats distance_to_edge(const Sites<count>& sites) {
    if constexpr (count == 1) {
        const auto to_middle = [&](float side) {
            return abs((sites.site_at({all(0)})[0] + sites.site_at({all(side)})[0]) * 0.5F - sites.local[0]);
        };
        return min(to_middle(-1), to_middle(1));
    }
    using Point = typename Sites<count>::Point;
    struct RankedSite {
        Point site;
        Floats rank;
    };
    std::array<RankedSite, Sites<count>::near_count> near;
    Point own{};
    Floats own_rank = all(far_site), least = own_rank;
    auto* next = near.data();
    sites.for_each_near([&](Floats, const Point& site) __attribute__((always_inline)) {
        const Floats rank = sites.squared_gap(site, sites.local);
        *next++ = {site, rank};
#pragma GCC unroll 4
        for (std::size_t i = 0; i < count; ++i) own[i] = rank < own_rank ? site[i] : own[i];
        own_rank = min(rank, own_rank);
    });
    // The distance is half the difference of the ranks, over the distance between the sites. This compares its square.
    for (const auto& [site, rank] : near) {
        const Floats apart = sites.squared_gap(site, own);
        least = apart > 1e-4F ? min((rank - own_rank) * (rank - own_rank) / apart, least) : least;
    }
    return sqrt(least) * 0.5F;
}

/// Half the distance from the nearest site to the one that is nearest to that.
template <std::size_t count>
Floats sphere_radius(const Sites<count>& sites) {
    constexpr int cell_count = Sites<count>::near_count;
    const auto middle = sites.offset_of(nearest_site<false>(sites).second), own = sites.site_at(middle);
    Floats least = all(far_site);
    for (int number = 0; number < cell_count; ++number) {
        if (number == cell_count / 2) continue;
        auto offset = sites.offset_of(all(static_cast<float>(number)));
        for (std::size_t i = 0; i < count; ++i) offset[i] += middle[i];
        least = min(sites.squared_gap(sites.site_at(offset), own), least);
    }
    return sqrt(least) * 0.5F;
}

template <std::size_t count>
void voronoi_columns(const Columns& columns) {
    const auto feature = static_cast<VoronoiFeature>(columns.modes.kind);
    bool wants_site = false;
    for (std::size_t result = 1; result < most_results; ++result) wants_site |= columns.wants(result);
    Sites<count> sites(static_cast<VoronoiMetric>(columns.modes.metric));
    columns.for_each_wide([&](std::size_t first) {
        sites.move_to(columns, first);
        if (feature == VoronoiFeature::distance_to_edge) return columns.put(0, first, distance_to_edge(sites));
        if (feature == VoronoiFeature::n_sphere_radius) return columns.put(0, first, sphere_radius(sites));
        const VoronoiSample<count> sample = feature == VoronoiFeature::smooth_f1
                                                ? smooth_sample(sites, columns[4].wide(first), wants_site)
                                                : plain_sample(sites, feature == VoronoiFeature::f2, wants_site);
        columns.put(0, first, sample.distance);
        for (std::size_t i = 0; i < 3; ++i) columns.put(1 + i, first, sample.color[i]);
        for (std::size_t i = 0; i < count; ++i) columns.put(4 + i, first, sites.cell[i] + sample.site[i]);
    });
}

}  // namespace
}  // namespace native

void run_voronoi(const Columns& columns) {
    switch (columns.modes.dimensions) {
        case 1: return native::voronoi_columns<1>(columns);
        case 2: return native::voronoi_columns<2>(columns);
        case 3: return native::voronoi_columns<3>(columns);
        default: return native::voronoi_columns<4>(columns);
    }
}

}  // namespace smear
