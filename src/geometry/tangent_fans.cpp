#include "geometry/tangent_fans.hpp"

#include <bit>
#include <utility>

#include "geometry/mesh.hpp"

namespace smear {
namespace {

/// For each item, the first that has the same key, which is an array of 32-bit words.
template <class KeyOf>
std::vector<std::uint32_t> first_with_same_key(std::size_t count, const KeyOf& key_of) {
    constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    std::vector<std::uint32_t> table(std::bit_ceil(2 * count + 2), no_index), firsts(count);
    for (std::uint32_t item = 0; item < count; ++item) {
        const auto key = key_of(item);
        std::uint64_t hash = 0;
        for (const std::uint32_t word : key) hash = (std::rotl(hash, 29) ^ word) * golden_ratio;
        std::size_t slot = hash >> (64 - std::countr_zero(table.size()));
        while (table[slot] != no_index && key_of(table[slot]) != key) slot = (slot + 1) & (table.size() - 1);
        if (table[slot] == no_index) table[slot] = item;
        firsts[item] = table[slot];
    }
    return firsts;
}

std::array<std::uint32_t, 8> weld_key(const TangentVertex& vertex) {
    const auto& [position, normal, uv] = vertex;
    // Adding 0 turns -0 into 0.
    const auto bits = [](float number) { return std::bit_cast<std::uint32_t>(number + 0.0F); };
    return {bits(position.x), bits(position.y), bits(position.z), bits(normal.x),
            bits(normal.y),   bits(normal.z),   bits(uv.x),       bits(uv.y)};
}

/// The number of a corner is also that of the half-edge that starts at it.
class FanFinder {
public:
    FanFinder(std::span<const TangentVertex> corners, std::span<const UvWinding> windings)
        : corners_(corners),
          windings_(windings),
          adopted_(windings.begin(), windings.end()),
          vertices_(first_with_same_key(corners.size(), [&](std::uint32_t i) { return weld_key(corners[i]); })),
          twins_(corners.size(), no_index),
          fans_{std::vector<std::uint32_t>(corners.size(), no_index)} {}

    TangentFans find() && {
        pair_half_edges();
        std::vector<std::uint32_t> fan_at_vertex(corners_.size(), no_index);
        for (std::uint32_t corner = 0; corner < corners_.size(); ++corner) {
            if (fans_.of_corner[corner] != no_index || windings_[corner / 3] == UvWinding::collapsed ||
                is_pinched(corner))
                continue;
            grow_fan(corner);
            if (std::uint32_t& first = fan_at_vertex[vertices_[corner]]; first == no_index)
                first = fans_.of_corner[corner];
        }
        for (std::uint32_t corner = 0; corner < corners_.size(); ++corner) {
            if (is_pinched(corner)) fans_.of_corner[corner] = fan_at_vertex[vertices_[corner]];
            if (fans_.of_corner[corner] == no_index) start_fan(corner);
        }
        return std::move(fans_);
    }

private:
    static std::uint32_t next(std::uint32_t corner) { return corner % 3 == 2 ? corner - 2 : corner + 1; }
    static std::uint32_t previous(std::uint32_t corner) { return next(next(corner)); }

    /// Whether its triangle has two equal positions.
    [[nodiscard]] bool is_pinched(std::uint32_t corner) const {
        const Vec3f &a = corners_[corner].position, &b = corners_[next(corner)].position,
                    &c = corners_[previous(corner)].position;
        return a == b || b == c || c == a;
    }

    /// Pairs each half-edge with its opposite twin. On a non-manifold edge, each still has at most one.
    void pair_half_edges() {
        const std::vector<std::uint32_t> edges = first_with_same_key(corners_.size(), [&](std::uint32_t half) {
            const std::uint32_t from = vertices_[half], to = vertices_[next(half)];
            return std::array{min(from, to), max(from, to)};
        });
        // Each edge has a stack of the halves that have no twin yet, which all run the same way.
        std::vector<std::uint32_t> tops(corners_.size(), no_index), below(corners_.size());
        for (std::uint32_t half = 0; half < corners_.size(); ++half) {
            if (is_pinched(half)) continue;
            std::uint32_t& top = tops[edges[half]];
            if (top == no_index || vertices_[top] == vertices_[half]) {
                below[half] = std::exchange(top, half);
            } else {
                twins_[half] = std::exchange(top, below[top]);
                twins_[twins_[half]] = half;
            }
        }
    }

    void start_fan(std::uint32_t corner) {
        fans_.of_corner[corner] = static_cast<std::uint32_t>(fans_.is_mirrored.size());
        fans_.is_mirrored.push_back(adopted_[corner / 3] == UvWinding::mirrored);
    }

    /// Goes round the corner's vertex both ways.
    void grow_fan(std::uint32_t start) {
        start_fan(start);
        const auto joins = [&](std::uint32_t corner) {
            if (fans_.of_corner[corner] != no_index) return false;
            UvWinding& winding = adopted_[corner / 3];
            if (winding == UvWinding::collapsed) winding = windings_[start / 3];
            if (winding != windings_[start / 3]) return false;
            fans_.of_corner[corner] = fans_.of_corner[start];
            return true;
        };
        for (std::uint32_t at = start; twins_[at] != no_index && joins(next(twins_[at]));) at = next(twins_[at]);
        for (std::uint32_t at = twins_[previous(start)]; at != no_index && joins(at);) at = twins_[previous(at)];
    }

    std::span<const TangentVertex> corners_;
    std::span<const UvWinding> windings_;
    /// As `windings_`, but a collapsed triangle has that of the first fan that it joined.
    std::vector<UvWinding> adopted_;
    /// For each corner, the first that equals it.
    std::vector<std::uint32_t> vertices_;
    std::vector<std::uint32_t> twins_;
    TangentFans fans_;
};

}  // namespace

TangentFans find_tangent_fans(std::span<const TangentVertex> corners, std::span<const UvWinding> windings) {
    return FanFinder(corners, windings).find();
}

}  // namespace smear
