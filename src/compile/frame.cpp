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

Frame::Frame(const PreparedScene& prepared, const Shutter& shutter, double paths)
    : prepared_(prepared),
      shutter_(shutter),
      camera_mover_(*prepared.scene().rig, prepared.origin().point),
      lens_signal_(*prepared.scene().rig),
      camera_(camera_mover_, shutter.span()),
      lens_(lens_signal_, shutter.span()),
      tlas_(prepared.static_tlas(), prepared.movers(), shutter.span(), paths,
            make_deformers(prepared.deforming(), prepared.scene(), prepared.origin(), shutter.span())),
      materials_(prepared.scene().materials, shutter.span()),
      sky_(prepared.scene().environment, prepared.environment_map(), shutter.span()),
      volumes_(prepared.volumes() != nullptr ? std::make_unique<const Volumes>(prepared, shutter, paths) : nullptr),
      lights_(prepared.lamps(), sky_, tlas_, materials_, shutter.span(), volumes_ ? volumes_->bounds() : Box3f{}),
      flags_(prepared.geometry_flags()) {
    for (std::uint32_t material = 0; material < prepared.scene().materials.size(); ++material)
        flags_ |= prepared.uses_material(material) ? materials_.flags(material) : 0;
    tracks_solids_ = (flags_ & MaterialRow::solid) != 0 && any_solid_needs_tracking(prepared.geometries(), materials_);
}

Frame::~Frame() = default;

}  // namespace smear
