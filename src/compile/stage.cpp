#include "compile/stage.hpp"

#include <tbb/parallel_for.h>

#include <unordered_map>

#include "compile/lamps.hpp"

namespace smear {
namespace {

/// A still mesh this small is cheaper to copy into world space than to enter, however often it is used.
constexpr std::size_t always_baked_triangles = 12;

MaterialRow make_row(const Material& material) {
    const auto flag = [](bool holds, std::uint32_t bit) { return holds ? bit : 0; };
    return {material.albedo,
            material.roughness,
            material.metallic,
            material.ior,
            static_cast<std::uint32_t>(material.kind),
            flag(material.emits(), MaterialRow::emits) | flag(material.has_textures(), MaterialRow::textured) |
                flag(min_of(material.opacity) < 1 || material.has_cutouts(), MaterialRow::see_through) |
                flag(!material.visible, MaterialRow::hidden)};
}

const Mesh* mesh_of(const Object& object) {
    const MeshPointer* mesh = std::get_if<MeshPointer>(&object.shape);
    return mesh != nullptr ? mesh->get() : nullptr;
}

struct MeshUse {
    std::size_t objects = 0;
    bool moves = false;
    /// The largest magnitude of any coordinate, and the highest material slot.
    float extent = 0;
    std::uint32_t last_slot = 0;
    /// Null if it is baked.
    std::optional<MeshTree>* tree = nullptr;
};

/// Builds a tree for each mesh that needs one.
std::unordered_map<const Mesh*, MeshUse> survey_meshes(const Scene& scene,
                                                       std::vector<std::optional<MeshTree>>& trees) {
    std::unordered_map<const Mesh*, MeshUse> uses;
    for (const Object& object : scene.objects) {
        const Mesh* mesh = mesh_of(object);
        if (mesh == nullptr || mesh->triangles.empty()) continue;
        ++uses[mesh].objects;
        uses[mesh].moves |= scene.rig->is_animated(object.node);
    }
    std::vector<const Mesh*> instanced;
    for (auto& [mesh, use] : uses) {
        for (const Vec3f& position : mesh->positions) use.extent = max(use.extent, max_of(abs_each(position)));
        for (const std::uint32_t slot : mesh->material_slots) use.last_slot = max(use.last_slot, slot);
        if (use.moves || (use.objects > 1 && mesh->triangles.size() > always_baked_triangles))
            instanced.push_back(mesh);
    }
    trees.resize(instanced.size());
    for (std::size_t i = 0; i < instanced.size(); ++i) uses[instanced[i]].tree = &trees[i];
    tbb::parallel_for(std::size_t{0}, instanced.size(), [&](std::size_t i) { trees[i].emplace(*instanced[i]); });
    return uses;
}

bool is_present(const Pose& pose, double extent) {
    const Vec3f scale = abs_each(pose.scale).as<float>();
    return min_of(scale) >= std::numeric_limits<float>::min() &&
           max_of(scale) * extent + max_of(abs_each(pose.translation)) < farthest_traced;
}

}  // namespace

Vec3d choose_origin(const Rig& rig, double time) {
    // This many viewing distances from the origin, a float's step is a twentieth of a pixel of a usual frame.
    constexpr double farthest_in_views = 256;
    const CameraState camera = rig.camera(time);
    const double cell = std::exp2(std::ceil(std::log2(farthest_in_views * length(camera.look_at - camera.look_from))));
    if (!(cell > 0 && max_of(abs_each(camera.look_from)) > cell && is_finite(camera.look_from))) return {};
    if (!rig.camera_is_animated()) return camera.look_from;
    // On a grid, so that a moving camera seldom changes it.
    const Vec3d cells = camera.look_from / cell;
    return Vec3d{std::round(cells.x), std::round(cells.y), std::round(cells.z)} * cell;
}

Stage::Stage(const Scene& scene, const Vec3d& origin) : scene_(scene), origin_(origin) {
    std::ranges::transform(scene.materials, std::back_inserter(material_rows_), make_row);
    add_objects();
    bake();
    world_.finish();
    lamps_ = collect_lamps(scene, world_, bodies_);
    if (scene.environment.map) sky_map_.emplace(scene.environment);
    if (scene.environment.sun) sun_.emplace(*scene.environment.sun);
}

Body Stage::make_body(std::uint32_t object_number) const {
    const Object& object = scene_.objects[object_number];
    Body body{.mesh = mesh_of(object),
              .material = object.material,
              .flags = object.visible ? 0 : MaterialRow::hidden,
              .object = object_number};
    if (body.mesh == nullptr) {
        body.flags |= Body::is_sphere;
        return body;
    }
    if (object.uses_material_slots && !body.mesh->material_slots.empty())
        body.material_slots = body.mesh->material_slots.data();
    if (!body.mesh->normal_corners.empty()) body.flags |= Body::has_normals;
    return body;
}

void Stage::add_objects() {
    const std::unordered_map<const Mesh*, MeshUse> uses = survey_meshes(scene_, trees_);
    for (std::uint32_t number = 0; number < scene_.objects.size(); ++number) {
        const Object& object = scene_.objects[number];
        Body body = make_body(number);
        if (body.mesh != nullptr && body.mesh->triangles.empty()) continue;
        if (body.material_slots == nullptr && max_of(scene_.materials[body.material].opacity) == 0) continue;
        const MeshUse use = body.mesh != nullptr ? uses.at(body.mesh) : MeshUse{.extent = 1};

        Instance instance{.mesh = use.tree != nullptr ? &**use.tree : nullptr,
                          .baked = body.mesh != nullptr && use.tree == nullptr};
        const ObjectMover mover(*scene_.rig, object, origin_,
                                instance.mesh != nullptr ? instance.mesh->coarse_hull.radius() : 1);
        if (scene_.rig->is_animated(object.node)) {
            instance.mover = static_cast<std::uint32_t>(movers_.size());
            mover_list_.push_back(&movers_.emplace_back(mover));
        } else {
            const Pose pose = mover.pose(0);
            if (!is_present(pose, use.extent)) continue;
            instance.placement = Placement16::from_values(placement_values(pose));
            if (instance.baked && pose.scale.x * pose.scale.y * pose.scale.z < 0) body.flags |= Body::inside_out;
        }
        std::uint32_t all_flags = body.flags;
        for (std::uint32_t slot = 0; slot <= (body.material_slots != nullptr ? use.last_slot : 0); ++slot) {
            all_flags |= material_rows_[body.material + slot].flags;
        }
        if ((all_flags & MaterialRow::emits) != 0) body.first_lamp = 0;
        flags_ |= all_flags;
        world_.instances.push_back(instance);
        bodies_.push_back(body);
    }
}

void Stage::bake() {
    // In double precision, so that a vertex is rounded once, where it ends up.
    std::vector<Transform<double>> transforms(bodies_.size());
    for (std::uint32_t id = 0; id < bodies_.size(); ++id) {
        if (!world_.instances[id].baked) continue;
        const Pose pose = ObjectMover(*scene_.rig, scene_.objects[bodies_[id].object], origin_, 1).pose(0);
        const auto [x, y, z] = pose.rotation.axes();
        transforms[id] = {{x, y, z}, pose.translation, pose.scale};
        bodies_[id].first_primitive = static_cast<std::uint32_t>(baked_owners_.size());
        baked_owners_.resize(baked_owners_.size() + bodies_[id].mesh->triangles.size(), id);
    }
    const auto triangle = [&](std::uint32_t primitive) {
        const std::uint32_t id = baked_owners_[primitive];
        std::array<Vec3f, 3> corners = bodies_[id].mesh->vertices(primitive - bodies_[id].first_primitive);
        for (Vec3f& corner : corners) corner = transforms[id].world_point(corner.as<double>()).as<float>();
        return corners;
    };
    world_.bake(baked_owners_.size(), triangle);
    if (baked_owners_.empty()) baked_owners_.push_back(0);
}

}  // namespace smear
