#pragma once

#include "geometry/mesh.hpp"
#include "modeling/subdivision_settings.hpp"

namespace smear {

/// The polygons of a mesh, as the control cage of a subdivision surface.
struct Cage {
    std::vector<int> face_sizes;
    /// For each corner of each face: its position, and its place among the corners of the mesh's triangles.
    std::vector<int> points;
    std::vector<std::uint32_t> sources;
    /// Only those that are on the cage.
    std::vector<Crease> creases;

    Cage(const Mesh& mesh, const Subdivision& settings);

private:
    void add_polygon(const Mesh& mesh, std::span<const std::uint32_t> point_of, std::uint32_t first, std::uint32_t end);
    void add_creases(const Mesh& mesh, std::span<const std::uint32_t> point_of, double angle);
};

}  // namespace smear
