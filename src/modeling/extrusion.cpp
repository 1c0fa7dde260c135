#include "modeling/extrusion.hpp"

#include <clipper.hpp>

#include "base/cancel.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

constexpr int bevel_steps = 4;
/// A corner of an outline that turns by more than about 30 degrees is shaded as sharp.
constexpr double smooth_cosine = 0.86;
/// At a very sharp corner, the rim reaches out at most this many times its radius.
constexpr double longest_mitre = 2;

/// Outlines that do not cross, with the region on their left.
Outlines united(const Outlines& outlines) {
    double reach = 0;
    for (const std::vector<Flat>& outline : outlines) {
        for (const Flat& point : outline) reach = max(reach, max(abs(point.x), abs(point.y)));
    }
    if (reach == 0) return {};
    // Clipper works in integers, and is quickest below 2^30.
    const double unit = reach / 1e9;
    ClipperLib::Clipper clipper;
    for (const std::vector<Flat>& outline : outlines) {
        ClipperLib::Path path;
        for (const Flat& point : outline) path.emplace_back(std::llround(point.x / unit), std::llround(point.y / unit));
        clipper.AddPath(path, ClipperLib::ptSubject, true);
    }
    ClipperLib::Paths paths;
    clipper.Execute(ClipperLib::ctUnion, paths, ClipperLib::pftNonZero, ClipperLib::pftNonZero);
    Outlines result;
    for (const ClipperLib::Path& path : paths) {
        std::vector<Flat>& outline = result.emplace_back();
        for (const ClipperLib::IntPoint& point : path)
            outline.push_back({static_cast<double>(point.X) * unit, static_cast<double>(point.Y) * unit});
    }
    return result;
}

class Extruder {
public:
    Extruder(double depth, double bevel) {
        const int steps = bevel > 0 ? bevel_steps : 0;
        for (const double side : {1.0, -1.0}) {
            for (int step = 0; step <= steps; ++step) {
                const double angle = steps == 0 ? 0 : pi / 2 * (side > 0 ? steps - step : step) / steps;
                const Ring ring{bevel * std::cos(angle), side * (depth / 2 + bevel * std::sin(angle)), std::cos(angle),
                                side * std::sin(angle)};
                if (rings_.empty() || ring.height != rings_.back().height) rings_.push_back(ring);
            }
        }
    }

    void add(const Outlines& outlines) {
        const auto first = static_cast<std::uint32_t>(points_.size()),
                   count = static_cast<std::uint32_t>(rings_.size());
        std::vector<Corners> cap;
        if (!triangulate_by_sweep(outlines, cap)) throw InputError("an outline of the font cannot be filled");
        for (const auto& [a, b, c] : cap) {
            add_triangle({first + a * count, first + b * count, first + c * count}, {no_index});
            const std::uint32_t back = first + count - 1;
            if (count > 1) add_triangle({back + a * count, back + c * count, back + b * count}, {no_index});
        }
        for (const std::vector<Flat>& outline : outlines) add_wall(outline);
    }

    Mesh finish() && {
        const Vec3d size = flat_bounds_.size();
        for (const Vec3d& point : points_) {
            const Vec3d uv = (point - flat_bounds_.low) / Vec3d{size.x, size.y, 1};
            mesh_.uvs.push_back({static_cast<float>(uv.x), static_cast<float>(uv.y)});
        }
        mesh_.uv_corners = mesh_.triangles;
        if (mesh_.normals.empty()) mesh_.normal_corners = {};
        set_positions(mesh_, points_);
        return std::move(mesh_);
    }

private:
    /// One step of the rim's profile: its place outward and along Z, and its normal.
    struct Ring {
        double reach, height, outward, up;
    };

    void add_triangle(const Corners& corners, const Corners& normals) {
        mesh_.triangles.push_back(corners);
        mesh_.normal_corners.push_back(normals);
    }

    /// Each point of the outline gets a position for each ring.
    void add_wall(const std::vector<Flat>& outline) {
        const std::size_t size = outline.size();
        const auto first = static_cast<std::uint32_t>(points_.size()),
                   count = static_cast<std::uint32_t>(rings_.size());
        const auto point = [&](std::size_t i) { return Vec3d{outline[i % size].x, outline[i % size].y, 0}; };
        const auto outward = [&](std::size_t edge) {
            return normalize(cross(point(edge + 1) - point(edge), Vec3d{0, 0, 1}));
        };
        const auto add_normals = [&](const Vec3d& own, const Vec3d& neighbor) {
            const Vec3d level = dot(own, neighbor) > smooth_cosine ? normalize(own + neighbor) : own;
            for (const Ring& ring : rings_)
                mesh_.normals.push_back((level * ring.outward + Vec3d{0, 0, ring.up}).as<float>());
            return static_cast<std::uint32_t>(mesh_.normals.size()) - count;
        };
        for (std::size_t i = 0; i < size; ++i) {
            const Vec3d before = outward(i + size - 1), own = outward(i);
            const Vec3d mitre = (before + own) / max(1 + dot(before, own), 2 / square(longest_mitre));
            flat_bounds_.grow(point(i));
            for (const Ring& ring : rings_) points_.push_back(point(i) + mitre * ring.reach + Vec3d{0, 0, ring.height});
            if (count == 1) continue;
            const std::uint32_t a = first + static_cast<std::uint32_t>(i) * count,
                                b = first + static_cast<std::uint32_t>((i + 1) % size) * count,
                                at_a = add_normals(own, before), at_b = add_normals(own, outward(i + 1));
            for (std::uint32_t k = 0; k + 1 < count; ++k) {
                add_triangle({a + k, a + k + 1, b + k + 1}, {at_a + k, at_a + k + 1, at_b + k + 1});
                add_triangle({a + k, b + k + 1, b + k}, {at_a + k, at_b + k + 1, at_b + k});
            }
        }
    }

    /// From the front to the back.
    std::vector<Ring> rings_;
    std::vector<Vec3d> points_;
    Box3d flat_bounds_;
    Mesh mesh_;
};

}  // namespace

Mesh extrude(std::span<const Outlines> rows, double depth, double bevel) {
    Extruder extruder(depth, bevel);
    for (const Outlines& row : rows) {
        throw_if_cancelled();
        extruder.add(united(row));
    }
    return std::move(extruder).finish();
}

}  // namespace smear
