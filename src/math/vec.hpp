#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <type_traits>

namespace smear {

inline constexpr double pi = std::numbers::pi;
inline constexpr float pi_f = std::numbers::pi_v<float>;
inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr float infinity_f = std::numeric_limits<float>::infinity();
/// The largest relative error of one rounded float operation.
inline constexpr float float_rounding = 0x1p-24F;

constexpr double radians(double angle_degrees) { return angle_degrees * (pi / 180); }
constexpr double degrees(double angle_radians) { return angle_radians * (180 / pi); }

// The templates below serve SIMD types too, which overload these names.
using std::abs;
using std::max;
using std::min;
using std::sqrt;

/// a * b + c. Only SIMD types fuse it, so that scalar results are the same in every build.
constexpr float mul_add(float a, float b, float c) { return a * b + c; }
constexpr double mul_add(double a, double b, double c) { return a * b + c; }

template <class T>
constexpr T square(T a) {
    return a * a;
}

template <class T>
struct Vec2 {
    T x{};
    T y{};

    friend bool operator==(const Vec2&, const Vec2&) = default;
};

/// A point, direction or RGB colour. Products and quotients of two are per axis.
template <class T>
struct Vec3 {
    T x{};
    T y{};
    T z{};

    static constexpr Vec3 all(T value) { return {value, value, value}; }
    template <class U>
    [[nodiscard]] constexpr Vec3<U> as() const {
        return {static_cast<U>(x), static_cast<U>(y), static_cast<U>(z)};
    }
    constexpr T& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
    constexpr const T& operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }

    friend bool operator==(const Vec3&, const Vec3&) = default;
    friend constexpr Vec3 operator-(const Vec3& a) { return {-a.x, -a.y, -a.z}; }
    friend constexpr Vec3 operator+(const Vec3& a, const Vec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend constexpr Vec3 operator-(const Vec3& a, const Vec3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend constexpr Vec3 operator*(const Vec3& a, const Vec3& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
    friend constexpr Vec3 operator/(const Vec3& a, const Vec3& b) { return {a.x / b.x, a.y / b.y, a.z / b.z}; }
    friend constexpr Vec3 operator*(const Vec3& a, T s) { return {a.x * s, a.y * s, a.z * s}; }
    friend constexpr Vec3 operator*(T s, const Vec3& a) { return a * s; }
    friend constexpr Vec3 operator/(const Vec3& a, T s) { return {a.x / s, a.y / s, a.z / s}; }
    constexpr Vec3& operator+=(const Vec3& b) { return *this = *this + b; }
    constexpr Vec3& operator-=(const Vec3& b) { return *this = *this - b; }
};

using Vec2f = Vec2<float>;
using Vec3f = Vec3<float>;
using Vec3d = Vec3<double>;
/// Linear Rec.709.
using Rgb = Vec3f;

template <class T>
constexpr T dot(const Vec3<T>& a, const Vec3<T>& b) {
    return mul_add(a.x, b.x, mul_add(a.y, b.y, a.z * b.z));
}

template <class T>
constexpr Vec3<T> cross(const Vec3<T>& a, const Vec3<T>& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// a * s + b.
template <class T>
constexpr Vec3<T> mul_add(const Vec3<T>& a, std::type_identity_t<T> s, const Vec3<T>& b) {
    return {mul_add(a.x, s, b.x), mul_add(a.y, s, b.y), mul_add(a.z, s, b.z)};
}

template <class T>
inline T length(const Vec3<T>& a) {
    return sqrt(dot(a, a));
}

template <class T>
inline Vec3<T> normalize(const Vec3<T>& a) {
    return a * (T(1) / length(a));
}

template <class T>
constexpr Vec3<T> lerp(const Vec3<T>& a, const Vec3<T>& b, std::type_identity_t<T> s) {
    return mul_add(b - a, s, a);
}

template <class T>
constexpr Vec3<T> min_each(const Vec3<T>& a, const Vec3<T>& b) {
    return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)};
}

template <class T>
constexpr Vec3<T> max_each(const Vec3<T>& a, const Vec3<T>& b) {
    return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)};
}

template <class T>
inline Vec3<T> abs_each(const Vec3<T>& a) {
    return {abs(a.x), abs(a.y), abs(a.z)};
}

template <class T>
constexpr T max_of(const Vec3<T>& a) {
    return max(a.x, max(a.y, a.z));
}

template <class T>
constexpr T min_of(const Vec3<T>& a) {
    return min(a.x, min(a.y, a.z));
}

template <class T>
constexpr T mean_of(const Vec3<T>& a) {
    return (a.x + a.y + a.z) * T(1.0 / 3);
}

template <class T>
inline bool is_finite(const Vec3<T>& a) {
    return std::isfinite(a.x) && std::isfinite(a.y) && std::isfinite(a.z);
}

}  // namespace smear
