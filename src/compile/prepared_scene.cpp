#include "compile/prepared_scene.hpp"

#include <tbb/parallel_for.h>

#include <unordered_map>

#include "compile/mapped_meshes.hpp"
#include "compile/volumes.hpp"
#include "lights/environment_graph.hpp"

namespace smear {
namespace {

/// A static mesh this small is cheaper to bake into world space than to instance, even if it is used many times.
constexpr std::size_t small_mesh_triangles = 12;
/// But if all those copies together have more triangles than this, they take too much memory and time to build.
constexpr std::size_t most_copied_triangles = 1 << 20;

const Mesh* mesh_of(const Object& object) {
    const MeshPointer* mesh = std::get_if<MeshPointer>(&object.shape);
    return mesh != nullptr ? mesh->get() : nullptr;
}

bool is_small(const Mesh& mesh) {
    return max(mesh.triangles.size(), mesh.positions.size() / 3) <= small_mesh_triangles;
}

struct MeshUse {
    std::size_t objects = 0;
    bool moves = false;
    /// The largest magnitude of any coordinate, and the highest material slot.
    float extent = 0;
    std::uint32_t last_slot = 0;
    const MeshPointer* owner = nullptr;
    /// Null if it is baked.
    const Blas* tree = nullptr;
};

/// Decides which meshes are instanced, and puts a BLAS for each of those into `trees`.
std::unordered_map<const Mesh*, MeshUse> survey_meshes(const Scene& scene, const std::vector<bool>& assembled,
                                                       BuildCache& cache,
                                                       std::vector<std::shared_ptr<const Blas>>& trees) {
    std::unordered_map<const Mesh*, MeshUse> uses;
    for (std::size_t number = 0; number < scene.objects.size(); ++number) {
        const Object& object = scene.objects[number];
        const Mesh* mesh = mesh_of(object);
        if (mesh == nullptr || assembled[number] || object.deformation || mesh->triangles.empty() ||
            !scene.rig->is_ever_present(object.node))
            continue;
        MeshUse& use = uses[mesh];
        ++use.objects;
        use.moves |= scene.expects_moves || scene.rig->changes(object.node);
        use.owner = &std::get<MeshPointer>(object.shape);
    }
    std::size_t copied = 0;
    for (const auto& [mesh, use] : uses)
        copied += !use.moves && is_small(*mesh) ? (use.objects - 1) * mesh->triangles.size() : 0;
    std::vector<MeshPointer> instanced;
    for (auto& [mesh, use] : uses) {
        for (const Vec3f& position : mesh->positions) use.extent = max(use.extent, max_of(abs_each(position)));
        for (const std::uint32_t slot : mesh->material_slots) use.last_slot = max(use.last_slot, slot);
        if (use.moves || (use.objects > 1 && (!is_small(*mesh) || copied > most_copied_triangles)))
            instanced.push_back(*use.owner);
    }
    trees =
        cache.blases.keep_only(instanced, [&](std::size_t i) { return std::make_shared<const Blas>(*instanced[i]); });
    for (std::size_t i = 0; i < instanced.size(); ++i) uses[instanced[i].get()].tree = trees[i].get();
    return uses;
}

bool is_present(const Placement16& placement, float extent) {
    const Transform1 pose = transform_of(placement);
    const Vec3f scale = abs_each(pose.scale);
    return min_of(scale) * abs(pose.axes_volume()) >= std::numeric_limits<float>::min() &&
           max_of(scale) * extent + max_of(abs_each(pose.translation)) < farthest_traced;
}

}  // namespace

PreparedScene::PreparedScene(const Scene& scene, const Origin& origin, TimeSpan span)
    : PreparedScene(scene, origin, span, *std::make_unique<BuildCache>()) {}

PreparedScene::PreparedScene(const Scene& scene, const Origin& origin, TimeSpan span, BuildCache& cache)
    : scene_(scene),
      origin_(origin),
      used_materials_(scene.materials.size()),
      mapped_meshes_(mapped_meshes(scene, cache)),
      runs_(runs_of(span)) {
    const std::vector<Assembly> assemblies = scene.expects_moves ? std::vector<Assembly>{} : find_assemblies(scene);
    const std::vector<Baking::Part> still_parts = add_objects(assemblies, cache);
    add_deforming(span, cache);
    add_curves(span, cache);
    bake(still_parts, assemblies, cache);
    assemble_spheres();
    const std::vector<std::uint32_t> light_instances = add_lights();
    add_spaces();
    tlas_.finish();
    if (cutouts_.emplace(*this).any()) tlas_.cutouts = &*cutouts_;
    lamps_ = collect_emitters(scene.materials, scene.lights, light_instances, tlas_, geometries_, graph_scene(),
                              {&rules_.linking(), [&](const InstanceGeometry& geometry) -> const RayRules& {
                                   return rules_.of(geometry.object);
                               }});
    if (!scene.volumes.empty()) {
        if (!cache.of_volumes) cache.of_volumes = std::make_unique<BuildCache>();
        volumes_ = std::make_unique<const PreparedVolumes>(scene, origin, span, *cache.of_volumes);
    }
    map_environment(cache);
}

PreparedScene::~PreparedScene() = default;

GraphScene PreparedScene::graph_scene() const {
    return {.geometries = geometries_, .spaces = spaces_, .still = &tlas_, .origin = origin_.point.as<float>()};
}

bool PreparedScene::compensates_mis() const {
    // A shadow catcher measures its light by light samples alone.
    return std::ranges::count(scene_.materials, MaterialKind::shadow_catcher, &Material::kind) == 0;
}

void PreparedScene::map_environment(BuildCache& cache) {
    const Environment& environment = scene_.environment;
    const Program* dome = environment.graph ? &environment.graph->dome : nullptr;
    if (dome != nullptr ? changes_with_frames(*dome) : !environment.map) return;
    BuildCache::EnvironmentKey key{{environment.map}, dome != nullptr ? dome->digest : 0, compensates_mis()};
    for (std::size_t i = 0; dome != nullptr && i < dome->images.size(); ++i)
        std::get<0>(key).push_back(dome->images[i].texture.bitmap);
    const auto build = [&](std::size_t) {
        return std::make_shared<const EnvironmentMap>(
            dome != nullptr ? std::make_shared<const Bitmap>(survey_environment({*dome, {}}, {})) : environment.map,
            compensates_mis());
    };
    environment_map_ = cache.environment_maps.keep_only({key}, build).front();
}

void PreparedScene::add_spaces() {
    if (std::ranges::none_of(scene_.materials, [](const Material& material) { return material.graph != nullptr; }))
        return;
    spaces_.resize(geometries_.size());
    std::unordered_map<const Mesh*, Box3f> boxes;
    for (std::uint32_t id = baked_instance + 1; id < geometries_.size(); ++id) {
        const InstanceGeometry& geometry = geometries_[id];
        const Object& object = scene_.objects[geometry.object];
        const auto reads = [&](auto... kinds) {
            return std::ranges::any_of(std::span(scene_.materials).subspan(geometry.material, geometry.last_slot + 1),
                                       [&](const Material& own) { return own.graph && own.graph->reads(kinds...); });
        };
        ShapeSpace& space =
            spaces_[id] = {.instance = id, .attributes = object.attributes.get(), .attribute_row = object.instance};
        if (const Sphere* sphere = std::get_if<Sphere>(&object.shape)) {
            space.center = sphere->center.as<float>();
            space.unit = static_cast<float>(sphere->radius);
            continue;
        }
        if (const CurveShape* curves = std::get_if<CurveShape>(&object.shape)) {
            const Box3d box = object.bounds_at_rest();
            space.center = curves->keys->origin().as<float>();
            space.box = {box.low.as<float>(), box.high.as<float>()};
            continue;
        }
        space.center = geometry.mesh->origin.as<float>();
        if (reads(SourceKind::generated)) {
            // The box is that of the first pose, so that it stays the same from one run of a sequence to the next.
            const Mesh* mesh = mesh_of(object);
            const auto [entry, is_new] = boxes.try_emplace(mesh);
            if (const Box3d box = is_new ? smear::bounds_of(*mesh) : Box3d{}; is_new)
                entry->second = {box.low.as<float>(), box.high.as<float>()};
            space.box = entry->second;
        }
        // The instance of a deforming mesh, or of a part of an assembly, does not have its transform.
        if (!object.deformation && !assembly_of_.contains(id)) continue;
        space.instance = baked_instance;
        space.center = {};
        if (!reads(SourceKind::object_matrix) && !(object.deformation && reads(SourceKind::object_position))) continue;
        if (Instance instance{.traced = false};
            place({*scene_.rig, object.node, origin_, 1}, object.node, 1, instance)) {
            space.instance = static_cast<std::uint32_t>(tlas_.instances.size());
            tlas_.instances.push_back(instance);
        }
    }
}

const MeshPointer* PreparedScene::shaded_mesh(std::uint32_t object_number) const {
    if (!mapped_meshes_.empty() && mapped_meshes_[object_number]) return &mapped_meshes_[object_number];
    return std::get_if<MeshPointer>(&scene_.objects[object_number].shape);
}

InstanceGeometry PreparedScene::make_geometry(std::uint32_t object_number, const MeshPointer* mesh) const {
    const Object& object = scene_.objects[object_number];
    InstanceGeometry geometry{.mesh = mesh != nullptr ? mesh->get() : nullptr,
                              .material = object.material,
                              .flags = rules_.unseen_by(object_number) == 0 ? 0 : MaterialRow::hidden,
                              .object = object_number};
    if (std::holds_alternative<Sphere>(object.shape)) geometry.flags |= InstanceGeometry::is_sphere;
    if (mesh == nullptr) return geometry;
    geometry.flags |= InstanceGeometry::has_triangles;
    geometry.triangles = geometry.mesh->triangles.data();
    geometry.positions = geometry.mesh->positions.data();
    if (object.uses_material_slots && !geometry.mesh->material_slots.empty())
        geometry.material_slots = geometry.mesh->material_slots.data();
    geometry.normals = geometry.mesh->normals.data();
    constexpr std::size_t few_triangles = 16;
    if (geometry.mesh->triangles.size() > few_triangles) geometry.flags |= InstanceGeometry::is_large;
    if (!geometry.mesh->normal_corners.empty()) geometry.flags |= InstanceGeometry::has_normals;
    if (!geometry.mesh->tangents.empty()) geometry.flags |= InstanceGeometry::has_tangents;
    if (!geometry.mesh->second_uvs.empty()) geometry.flags |= InstanceGeometry::has_second_uvs;
    return geometry;
}

bool PreparedScene::place(const ObjectMover& mover, NodeId node, float extent, Instance& instance) {
    if (!scene_.rig->changes(node)) {
        instance.placement = Placement16::from_values(mover.at(0));
        return is_present(instance.placement, extent);
    }
    instance.mover = static_cast<std::uint32_t>(movers_.size());
    mover_list_.push_back(&movers_.emplace_back(mover));
    return true;
}

std::vector<std::uint32_t> PreparedScene::add_lights() {
    std::vector<std::uint32_t> ids;
    for (const Light& light : scene_.lights) {
        const double reach = min(light.kind == LightKind::area  ? length(light.size.range(all_time).high) / 2
                                 : light.kind == LightKind::sun ? 1
                                                                : light.radius.range(all_time).high.x,
                                 max_magnitude);
        Instance instance{.traced = false};
        ids.push_back(no_index);
        // The motion of a light with no size is fitted to the tolerance of an object of unit size.
        if (!place({*scene_.rig, light.node, origin_, reach > 0 ? reach : 1}, light.node, 1, instance)) continue;
        ids.back() = static_cast<std::uint32_t>(tlas_.instances.size());
        tlas_.instances.push_back(instance);
    }
    return ids;
}

std::vector<Baking::Part> PreparedScene::add_objects(std::span<const Assembly> assemblies, BuildCache& cache) {
    tlas_.instances.reserve(1 + scene_.objects.size() + assemblies.size() + scene_.lights.size());
    geometries_.reserve(1 + scene_.objects.size());
    std::vector<bool> assembled(scene_.objects.size());
    for (const Assembly& assembly : assemblies) {
        BakedAssembly& baked = assemblies_.emplace_back();
        for (const auto& [number, matrix] : assembly.parts) {
            const InstanceGeometry geometry = make_geometry(number, shaded_mesh(number));
            assembled[number] = true;
            assembly_of_[static_cast<std::uint32_t>(geometries_.size())] =
                static_cast<std::uint32_t>(assemblies_.size() - 1);
            baked.parts.push_back({static_cast<std::uint32_t>(geometries_.size()), matrix});
            add_geometry({.baked = true}, geometry,
                         geometry.material_slots != nullptr ? std::ranges::max(geometry.mesh->material_slots) : 0);
        }
    }

    const std::unordered_map<const Mesh*, MeshUse> uses = survey_meshes(scene_, assembled, cache, trees_);
    std::vector<Baking::Part> still_parts;
    for (std::uint32_t number = 0; number < scene_.objects.size(); ++number) {
        const Object& object = scene_.objects[number];
        if (assembled[number] || object.deformation || std::holds_alternative<CurveShape>(object.shape) ||
            !scene_.rig->is_ever_present(object.node))
            continue;
        const InstanceGeometry geometry = make_geometry(number, shaded_mesh(number));
        if (geometry.is_mesh() && geometry.mesh->triangles.empty()) continue;
        if (geometry.material_slots == nullptr && !scene_.materials[geometry.material].ever_shows()) continue;
        const MeshUse use = geometry.is_mesh() ? uses.at(mesh_of(object)) : MeshUse{.extent = 1};

        Instance instance{.kind = geometry.is_mesh() ? RefKind::instance : RefKind::sphere,
                          .mesh = use.tree,
                          .baked = geometry.is_mesh() && use.tree == nullptr};
        const ObjectMover mover(*scene_.rig, object, origin_,
                                instance.mesh != nullptr ? instance.mesh->coarse_hull.radius() : 1);
        if (!place(mover, object.node, use.extent, instance)) continue;
        if (instance.baked) still_parts.push_back({static_cast<std::uint32_t>(geometries_.size()), mover.matrix(0)});
        add_geometry(instance, geometry, use.last_slot);
    }
    return still_parts;
}

void PreparedScene::add_curves(TimeSpan span, BuildCache& cache) {
    std::vector<std::shared_ptr<const Curves>> still;
    std::unordered_map<const Curves*, std::uint32_t> last_slots;
    for (std::uint32_t number = 0; number < scene_.objects.size(); ++number) {
        const Object& object = scene_.objects[number];
        const CurveShape* shape = std::get_if<CurveShape>(&object.shape);
        if (shape == nullptr || !scene_.rig->is_ever_present(object.node)) continue;
        for (const KeyTimes::Run& run : runs_within(object, span)) {
            const std::shared_ptr<const Curves> curves = shape->keys->curves(run.first);
            InstanceGeometry geometry = make_geometry(number, nullptr);
            if (!curves->has_inside) geometry.flags |= InstanceGeometry::has_no_inside;
            const auto [last_slot, is_new] = last_slots.try_emplace(curves.get());
            if (!curves->material_slots.empty()) {
                if (is_new) last_slot->second = std::ranges::max(curves->material_slots);
                if (object.uses_material_slots) geometry.material_slots = curves->material_slots.data();
            }
            const Instance instance{.mover = static_cast<std::uint32_t>(movers_.size()),
                                    .curves = static_cast<std::uint32_t>(curves_.size())};
            mover_list_.push_back(&movers_.emplace_back(*scene_.rig, object, origin_, 1));
            curves_.push_back({&object, curves, run});
            if (!shape->keys->varies()) still.push_back(curves);
            add_geometry(instance, geometry, last_slot->second);
        }
    }
    const auto trees = cache.curve_bvhs.keep_only(still, [&](std::size_t i) { return bvh_at_rest(still[i]); });
    std::size_t next = 0;
    for (CurveGeometry& geometry : curves_) {
        if (!std::get<CurveShape>(geometry.object->shape).keys->varies()) geometry.tree = trees[next++];
    }
}

void PreparedScene::assemble_spheres() {
    std::unordered_map<std::uint32_t, std::uint32_t> instance_of;
    for (std::uint32_t id = baked_instance + 1; id < geometries_.size(); ++id) {
        if (tlas_.instances[id].kind == RefKind::sphere && tlas_.instances[id].mover != no_index)
            instance_of[geometries_[id].object] = id;
    }
    if (instance_of.empty()) return;
    for (const Assembly& assembly : find_sphere_assemblies(scene_)) {
        std::vector<Bvh::Member> members;
        for (const auto& [object, matrix] : assembly.parts) {
            const auto id = instance_of.find(object);
            if (id == instance_of.end()) continue;
            tlas_.instances[id->second].traced = false;
            const Box3f box = BoxHull().bounds(Placement16::from_values(placement_values(matrix)));
            // A sphere's own transform and the assembly's are fitted apart, and so differ by their errors.
            constexpr float share_of_size = 0.01F, share_of_distance = 1e-4F;
            members.push_back({make_ref(RefKind::sphere, {}, id->second),
                               box.padded(share_of_size * max_of(box.size()) + share_of_distance * box.magnitude())});
        }
        if (members.empty()) continue;
        const Blas& tree = *trees_.emplace_back(std::make_shared<const Blas>(members));
        place({*scene_.rig, assembly.node, origin_, tree.coarse_hull.radius(), assembly.center}, assembly.node, 1,
              tlas_.instances.emplace_back(Instance{.mesh = &tree}));
    }
}

void PreparedScene::add_geometry(const Instance& instance, InstanceGeometry geometry, std::uint32_t last_slot) {
    if (geometry.material_slots != nullptr) geometry.last_slot = last_slot;
    for (std::uint32_t slot = 0; slot <= geometry.last_slot; ++slot) {
        used_materials_[geometry.material + slot] = true;
        // Curves and points may glow, but are too many to sample as lights.
        if (scene_.materials[geometry.material + slot].ever_emits() && instance.curves == no_index)
            geometry.first_emitter = 0;
    }
    geometry_flags_ |= geometry.flags;
    tlas_.instances.push_back(instance);
    geometries_.push_back(geometry);
}

std::vector<std::size_t> PreparedScene::runs_of(TimeSpan span) const {
    std::vector<std::size_t> firsts;
    for (const Object& object : scene_.objects) {
        if (!object.deformation && !std::holds_alternative<CurveShape>(object.shape)) continue;
        for (const KeyTimes::Run& run : runs_within(object, span)) firsts.push_back(run.first);
        firsts.push_back(no_index);
    }
    return firsts;
}

void PreparedScene::add_deforming(TimeSpan span, BuildCache& cache) {
    // A mesh sequence has no BVH that outlasts a frame.
    std::vector<std::pair<MeshPointer, bool>> skins;
    for (std::uint32_t number = 0; number < scene_.objects.size(); ++number) {
        const Object& object = scene_.objects[number];
        if (!object.deformation || !scene_.rig->is_ever_present(object.node)) continue;
        if (!object.uses_material_slots && !scene_.materials[object.material].ever_shows()) continue;
        for (const MeshSequence::Run& run : runs_within(object, span)) {
            MeshPointer mesh = run.first == 0 ? *shaded_mesh(number) : object.deformation->sequence->mesh(run.first);
            if (object.deformation->sequence) mesh = with_needed_tangents(scene_, object, mesh);
            if (mesh->triangles.empty()) continue;
            InstanceGeometry geometry = make_geometry(number, &mesh);
            geometry.flags |= InstanceGeometry::deforms;
            if (!object.deformation->sequence) skins.emplace_back(mesh, !object.deformation->joints.empty());
            const Instance instance{.deformer = static_cast<std::uint32_t>(deforming_.size()),
                                    .traced = false,
                                    .placement = tlas_.instances[baked_instance].placement};
            deforming_.push_back({static_cast<std::uint32_t>(geometries_.size()), &object, mesh, nullptr, run});
            add_geometry(instance, geometry, mesh->material_slots.empty() ? 0 : std::ranges::max(mesh->material_slots));
        }
    }
    const auto trees = cache.skin_bvhs.keep_only(skins, [&](std::size_t i) {
        return std::make_shared<const SkinBvh>(skins[i].first, skins[i].second, skins[i].first->positions);
    });
    std::size_t next = 0;
    for (DeformingGeometry& geometry : deforming_) {
        if (!geometry.object->deformation->sequence) geometry.tree = trees[next++];
    }
}

void PreparedScene::bake(std::span<const Baking::Part> parts, std::span<const Assembly> assemblies, BuildCache& cache) {
    const auto key_of = [&](std::span<const Baking::Part> some) {
        BuildCache::BakedParts key;
        for (const auto& [geometry, matrix] : some) {
            key.emplace_back(std::get<MeshPointer>(scene_.objects[geometries_[geometry].object].shape),
                             std::bit_cast<std::array<double, 12>>(matrix));
        }
        return key;
    };
    const auto triangles_of = [&](const Baking& baking) {
        return [&](std::uint32_t i) { return baking.corners_of(i, geometries_); };
    };
    for (std::size_t id = 0; (geometry_flags_ & InstanceGeometry::has_tangents) != 0 && id < geometries_.size(); ++id)
        tangents_.push_back(geometries_[id].mesh != nullptr ? geometries_[id].mesh->tangents.data() : nullptr);
    baking_ = Baking(parts, geometries_, tangents_);
    const auto build_baked = [&](std::size_t) {
        return std::make_shared<const BakedTriangles>(baking_.triangle_count(), triangles_of(baking_));
    };
    std::vector<BuildCache::BakedParts> keys;
    if (!parts.empty()) keys.push_back(key_of(parts));
    for (const auto& baked : cache.baked_bvhs.keep_only(std::exchange(keys, {}), build_baked)) tlas_.baked = baked;

    for (const BakedAssembly& assembly : assemblies_) keys.push_back(key_of(assembly.parts));
    tbb::parallel_for(std::size_t{0}, assemblies_.size(), [&](std::size_t k) {
        assemblies_[k].baking = Baking(std::exchange(assemblies_[k].parts, {}), geometries_, tangents_);
    });
    const auto trees = cache.assembly_blases.keep_only(std::move(keys), [&](std::size_t k) {
        const Baking& baking = assemblies_[k].baking;
        return std::make_shared<const Blas>(baking.triangle_count(), triangles_of(baking));
    });
    if (!assemblies.empty()) first_assembly_ = static_cast<std::uint32_t>(tlas_.instances.size());
    for (std::size_t k = 0; k < assemblies.size(); ++k) {
        const Blas& tree = *trees_.emplace_back(trees[k]);
        const Assembly& assembly = assemblies[k];
        place({*scene_.rig, assembly.node, origin_, tree.coarse_hull.radius(), assembly.center}, assembly.node, 1,
              tlas_.instances.emplace_back(Instance{.mesh = &tree}));
    }
}

Box3f PreparedScene::bounds_of(std::uint32_t geometry, const Tlas& tlas) const {
    const Instance& instance = tlas_.instances[geometry];
    if (!instance.baked) return tlas.bounds(geometry, tlas.hull(geometry, false));
    Box3f box;
    for (std::uint32_t triangle = 0; triangle < geometries_[geometry].mesh->triangles.size(); ++triangle) {
        for (const Vec3f& corner : geometries_[geometry].corners_of(triangle)) box.grow(corner);
    }
    const auto assembly = assembly_of_.find(geometry);
    return assembly == assembly_of_.end()
               ? box
               : tlas.bounds(first_assembly_ + assembly->second, BoxHull(std::span(&box, 1)));
}

}  // namespace smear
