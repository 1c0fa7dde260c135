#pragma once

#include <memory>
#include <mutex>

#include "geometry/mesh.hpp"
#include "math/wide.hpp"

namespace smear {

/// A ribbon is flat and faces each ray, but is shaded as if it were round. Each of `points` is a sphere.
enum class CurveForm : std::uint8_t { ribbons, tubes, points };
/// All but `bezier` have a segment between any two neighbouring points, and reach both ends of a curve.
enum class CurveBasis : std::uint8_t { linear, catmull_rom, b_spline, bezier };

/// The control points of curves at one time.
struct CurvePose {
    /// A position and a radius. The radius of a curve's last point has its sign bit set, and so has that of a sphere.
    std::vector<Float4> points;
    /// It holds every control point's sphere.
    Box3f box;
};

SMEAR_INLINE bool ends_curve(Float4 point) { return std::signbit(point[3]); }
SMEAR_INLINE Vec3f position_of(Float4 point) { return {point[0], point[1], point[2]}; }

/// A cubic Bezier, whose fourth coordinate is the radius. A sphere has four equal points.
struct CurveSegment {
    std::array<Float4, 4> points;
    /// The directions in which the segment before arrives, and the one after leaves.
    Float4 lead_in;
    Float4 lead_out;
    bool is_first;
    bool is_last;

    /// For ray tracing, a segment is this many straight pieces.
    static constexpr int pieces = lane_count;

    SMEAR_INLINE Float4 at(float u) const {
        const float v = 1 - u;
        return (points[0] * v + points[1] * (3 * u)) * (v * v) + (points[2] * (3 * v) + points[3] * u) * (u * u);
    }
    SMEAR_INLINE Float4 tangent_at(float u) const {
        const float v = 1 - u;
        return ((points[1] - points[0]) * (v * v) + (points[2] - points[1]) * (2 * u * v) +
                (points[3] - points[2]) * (u * u)) *
               3;
    }
    /// The control points of the stretch between two values of u.
    [[nodiscard]] std::array<Float4, 4> between(float start, float end) const {
        const Float4 first = at(start), last = at(end);
        const float third = (end - start) / 3;
        return {first, first + tangent_at(start) * third, last - tangent_at(end) * third, last};
    }
    SMEAR_INLINE Float4 on_pieces(float u) const {
        const float piece = min(std::floor(u * pieces), pieces - 1.0F);
        const Float4 start = at(piece / pieces);
        return start + (at((piece + 1) / pieces) - start) * (u * pieces - piece);
    }
};

/// Curves at one time, which is `share` of the way from one pose to another.
struct PosedCurves {
    CurveForm form = CurveForm::tubes;
    CurveBasis basis = CurveBasis::linear;
    bool has_inside = true;
    const Float4* from = nullptr;
    const Float4* to = nullptr;
    float share = 0;

    SMEAR_INLINE Float4 point(std::uint32_t i) const {
        Float4 blend = from[i] + (to[i] - from[i]) * share;
        blend[3] = abs(blend[3]);
        return blend;
    }

    /// Starts to load the points that `segment` reads.
    SMEAR_INLINE void prefetch(std::uint32_t primitive) const {
        for (const Float4* points : {from, to}) {
            prefetch_line(points + max(primitive, 1U) - 1);
            prefetch_line(points + primitive + 2);
        }
    }

    /// A primitive is numbered by the control point that it starts at.
    SMEAR_INLINE CurveSegment segment(std::uint32_t primitive) const {
        const Float4 start = point(primitive);
        if (form == CurveForm::points) return {{start, start, start, start}, Float4{}, Float4{}, true, true};
        const std::uint32_t last = primitive + (basis == CurveBasis::bezier ? 3 : 1);
        const bool is_first = primitive == 0 || ends_curve(from[primitive - 1]), is_last = ends_curve(from[last]);
        const Float4 end = point(last), before = point(primitive - (is_first ? 0 : 1)),
                     after = point(last + (is_last ? 0 : 1)), chord = end - start;
        constexpr float third = 1.0F / 3, sixth = 1.0F / 6;
        if (basis == CurveBasis::catmull_rom) {
            const Float4 in = (end - before) * sixth, out = (after - start) * sixth;
            return {{start, start + in, end - out, end}, in, out, is_first, is_last};
        }
        CurveSegment segment{
            {start, start + chord * third, end - chord * third, end}, start - before, after - end, is_first, is_last};
        if (basis == CurveBasis::bezier) {
            segment.points[1] = point(primitive + 1);
            segment.points[2] = point(primitive + 2);
        } else if (basis == CurveBasis::b_spline) {
            if (!is_first) segment.points[0] += (chord - segment.lead_in) * sixth;
            if (!is_last) segment.points[3] += (segment.lead_out - chord) * sixth;
            segment.lead_in = segment.points[1] - segment.points[0];
            segment.lead_out = segment.points[3] - segment.points[2];
        }
        return segment;
    }
};

struct CurveAttribute {
    std::string name;
    /// The numbers in a value: 1 to 4.
    std::uint32_t width = 1;
    std::vector<float> values;
    /// Otherwise it has a value for each control point.
    bool is_per_curve = false;
};

/// All of a set of curves or points that stays the same as they move. Safe to share among threads.
class Curves {
public:
    CurveForm form = CurveForm::tubes;
    CurveBasis basis = CurveBasis::linear;
    /// Whether a ray within one meets its far side. Only points can have that.
    bool has_inside = true;
    /// The first pose. Never null.
    std::shared_ptr<const CurvePose> rest;
    /// Each curve's first control point, and then their count. Empty for `points`.
    std::vector<std::uint32_t> starts;
    /// Empty, or one for each control point.
    std::vector<std::uint32_t> material_slots;
    std::vector<CurveAttribute> attributes;

    /// How many control points a segment advances by.
    [[nodiscard]] std::uint32_t stride() const {
        return form == CurveForm::points ? 0 : basis == CurveBasis::bezier ? 3 : 1;
    }
    [[nodiscard]] std::size_t curve_count() const { return starts.empty() ? rest->points.size() : starts.size() - 1; }
    [[nodiscard]] std::size_t primitive_count() const {
        return stride() == 0 ? curve_count() : (rest->points.size() - curve_count()) / stride();
    }
    template <class Visit>
    void for_each_primitive(const Visit& visit) const {
        for (std::uint32_t i = 0; i < rest->points.size();) {
            const bool is_segment = stride() > 0 && !ends_curve(rest->points[i]);
            if (is_segment || stride() == 0) visit(i);
            i += is_segment ? stride() : 1;
        }
    }
    [[nodiscard]] std::uint32_t curve_of(std::uint32_t point) const;
    [[nodiscard]] PosedCurves between(const CurvePose& from, const CurvePose& to, float share) const {
        return {form, basis, has_inside, from.points.data(), to.points.data(), share};
    }

    /// Null if there is none.
    [[nodiscard]] const CurveAttribute* find(std::string_view name) const;
    /// Its values at the two ends of a primitive.
    [[nodiscard]] std::array<const float*, 2> values_on(const CurveAttribute& attribute, std::uint32_t primitive) const;
    /// For each control point, the length at rest from the start of its curve.
    [[nodiscard]] std::span<const float> lengths() const;

private:
    mutable std::once_flag measuring_;
    mutable std::vector<float> lengths_;
};

}  // namespace smear
