#pragma once

#include <deque>
#include <unordered_map>

#include "accel/tlas.hpp"
#include "compile/assemblies.hpp"
#include "compile/baking.hpp"
#include "compile/deformers.hpp"
#include "compile/material_cutouts.hpp"
#include "compile/movers.hpp"
#include "compile/origin.hpp"
#include "compile/placed_curves.hpp"
#include "compile/scene_rules.hpp"
#include "lights/emitter_table.hpp"
#include "lights/environment_map.hpp"

namespace smear {

struct BuildCache;
struct PreparedVolumes;

/// What lasts from frame to frame: each mesh's BLAS, the static geometry, the emitter table, and the environment map's
/// sampling tables. It is rebuilt when the scene is edited, its origin moves, or a mesh sequence changes its topology.
class PreparedScene {
public:
    /// `scene` must outlive this object. Of a mesh sequence whose topology changes, it holds only the runs that overlap
    /// `span`. It reuses what it can from `cache`, and stores there what it builds.
    PreparedScene(const Scene& scene, const Origin& origin, TimeSpan span, BuildCache& cache);
    PreparedScene(const Scene& scene, const Origin& origin, TimeSpan span = {});
    PreparedScene(const PreparedScene&) = delete;
    PreparedScene& operator=(const PreparedScene&) = delete;
    ~PreparedScene();

    [[nodiscard]] const Scene& scene() const { return scene_; }
    [[nodiscard]] const Origin& origin() const { return origin_; }
    /// Whether a `PreparedScene` made for that span would be the same.
    [[nodiscard]] bool serves(TimeSpan span) const { return runs_of(span) == runs_; }
    [[nodiscard]] std::span<const DeformingGeometry> deforming() const { return deforming_; }
    [[nodiscard]] std::span<const CurveGeometry> curves() const { return curves_; }
    [[nodiscard]] const StaticTlas& static_tlas() const { return tlas_; }
    [[nodiscard]] std::span<const Mover* const> movers() const { return mover_list_; }
    [[nodiscard]] std::span<const InstanceGeometry> geometries() const { return geometries_; }

    [[nodiscard]] const EmitterTable& lamps() const { return lamps_; }
    [[nodiscard]] const SceneRules& rules() const { return rules_; }
    /// All but what needs a shutter.
    [[nodiscard]] GraphScene graph_scene() const;
    /// Whether BSDF samples count toward finding the environment.
    [[nodiscard]] bool compensates_mis() const;
    /// Null if the environment has no image or graph, or a graph that varies.
    [[nodiscard]] const EnvironmentMap* environment_map() const { return environment_map_.get(); }
    /// Null if the scene has none.
    [[nodiscard]] const PreparedVolumes* volumes() const { return volumes_.get(); }
    /// The union of the flags of all `geometries`.
    [[nodiscard]] std::uint32_t geometry_flags() const { return geometry_flags_; }
    [[nodiscard]] bool uses_material(std::uint32_t material) const { return used_materials_[material]; }

    /// The index of a hit's `InstanceGeometry`.
    [[nodiscard]] std::uint32_t geometry_of(std::uint32_t instance, std::uint32_t primitive) const {
        if (instance >= first_assembly_) return assemblies_[instance - first_assembly_].baking.owner(primitive);
        const std::uint32_t if_baked = 0U - static_cast<std::uint32_t>(instance == baked_instance);
        return instance | (baking_.owner(primitive & if_baked) & if_baked);
    }
    /// The tangents of a geometry that has them, in the space of its positions.
    [[nodiscard]] const Tangent* tangents_of(std::uint32_t geometry) const { return tangents_[geometry]; }

    /// The bounds of a geometry over the shutter interval of `tlas`.
    [[nodiscard]] Box3f bounds_of(std::uint32_t geometry, const Tlas& tlas) const;

private:
    /// An assembly's instance comes after those of all geometries.
    struct BakedAssembly {
        std::vector<Baking::Part> parts;
        Baking baking;
    };

    /// Returns the static geometries that are to be baked into world space.
    std::vector<Baking::Part> add_objects(std::span<const Assembly> assemblies, BuildCache& cache);
    void add_curves(TimeSpan span, BuildCache& cache);
    /// Takes the spheres that keep their places on one moving node out of the TLAS, into a BLAS in that node's space.
    void assemble_spheres();
    void add_deforming(TimeSpan span, BuildCache& cache);
    void add_geometry(const Instance& instance, InstanceGeometry geometry, std::uint32_t last_slot);
    /// The first mesh of each run that shows within `span`, object by object.
    [[nodiscard]] std::vector<std::size_t> runs_of(TimeSpan span) const;
    /// Returns each light's instance index, or `no_index` if it is absent.
    std::vector<std::uint32_t> add_lights();
    /// Fills `spaces_`, and adds the instances that they need.
    void add_spaces();
    void map_environment(BuildCache& cache);
    /// Gives `instance` a static transform or a mover. Returns false if it is static and absent.
    bool place(const ObjectMover& mover, NodeId node, float extent, Instance& instance);
    /// The mesh that an object is shaded by; null if it has none.
    [[nodiscard]] const MeshPointer* shaded_mesh(std::uint32_t object_number) const;
    [[nodiscard]] InstanceGeometry make_geometry(std::uint32_t object_number, const MeshPointer* mesh) const;
    void bake(std::span<const Baking::Part> parts, std::span<const Assembly> assemblies, BuildCache& cache);

    const Scene& scene_;
    Origin origin_;
    SceneRules rules_{scene_};
    std::vector<bool> used_materials_;
    /// From `mapped_meshes`.
    std::vector<MeshPointer> mapped_meshes_;
    /// The BLASes of instanced meshes and of assemblies.
    std::vector<std::shared_ptr<const Blas>> trees_;
    std::deque<ObjectMover> movers_;
    std::vector<const Mover*> mover_list_;
    std::vector<DeformingGeometry> deforming_;
    std::vector<CurveGeometry> curves_;
    std::vector<std::size_t> runs_;
    StaticTlas tlas_;
    std::vector<InstanceGeometry> geometries_{1};
    /// Empty, or an entry for each geometry.
    std::vector<const Tangent*> tangents_;
    /// The same.
    std::vector<ShapeSpace> spaces_;
    Baking baking_;
    std::vector<BakedAssembly> assemblies_;
    std::uint32_t first_assembly_ = no_index;
    /// Maps each geometry that is part of an assembly to that assembly's index.
    std::unordered_map<std::uint32_t, std::uint32_t> assembly_of_;
    std::optional<MaterialCutouts> cutouts_;
    EmitterTable lamps_;
    std::shared_ptr<const EnvironmentMap> environment_map_;
    std::unique_ptr<const PreparedVolumes> volumes_;

    std::uint32_t geometry_flags_ = 0;
};

}  // namespace smear
