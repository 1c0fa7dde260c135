#include "compile/baking.hpp"

namespace smear {

Baking::Baking(std::span<const Part> parts, std::span<InstanceGeometry> geometries,
               std::span<const Tangent*> tangents) {
    const auto reserve = [&](auto& copies, auto list) {
        std::size_t size = 1;
        for (const Part& part : parts) size += (geometries[part.geometry].mesh->*list).size();
        copies.clear();
        copies.reserve(size);
    };
    reserve(owners_, &Mesh::triangles);
    reserve(positions_, &Mesh::positions);
    reserve(normals_, &Mesh::normals);
    reserve(tangents_, &Mesh::tangents);
    for (const auto& [id, matrix] : parts) {
        InstanceGeometry& geometry = geometries[id];
        const Mesh& mesh = *geometry.mesh;
        if (matrix.determinant() < 0) geometry.flags |= InstanceGeometry::inside_out;
        geometry.first_primitive = static_cast<std::uint32_t>(owners_.size());
        owners_.resize(owners_.size() + mesh.triangles.size(), id);

        // In double precision, so that a vertex is rounded once, where it ends up.
        geometry.positions = positions_.data() + positions_.size();
        for (const Vec3f& position : mesh.positions)
            positions_.push_back(matrix.apply(position.as<double>()).as<float>());

        const auto& [x, y, z] = matrix.columns;
        const Affine cofactors{{cross(y, z), cross(z, x), cross(x, y)}};
        const double per_volume = 1 / matrix.determinant();
        geometry.normals = normals_.data() + normals_.size();
        for (const Vec3f& normal : mesh.normals)
            normals_.push_back((cofactors.apply_linear(normal.as<double>()) * per_volume).as<float>());

        if (!mesh.tangents.empty()) tangents[id] = tangents_.data() + tangents_.size();
        for (const auto& [direction, sign] : mesh.tangents)
            tangents_.push_back({matrix.apply_linear(direction.as<double>()).as<float>(), sign});
    }
    owners_.push_back(0);
}

}  // namespace smear
