#include "compile/frame.hpp"

#include "compile/lamps.hpp"

namespace smear {

Frame::Frame(const Stage& stage, const Shutter& shutter, double paths)
    : stage_(stage),
      shutter_(shutter),
      world_(stage.still_world(), stage.movers(), shutter.span(), paths),
      camera_mover_(*stage.scene().rig, stage.origin()),
      camera_(camera_mover_, shutter.span()) {
    if (!stage.lamps().still_tree) light_tree_ = build_light_tree(stage, world_, shutter.span());
}

}  // namespace smear
