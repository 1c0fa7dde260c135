#include "compile/frame.hpp"

#include "compile/volumes.hpp"

namespace smear {

namespace {

/// There is nothing to track if the only solid is one sphere that absorbs nothing.
bool any_solid_needs_tracking(std::span<const InstanceGeometry> geometries, const MaterialTable& materials) {
    int spheres = 0;
    for (const InstanceGeometry& geometry : geometries.subspan(baked_instance + 1)) {
        for (std::uint32_t material = geometry.material; material <= geometry.material + geometry.last_slot;
             ++material) {
            if ((materials.flags(material) & MaterialRow::solid) == 0) continue;
            if ((geometry.flags & InstanceGeometry::is_sphere) == 0 || ++spheres > 1 ||
                min_of(materials[material].attenuation_color.range(all_time).low) < 1)
                return true;
        }
    }
    return false;
}

GraphScene graph_scene_of(const PreparedScene& prepared, const Tlas& tlas, const PosePath& camera,
                          const FittedPath& lens) {
    const RenderSettings& settings = prepared.scene().settings;
    const CameraSetup& setup = prepared.scene().rig->camera_setup();
    GraphScene scene = prepared.graph_scene();
    scene.tlas = &tlas;
    scene.camera = &camera;
    scene.lens = &lens;
    scene.aspect = static_cast<float>(setup.optics.pixel_aspect * settings.width / settings.height);
    scene.is_orthographic = setup.orthographic;
    return scene;
}

std::unique_ptr<const EnvironmentMap> map_of_frame(const PreparedScene& prepared, const GraphScene& scene,
                                                   TimeSpan shutter) {
    const EnvironmentGraph* graph = prepared.scene().environment.graph.get();
    if (graph == nullptr || !changes_with_frames(graph->dome)) return nullptr;
    return std::make_unique<const EnvironmentMap>(
        std::make_shared<const Bitmap>(survey_environment({graph->dome, shutter}, scene.without_shapes())),
        prepared.compensates_mis());
}

}  // namespace

bool allows_photons(const PreparedScene& prepared, const RenderSettings& settings) {
    return settings.photons && settings.integrator == Integrator::path_trace &&
           settings.light_strategy == LightStrategy::mis && settings.max_depth >= 2 && settings.reflective_caustics &&
           settings.refractive_caustics && !(settings.filter_glossy > 0 && settings.filter_glass) &&
           settings.fast_gi.depth == 0 && prepared.volumes() == nullptr && prepared.rules().linking().empty() &&
           (prepared.rules().hidden_kinds() & RayRules::scattered) == 0;
}

Frame::Frame(const PreparedScene& prepared, const Shutter& shutter, double paths)
    : prepared_(prepared),
      shutter_(shutter),
      camera_mover_(*prepared.scene().rig, prepared.origin().point),
      lens_signal_(*prepared.scene().rig),
      camera_(camera_mover_, shutter.span()),
      lens_(lens_signal_, shutter.span()),
      tlas_(prepared.static_tlas(), prepared.movers(), shutter.span(), paths,
            make_deformers(prepared.deforming(), prepared.scene(), prepared.origin(), shutter.span()),
            place_curves(prepared.curves(), *prepared.scene().rig, prepared.origin(), shutter.span())),
      materials_(prepared.scene().materials, shutter.span(),
                 allows_photons(prepared, prepared.scene().settings) && prepared.scene().settings.clamp_indirect == 0),
      graph_scene_(graph_scene_of(prepared, tlas_, camera_, lens_)),
      own_map_(map_of_frame(prepared, graph_scene_, shutter.span())),
      sky_(prepared.scene().environment, own_map_ ? own_map_.get() : prepared.environment_map(), shutter.span(),
           graph_scene_),
      volumes_(prepared.volumes() != nullptr ? std::make_unique<const Volumes>(prepared, shutter, paths, graph_scene_)
                                             : nullptr),
      lights_(prepared.lamps(), sky_, tlas_, materials_, shutter.span(), volumes_ ? volumes_->bounds() : Box3f{},
              graph_scene_),
      flags_(prepared.geometry_flags()) {
    for (std::uint32_t material = 0; material < prepared.scene().materials.size(); ++material)
        flags_ |= prepared.uses_material(material) ? materials_.flags(material) : 0;
    tracks_solids_ = (flags_ & MaterialRow::solid) != 0 && any_solid_needs_tracking(prepared.geometries(), materials_);
}

Frame::~Frame() = default;

}  // namespace smear
