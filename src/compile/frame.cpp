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
            if (geometry.is_mesh() || ++spheres > 1 ||
                min_of(materials[material].attenuation_color.range(all_time).low) < 1)
                return true;
        }
    }
    return false;
}

}  // namespace

Frame::Frame(const Stage& stage, const Shutter& shutter, double paths)
    : stage_(stage),
      shutter_(shutter),
      camera_mover_(*stage.scene().rig, stage.origin().point),
      lens_signal_(*stage.scene().rig),
      camera_(camera_mover_, shutter.span()),
      lens_(lens_signal_, shutter.span()),
      tlas_(stage.static_tlas(), stage.movers(), shutter.span(), paths,
            make_deformers(stage.deforming(), stage.scene(), stage.origin(), shutter.span())),
      materials_(stage.scene().materials, shutter.span()),
      sky_(stage.scene().environment, stage.environment_map(), shutter.span()),
      volumes_(stage.volumes() != nullptr ? std::make_unique<const Volumes>(stage, shutter, paths) : nullptr),
      lights_(stage.lamps(), sky_, tlas_, materials_, shutter.span(), volumes_ ? volumes_->bounds() : Box3f{}),
      flags_(stage.geometry_flags()) {
    for (std::uint32_t material = 0; material < stage.scene().materials.size(); ++material)
        flags_ |= stage.uses_material(material) ? materials_.flags(material) : 0;
    tracks_solids_ = (flags_ & MaterialRow::solid) != 0 && any_solid_needs_tracking(stage.geometries(), materials_);
}

Frame::~Frame() = default;

}  // namespace smear
