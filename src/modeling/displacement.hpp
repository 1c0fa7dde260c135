#pragma once

#include "geometry/mesh.hpp"
#include "geometry/object_attributes.hpp"
#include "materials/material.hpp"
#include "math/affine.hpp"

namespace smear {

/// An object, as the graphs that displace its mesh see it.
struct DisplacedObject {
    /// By slot. If there is one, it is for all triangles.
    std::vector<Material> materials;
    Affine world_from_object;
    double time = 0;
    /// As in `ShapeSpace`, and its index in the scene.
    std::shared_ptr<const ObjectAttributes> attributes;
    std::uint32_t attribute_row = 0;
    std::uint32_t number = 0;
};

/// Gives `mesh` the attributes `rest` and `generated` of the pose `at_rest`, if it lacks them and a graph reads them. A
/// pattern then stays where it is on a surface that is subdivided or displaced.
void add_rest_coordinates(Mesh& mesh, const Mesh& at_rest, std::span<const Material> materials);

/// Moves the positions by their materials' displacements. Equal positions move alike, so no crack opens at a seam, a
/// hard edge or between two materials. `is_welded` says that none are equal.
void displace(Mesh& mesh, const DisplacedObject& object, bool is_welded);

}  // namespace smear
