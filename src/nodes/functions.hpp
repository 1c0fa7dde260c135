#pragma once

// Functions that several kinds of node share, with Blender's results at the edges of their domains.

#include "math/wide.hpp"
#include "nodes/value.hpp"

namespace smear {

inline Value clamp(Value a, Value low, Value high) { return min(max(a, low), high); }
inline Value saturate(Value a) { return clamp(a, 0, 1); }
inline Triple saturate(const Triple& v) { return {saturate(v.x), saturate(v.y), saturate(v.z)}; }
inline Value fraction(Value a) { return a - floor(a); }
inline Value sign_of(Value a) { return (a > 0) - (a < 0); }
inline Value truncated(Value a) { return floor(abs(a)) * sign_of(a); }
/// It has the sign of `a`.
inline Value modulo(Value a, Value b) { return select(equal(b, 0), 0, a - truncated(a / b) * b); }
/// The Hermite step over [0, 1].
inline Value smooth_step(Value a) {
    const Value t = saturate(a);
    return t * t * mul_add(t, -2, 3);
}
inline Value arc_cosine(Value a) { return arc_tangent(sqrt((1 - a) * (1 + a)), a); }
Value power(Value base, Value exponent);

/// By Rec.709's weights, arranged so that a grey stays exactly what it is.
inline Value luminance_of(const Triple& c) { return mul_add(c.x - c.y, 0.2126F, mul_add(c.z - c.y, 0.0722F, c.y)); }
inline Value average_of(const Triple& v) { return v.x == v.y && v.y == v.z ? v.x : (v.x + v.y + v.z) / 3; }

Triple hsv_from_rgb(const Triple& rgb);
Triple rgb_from_hsv(const Triple& hsv);
Triple hsl_from_rgb(const Triple& rgb);
Triple rgb_from_hsl(const Triple& hsl);

/// From CIE XYZ to Rec.709, which may be negative.
template <class T>
Vec3<T> rgb_from_xyz(const Vec3<T>& xyz) {
    return {dot(xyz, {3.2404542F, -1.5371385F, -0.4985314F}), dot(xyz, {-0.969266F, 1.8760108F, 0.041556F}),
            dot(xyz, {0.0556434F, -0.2040259F, 1.0572252F})};
}
/// The CIE 1931 observer at a wavelength in nanometres, by the fit of Wyman, Sloan and Shirley (2013).
Triple xyz_of_wavelength(Value wavelength);
/// The colour of a body at a temperature in kelvins, with a luminance of 1.
Triple blackbody_color(Value temperature);

/// An affine map, by its columns.
struct AffineValue {
    Basis<Value> axes{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    Triple translation;

    /// About X, then Y, then Z, in radians.
    static AffineValue of_euler(const Triple& angles);

    [[nodiscard]] Triple vector(const Triple& v) const { return axes.to_world(v); }
    [[nodiscard]] Triple point(const Triple& p) const { return vector(p) + translation; }
    /// The result is of unit length.
    [[nodiscard]] Triple normal(const Triple& n) const { return normalize(inverse().axes.to_local(n)); }
    [[nodiscard]] AffineValue inverse() const;
};

/// From the scene's space to one in which +Z is up, for a scene in which +Y is.
inline Triple z_up_from_y_up(const Triple& v) { return {v.x, -v.z, v.y}; }

}  // namespace smear
