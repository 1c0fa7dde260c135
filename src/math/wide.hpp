#pragma once

// SIMD helpers and SoA containers, built only from the operations of simd.hpp and simd16.hpp.

#include <cstddef>

#include "math/simd16.hpp"
#include "math/vec.hpp"

namespace smear {

using Vec3x8 = Vec3<Float8>;
using Vec3x16 = Vec3<Float16>;
using Rgb8 = Vec3<Float8>;

/// The size of a row: eight 32-bit values of one struct, which `gather_columns` reads in one load.
inline constexpr std::uint32_t row_bytes = sizeof(Float8);

SMEAR_INLINE bool any(Mask8 mask) { return lanes_of(mask) != 0; }
SMEAR_INLINE Float8 abs(Float8 a) { return float_from_bits(bits_of(a) & 0x7FFFFFFFU); }
/// `a`, negated where `sign` has its sign bit set.
SMEAR_INLINE Float8 flip_sign(Float8 a, Float8 sign) {
    return float_from_bits(bits_of(a) ^ (bits_of(sign) & 0x80000000U));
}
SMEAR_INLINE Float8 safe_sqrt(Float8 a) { return sqrt(max(a, 0.0F)); }
SMEAR_INLINE Float8 permute(Float8 a, Uint8 order) { return float_from_bits(permute(bits_of(a), order)); }
SMEAR_INLINE Mask8 permute(Mask8 a, Uint8 order) { return mask_from_bits(permute(bits_of(a), order)); }
SMEAR_INLINE Mask8 is_finite(Float8 a) { return abs(a) < infinity_f; }
SMEAR_INLINE Mask8 has_bits(Uint8 a, std::uint32_t bits) { return ~equal(a & bits, 0U); }

SMEAR_INLINE Uint8 select(Mask8 mask, Uint8 a, Uint8 b) {
    return bits_of(select(mask, float_from_bits(a), float_from_bits(b)));
}

SMEAR_INLINE Vec3x8 select(Mask8 mask, const Vec3x8& a, const Vec3x8& b) {
    return {select(mask, a.x, b.x), select(mask, a.y, b.y), select(mask, a.z, b.z)};
}

SMEAR_INLINE Float8 gather(const float* table, Uint8 index) {
    return float_from_bits(gather_words<sizeof(float)>(table, index));
}

SMEAR_INLINE Uint8 lane_numbers() {
    static constexpr std::array<std::uint32_t, lane_count> numbers{0, 1, 2, 3, 4, 5, 6, 7};
    return Uint8::load(numbers.data());
}

/// The lanes that the low eight bits name.
SMEAR_INLINE Mask8 mask_of(unsigned set) {
    static constexpr std::array<std::uint32_t, lane_count> bits{1, 2, 4, 8, 16, 32, 64, 128};
    return ~equal(Uint8::load(&bits) & set, 0U);
}

/// `permute` for each member of a struct that holds nothing but vectors of eight.
template <class Vectors>
SMEAR_INLINE Vectors permute_each(const Vectors& all, Uint8 order) {
    static_assert(sizeof(Vectors) % sizeof(Uint8) == 0 && alignof(Vectors) == alignof(Uint8));
    auto rows = std::bit_cast<std::array<Uint8, sizeof(Vectors) / sizeof(Uint8)>>(all);
#pragma GCC unroll 32
    for (Uint8& row : rows) row = permute(row, order);
    return std::bit_cast<Vectors>(rows);
}

/// `select` for each member of such a struct.
template <class Vectors>
SMEAR_INLINE Vectors select_each(Mask8 mask, const Vectors& a, const Vectors& b) {
    using Rows = std::array<Uint8, sizeof(Vectors) / sizeof(Uint8)>;
    Rows rows = std::bit_cast<Rows>(a);
    const Rows others = std::bit_cast<Rows>(b);
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = select(mask, rows[i], others[i]);
    return std::bit_cast<Vectors>(rows);
}

/// True in the first `count` lanes, or in all if `count` is eight or more.
SMEAR_INLINE Mask8 first_lanes(std::size_t count) { return lane_numbers() < static_cast<std::uint32_t>(count); }

/// As `normalize`, for a vector whose squared length may overflow or underflow.
SMEAR_INLINE Vec3x8 safe_normalize(const Vec3x8& a) {
    // The power of two that brings the largest component near 1.
    const Uint8 exponent = bits_of(max_of(abs_each(a))) & 0x7F800000U;
    return normalize(a * float_from_bits(Uint8(0x7F000000U) - exponent));
}

SMEAR_INLINE Vec3x8 broadcast(const Vec3f& a) { return {a.x, a.y, a.z}; }
SMEAR_INLINE Vec3f lane_of(const Vec3x8& a, int lane) { return {a.x[lane], a.y[lane], a.z[lane]}; }
SMEAR_INLINE void set_lane(Vec3x8& a, int lane, const Vec3f& value) {
    a.x.set(lane, value.x);
    a.y.set(lane, value.y);
    a.z.set(lane, value.z);
}

SMEAR_INLINE Vec3x8 half_of(const Vec3x16& a, int which) { return {a.x.half(which), a.y.half(which), a.z.half(which)}; }
inline Vec3f lane_of(const Vec3x16& a, int lane) { return lane_of(half_of(a, lane / lane_count), lane % lane_count); }

/// A vector's lanes forced into memory, since broadcasting one from memory is far faster than from a register.
class alignas(Float16) Scalars16 {
public:
    SMEAR_INLINE explicit Scalars16(const Float16& lanes) {
        lanes.store(&values_);
        asm("" : "+m"(values_));
    }
    SMEAR_INLINE float operator[](int lane) const { return values_[lane]; }

private:
    std::array<float, wide_lane_count> values_;
};

template <class Visit>
SMEAR_INLINE void for_each_lane(Mask8 mask, Visit visit) {
    for (unsigned set = lanes_of(mask); set != 0; set &= set - 1) visit(std::countr_zero(set));
}

/// Calls `visit(key, lanes)` for each distinct key among the lanes of `mask`.
template <class Visit>
SMEAR_INLINE void for_each_distinct(Uint8 keys, Mask8 mask, Visit visit) {
    while (any(mask)) {
        const std::uint32_t key = keys[std::countr_zero(lanes_of(mask))];
        const Mask8 alike = mask & equal(keys, key);
        visit(key, alike);
        mask = mask & ~alike;
    }
}

inline constexpr std::size_t cache_line_bytes = 64;

/// Asks for a cache line to be fetched, and does not wait.
SMEAR_INLINE void prefetch_line(const void* address) {
    __builtin_prefetch(address);
    // GCC drops the calls to a function that does nothing but prefetch.
    asm volatile("");
}

/// The same, for all of `value`.
template <class T>
SMEAR_INLINE void prefetch(const T& value) {
    static_assert(alignof(T) == cache_line_bytes);
#pragma GCC unroll 8
    for (std::size_t offset = 0; offset < sizeof(T); offset += cache_line_bytes)
        prefetch_line(reinterpret_cast<const std::byte*>(&value) + offset);
}

/// Software pipelining. For each group of eight among `count`, calls `use(first, find(first))`. Every `find` runs a few
/// groups before its `use`, so that what it prefetches has arrived by then.
template <class Find, class Use>
SMEAR_INLINE void look_ahead(std::size_t count, const Find& find, const Use& use) {
    constexpr std::size_t groups = 4, lead = groups * lane_count;
    std::array<decltype(find(std::size_t{0})), groups> found;
    for (std::size_t next = 0; next < count + lead; next += lane_count) {
        auto& turn = found[next / lane_count % groups];
        if (next >= lead) use(next - lead, turn);
        if (next < count) turn = find(next);
    }
}

/// An AoS-to-SoA transpose of eight rows of eight 32-bit values. `row(i)` is the address of the i-th row.
template <class Row>
SMEAR_INLINE std::array<Float8, 8> gather_columns(Row row) {
    return transpose({Float8::load(row(0)), Float8::load(row(1)), Float8::load(row(2)), Float8::load(row(3)),
                      Float8::load(row(4)), Float8::load(row(5)), Float8::load(row(6)), Float8::load(row(7))});
}

/// The same for rows of sixteen.
template <class Row>
SMEAR_INLINE std::array<Float8, 16> gather_wide_columns(Row row) {
    const auto a = gather_columns(row);
    const auto b = gather_columns([&](int i) { return reinterpret_cast<const std::byte*>(row(i)) + row_bytes; });
    return {a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], b[0], b[1], b[2], b[3], b[4], b[5], b[6], b[7]};
}

/// Sixteen floats, such as a placement.
using Rows16 = std::array<Float8, 2>;

SMEAR_INLINE Rows16 rows_of(const Float16& values) { return {values.half(0), values.half(1)}; }

inline Rows16 rounded_rows(const std::array<double, 16>& values) {
    std::array<float, 16> rounded{};
    for (std::size_t i = 0; i < rounded.size(); ++i) rounded[i] = static_cast<float>(values[i]);
    return {Float8::load(rounded.data()), Float8::load(rounded.data() + lane_count)};
}

/// Three vectors, as the columns of a matrix for `to_world` and as its rows for `to_local`.
template <class T>
struct Basis {
    Vec3<T> tangent;
    Vec3<T> bitangent;
    Vec3<T> normal;

    /// A right-handed orthonormal basis about a unit vector (Duff et al. 2017). `sign` is 1 where normal.z is not
    /// negative, and -1 elsewhere.
    SMEAR_INLINE static Basis around(const Vec3<T>& n, T sign) {
        const T a = T(-1.0F) / (sign + n.z), b = n.x * n.y * a;
        return {{T(1.0F) + sign * n.x * n.x * a, sign * b, -sign * n.x}, {b, sign + n.y * n.y * a, -n.y}, n};
    }
    SMEAR_INLINE Vec3<T> to_local(const Vec3<T>& v) const {
        return {dot(v, tangent), dot(v, bitangent), dot(v, normal)};
    }
    SMEAR_INLINE Vec3<T> to_world(const Vec3<T>& v) const {
        return mul_add(tangent, v.x, mul_add(bitangent, v.y, normal * v.z));
    }
};

using Basis8 = Basis<Float8>;

SMEAR_INLINE Basis8 basis_around(const Vec3x8& n) { return Basis8::around(n, select(n.z < 0.0F, Float8(-1.0F), 1.0F)); }

/// One SoA array of 32-bit values, padded so that a final store of eight lanes stays in bounds.
template <class Vector, std::size_t capacity>
struct Column {
    using Scalar = decltype(std::declval<Vector>()[0]);
    alignas(32) std::array<Scalar, capacity + 3 * lane_count> values{};

    Scalar& operator[](std::size_t i) { return values[i]; }
    Scalar operator[](std::size_t i) const { return values[i]; }
    SMEAR_INLINE Vector load(std::size_t first) const { return Vector::load(&values[first]); }
    SMEAR_INLINE void store(std::size_t first, Vector lanes) { lanes.store(&values[first]); }
    SMEAR_INLINE void store(std::size_t first, Vector lanes, Uint8 order) { store(first, permute(lanes, order)); }
};

template <std::size_t capacity>
struct Vec3Column {
    Column<Float8, capacity> x, y, z;

    Vec3f operator[](std::size_t i) const { return {x[i], y[i], z[i]}; }
    void set(std::size_t i, const Vec3f& value) {
        x[i] = value.x;
        y[i] = value.y;
        z[i] = value.z;
    }
    SMEAR_INLINE Vec3x8 load(std::size_t first) const { return {x.load(first), y.load(first), z.load(first)}; }
    template <class... Order>
    SMEAR_INLINE void store(std::size_t first, const Vec3x8& lanes, Order... order) {
        x.store(first, lanes.x, order...);
        y.store(first, lanes.y, order...);
        z.store(first, lanes.z, order...);
    }
};

/// Stream compaction: appends the `chosen` lanes of vectors to columns of length `size`. The constructor advances
/// `size`.
struct Packing {
    std::size_t at;
    Uint8 order;

    SMEAR_INLINE Packing(Mask8 chosen, std::size_t& size) : at(size), order(packing_order(lanes_of(chosen))) {
        size += static_cast<std::size_t>(std::popcount(lanes_of(chosen)));
    }
    template <class Destination, class Vector>
    SMEAR_INLINE void operator()(Destination& column, const Vector& lanes) const {
        column.store(at, lanes, order);
    }
};

}  // namespace smear
