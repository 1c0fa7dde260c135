#include "compile/volumes.hpp"

namespace smear {
namespace {

/// Six times the mesh's signed volume, which is negative if its triangles face inward.
double enclosed_by(const Mesh& mesh) {
    double sum = 0;
    for (std::uint32_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
        const auto [a, b, c] = mesh.vertices(triangle);
        sum += dot(a.as<double>() + mesh.origin, cross((b - a).as<double>(), (c - a).as<double>()));
    }
    return sum;
}

/// The bounds of a volume's grid or of its first shape, in the space of its `grid_node`.
Box3d own_bounds(const Scene& scene, const Volume& volume, std::uint32_t object,
                 std::unordered_map<const Mesh*, Box3d>& of_meshes) {
    if (const std::shared_ptr<const GridSequence>& grid = scene.media[volume.medium].grid)
        return {grid->bounds().low - grid->center(), grid->bounds().high - grid->center()};
    if (object == no_index) return {{}, Vec3d::all(1)};
    if (const Sphere* sphere = std::get_if<Sphere>(&scene.objects[object].shape))
        return Box3d{sphere->center, sphere->center}.padded(sphere->radius);
    const Mesh& mesh = *std::get<MeshPointer>(scene.objects[object].shape);
    const auto [known, is_new] = of_meshes.try_emplace(&mesh);
    if (is_new) known->second = mesh.positions.empty() ? Box3d{{}, {}} : bounds_of(mesh);
    return known->second;
}

}  // namespace

PreparedVolumes::PreparedVolumes(const Scene& scene, const Origin& origin, TimeSpan span, BuildCache& cache)
    : entries(scene.volumes.size()),
      boundary_scene{.rig = scene.rig, .materials = {Material{}}, .expects_moves = scene.expects_moves} {
    std::unordered_map<const Mesh*, double> of_meshes;
    std::vector<double> enclosed(entries.size());
    for (std::uint32_t number = 0; number < scene.objects.size(); ++number) {
        const Object& object = scene.objects[number];
        if (object.volume == no_index) continue;
        entries[object.volume].object = min(entries[object.volume].object, number);
        if (scene.volumes[object.volume].extent != Volume::Extent::objects) continue;
        boundary_scene.objects.push_back(
            {.node = object.node, .shape = object.shape, .deformation = object.deformation, .volume = object.volume});
        if (const MeshPointer* mesh = std::get_if<MeshPointer>(&object.shape)) {
            const auto [known, is_new] = of_meshes.try_emplace(mesh->get());
            enclosed[object.volume] += is_new ? known->second = enclosed_by(**mesh) : known->second;
        }
    }
    std::unordered_map<const Mesh*, Box3d> boxes;
    for (std::size_t number = 0; number < entries.size(); ++number) {
        entries[number].is_inside_out = enclosed[number] < 0;
        const Volume& volume = scene.volumes[number];
        if (volume.grid_node == no_node) continue;
        const Box3d box = own_bounds(scene, volume, entries[number].object, boxes);
        entries[number].own_box = {box.low.as<float>(), box.high.as<float>()};
        entries[number].grid_mover.emplace(*scene.rig, volume.grid_node, origin, length(max_each(-box.low, box.high)));
    }
    if (!boundary_scene.objects.empty()) boundaries.emplace(boundary_scene, origin, span, cache);
}

Volumes::Volumes(const PreparedScene& prepared, const Shutter& shutter, double paths, const GraphScene& graph_scene)
    : scene_(prepared.scene()),
      prepared_(*prepared.volumes()),
      atmosphere_{(scene_.atmosphere_bounds.low - prepared.origin().point).as<float>(),
                  (scene_.atmosphere_bounds.high - prepared.origin().point).as<float>()},
      graph_scene_(graph_scene.without_shapes()),
      media_(scene_.media.size()),
      grid_places_(scene_.volumes.size()) {
    if (prepared_.boundaries) {
        const Tlas& tlas = boundaries_.emplace(*prepared_.boundaries, shutter, paths).tlas();
        box_of_boundaries_ = tlas.still_bounds();
        box_of_boundaries_.grow(tlas.moving_bounds());
        if (box_of_boundaries_.empty()) boundaries_.reset();
    }
    std::vector<Bvh::Member> members;
    for (std::uint32_t number = 0; number < scene_.volumes.size(); ++number) {
        const Volume& volume = scene_.volumes[number];
        const PreparedVolumes::Entry& entry = prepared_.entries[number];
        if (entry.object == no_index && volume.extent != Volume::Extent::scene) continue;
        const Medium& medium = scene_.media[volume.medium];
        std::optional<ShownMedium>& shown = media_[volume.medium];
        if (!shown) {
            shown.emplace(ShownMedium{{medium, medium_properties, shutter.span()}});
            if (medium.grid) shown->showings = medium.grid->showings_within(shutter.span());
            any_glows_ |= medium.graph ? medium.graph->glows : max_of(shown->row.most.emission) > 0;
            any_has_graph_ |= medium.graph != nullptr;
            if (medium.graph) {
                shown->programs.emplace_back(medium.graph->whole, shutter.span());
                shown->programs.emplace_back(medium.graph->extinction, shutter.span());
            }
        }
        if (entry.grid_mover) {
            GridPlace& place = grid_places_[number];
            place.path = {*entry.grid_mover, shutter.span()};
            if (place.path.is_still()) place.fixed = transform_of(place.path.at(0)).inverse();
            if (medium.graph) place.step_rate = survey_step_rate(number);
        }
        if (volume.extent == Volume::Extent::objects) continue;
        Box3f box = atmosphere_;
        if (medium.grid) {
            Box3f own;
            for (const GridSequence::Showing& showing : shown->showings) own.grow(showing.box);
            // The mover bounds only what lies within its radius, which a later file may outgrow.
            const BoxHull hull(std::span(&own, 1));
            const ObjectMover wider(*scene_.rig, volume.grid_node, prepared.origin(), hull.radius());
            box = PosePath(wider, shutter.span()).bounds(hull, 0, 1);
        }
        if (!box.empty()) members.push_back({make_ref(RefKind::instance, {}, number), with_slack(box)});
    }
    unbounded_ = Bvh::over_members(members, Level::still);
}

Box3f Volumes::bounds() const {
    Box3f box = box_of_boundaries_;
    if (unbounded_.root() != no_ref) box.grow(unbounded_.bounds());
    return box;
}

bool Volumes::enter_grid(const Ray& ray, const ShownMedium& medium, MediumSegment& segment) const {
    const GridSequence::Showing& showing = medium.showing_at(ray.time);
    const InverseTransform<float> pose = grid_places_[segment.volume].inverse_at(ray.time);
    if (!medium.programs.empty()) {
        const Vec3f origin = pose.object_point(ray.origin), direction = pose.object_vector(ray.direction);
        return is_finite(origin + direction) && clip(showing.box, origin, direction, segment);
    }
    const Vec3f origin = showing.index_from_centered.apply(pose.object_point(ray.origin));
    segment.direction = showing.index_from_centered.axes.to_world(pose.object_vector(ray.direction));
    if (!is_finite(origin + segment.direction)) return false;
    // A background density is unbounded, so it fills the bounding shape, or else the bounds of the active voxels.
    if (showing.grid->background() == 0) {
        if (showing.ranges->items.empty() || !clip(showing.ranges->box(), origin, segment.direction, segment))
            return false;
    } else if (scene_.volumes[segment.volume].extent != Volume::Extent::objects) {
        if (showing.grid->used().empty() || !clip(showing.grid->used(), origin, segment.direction, segment))
            return false;
    }
    segment.origin = mul_add(segment.direction, segment.start, origin);
    segment.grid = showing.grid.get();
    segment.ranges = showing.ranges.get();
    segment.lag = showing.lag_at(ray.time);
    return true;
}

bool Volumes::describe(const Ray& ray, MediumSegment& segment) const {
    const Volume& volume = scene_.volumes[segment.volume];
    const ShownMedium& medium = *media_[volume.medium];
    if (!medium.showings.empty()) {
        if (!enter_grid(ray, medium, segment)) return false;
    } else if (volume.extent == Volume::Extent::scene && !clip(atmosphere_, ray.origin, ray.direction, segment)) {
        return false;
    }
    const MediumRow row = medium.row.at(ray.time);
    segment.sigma_s = row.sigma_s * row.density;
    segment.sigma_t = (row.sigma_a + row.sigma_s) * row.density;
    segment.emission = row.emission * row.density;
    segment.g = row.g;
    return segment.start < segment.end && segment.end < infinity_f;
}

}  // namespace smear
