#include "compile/frame.hpp"

namespace smear {

Frame::Frame(const Stage& stage, const Shutter& shutter, double paths)
    : stage_(stage),
      shutter_(shutter),
      camera_mover_(*stage.scene().rig, stage.origin().point),
      lens_signal_(*stage.scene().rig),
      camera_(camera_mover_, shutter.span()),
      lens_(lens_signal_, shutter.span()),
      world_(stage.still_world(), stage.movers(), shutter.span(), paths),
      materials_(stage.scene().materials, shutter.span()),
      sky_(stage.scene().environment, stage.sky_map() ? &*stage.sky_map() : nullptr, shutter.span()),
      lights_(stage.lamps(), sky_, world_, materials_, shutter.span()),
      flags_(stage.body_flags()) {
    for (std::uint32_t material = 0; material < stage.scene().materials.size(); ++material)
        flags_ |= stage.uses_material(material) ? materials_.flags(material) : 0;
}

}  // namespace smear
