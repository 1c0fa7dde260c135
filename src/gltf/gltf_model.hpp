#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "geometry/mesh.hpp"
#include "materials/material.hpp"
#include "math/affine.hpp"
#include "math/pose.hpp"

namespace smear {

// A glTF file as plain values. Every index is in range, every number is finite, and the nodes form trees.

struct GltfMaterial {
    std::string name;
    Material material;
    /// Its emission is their product.
    Vec3d emissive_factor;
    double emissive_strength = 1;
    /// Whether its alpha mode is MASK or BLEND. If not, the alpha of its base colour means nothing.
    bool uses_alpha = false;
};

/// All the triangles of a mesh's primitives.
struct GltfMesh {
    /// Null if it has none.
    std::shared_ptr<const Mesh> mesh;
    /// The material of each of its slots.
    std::vector<std::uint32_t> materials;
    /// For each slot, the materials that take that one's place in some of the file's variants.
    std::vector<std::map<std::uint32_t, std::uint32_t>> variants;
};

struct GltfSkin {
    /// Nodes, each with the inverse of its bind matrix. They are as many as any mesh with this skin needs.
    std::vector<std::uint32_t> joints;
    std::vector<Affine> joint_from_mesh;
};

/// It looks along its node's -Z, with +Y up.
struct GltfCamera {
    /// In radians; 0 for an orthographic one.
    double yfov = 0;
    /// Half the height that an orthographic one sees.
    double ymag = 0;
    /// Width over height, or 0 if the file does not say.
    double aspect_ratio = 0;
    double znear = 0;
};

/// It shines along its node's -Z.
struct GltfLight {
    enum class Type { directional, point, spot };
    Type type = Type::point;
    Vec3d color{1, 1, 1};
    /// In candela, or in lux if it is directional.
    double intensity = 1;
    /// In radians.
    double inner_angle = 0;
    double outer_angle = pi / 4;
};

struct GltfNode {
    std::string name;
    std::vector<std::uint32_t> children;
    /// `matrix` takes the place of `pose`.
    Pose pose;
    std::optional<Affine> matrix;
    /// `no_index` for none. There is a skin only if the mesh has influences.
    std::uint32_t mesh = no_index;
    std::uint32_t skin = no_index;
    std::uint32_t camera = no_index;
    std::uint32_t light = no_index;
    /// One for each morph of the mesh.
    std::vector<double> weights;
    /// If there are any, the mesh stands once at each of these, in the node's space.
    std::vector<Pose> instances;
    /// Without this, neither its mesh and light show, nor those of any node below it.
    bool is_visible = true;
};

struct GltfSampler {
    enum class Interpolation { step, linear, cubic_spline };
    Interpolation interpolation = Interpolation::linear;
    /// In order, and at least one. Two may be equal.
    std::vector<float> times;
    /// The numbers in one value. A rotation is x, y, z, w.
    std::size_t width = 0;
    /// For each time a value or, for a spline, the tangent in, the value and the tangent out.
    std::vector<float> values;
};

struct GltfChannel {
    /// What it drives, as a JSON pointer such as "/nodes/3/rotation". Nothing has checked that this exists, nor that
    /// the sampler has the width for it.
    std::string pointer;
    std::shared_ptr<const GltfSampler> sampler;
};

struct GltfAnimation {
    std::string name;
    std::vector<GltfChannel> channels;
};

struct GltfModel {
    std::vector<GltfNode> nodes;
    /// Of the default scene.
    std::vector<std::uint32_t> roots;
    std::vector<GltfMesh> meshes;
    /// The file's own, in order, and then glTF's default.
    std::vector<GltfMaterial> materials;
    std::vector<GltfSkin> skins;
    std::vector<GltfCamera> cameras;
    std::vector<GltfLight> lights;
    std::vector<GltfAnimation> animations;
    /// The names of KHR_materials_variants.
    std::vector<std::string> variants;
    /// Blender's exporter wrote it, which turns the watts of lights into lumens, but leaves glow as it is.
    bool is_from_blender = false;
    /// It is an avatar of VRM before version 1, which faces -Z.
    bool is_vrm_0 = false;
};

}  // namespace smear
