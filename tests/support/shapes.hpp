#pragma once

#include <fmt/core.h>

#include <string>

#include "geometry/mesh.hpp"

namespace smear {

/// A closed, bumpy ball of 4 * rings * (rings - 1) triangles, within a radius of 1 and around the origin.
inline Mesh make_lump(std::uint32_t rings) {
    const std::uint32_t around = 2 * rings;
    Mesh mesh{.positions = {{0, 0.85F, 0}, {0, -0.85F, 0}}};
    const auto index = [&](std::uint32_t ring, std::uint32_t i) {
        return ring == 0 ? 0 : ring == rings ? 1 : 2 + (ring - 1) * around + i % around;
    };
    for (std::uint32_t ring = 0; ring < rings; ++ring) {
        for (std::uint32_t i = 0; i < around; ++i) {
            const double descent = pi * ring / rings, angle = 2 * pi * i / around;
            const Vec3d unit{std::sin(descent) * std::cos(angle), std::cos(descent),
                             std::sin(descent) * std::sin(angle)};
            if (ring > 0) {
                mesh.positions.push_back(
                    (unit * (0.85 + 0.15 * std::sin(7 * unit.x) * std::cos(5 * unit.y) * std::sin(6 * unit.z)))
                        .as<float>());
                mesh.triangles.push_back({index(ring, i), index(ring, i + 1), index(ring + 1, i)});
            }
            if (ring + 1 < rings)
                mesh.triangles.push_back({index(ring, i + 1), index(ring + 1, i + 1), index(ring + 1, i)});
        }
    }
    return mesh;
}

inline std::string obj_text(const Mesh& mesh) {
    std::string text;
    for (const Vec3f& position : mesh.positions) {
        const Vec3d p = position.as<double>() + mesh.origin;
        text += fmt::format("v {:.6f} {:.6f} {:.6f}\n", p.x, p.y, p.z);
    }
    for (const auto& [a, b, c] : mesh.triangles) text += fmt::format("f {} {} {}\n", a + 1, b + 1, c + 1);
    return text;
}

}  // namespace smear
