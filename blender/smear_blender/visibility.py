"""How an object takes part in the picture, and the kinds of object that smear does not draw."""

from typing import Any, NamedTuple

from .common import Losses

SCATTERED_RAYS = ("diffuse", "glossy", "transmission", "volume_scatter", "shadow")


class Visibility(NamedTuple):
    is_seen: bool = True
    is_catcher: bool = False
    blurs_pose: bool = True
    blurs_shape: bool = True

    def within(self, parent: "Visibility | None") -> "Visibility":
        """For an instance that `parent` makes."""
        if not parent:
            return self
        blurs = self.blurs_pose and parent.blurs_pose
        return Visibility(
            self.is_seen and parent.is_seen, self.is_catcher or parent.is_catcher, blurs, blurs and self.blurs_shape
        )


def visibility_of(thing: Any, layer: Any, losses: Losses) -> Visibility:
    original, is_lamp = thing.original, thing.type == "LIGHT"
    if not all(getattr(thing, "visible_" + kind) for kind in SCATTERED_RAYS[: 4 if is_lamp else 5]):
        losses.add(f"the ray visibility of {thing.name_full}")
    if thing.light_linking.receiver_collection or thing.light_linking.blocker_collection:
        losses.add(f"the light linking of {thing.name_full}")
    if is_lamp and thing.visible_camera and thing.data.type != "SUN":
        losses.add(f"the camera's view of the lamp {thing.name_full}")
    if not is_lamp and (thing.is_holdout or original.holdout_get(view_layer=layer)):
        losses.add(f"the holdout of {thing.name_full}")
    blurs = thing.cycles.use_motion_blur
    return Visibility(
        thing.visible_camera and not original.indirect_only_get(view_layer=layer),
        thing.is_shadow_catcher and not is_lamp,
        blurs,
        blurs and thing.cycles.use_deform_motion,
    )


def lose_unrendered(item: Any, losses: Losses) -> None:
    thing, name = item.object, item.object.name_full
    if item.show_particles and any(
        system.settings.type == "HAIR" and system.settings.render_type == "PATH" and system.particles
        for system in (modifier.particle_system for modifier in thing.modifiers if is_rendered_particles(modifier))
    ):
        losses.add(f"the hair of {name}")
    if not item.show_self:
        return
    if any(getattr(own, "use_adaptive_subdivision", False) and own.show_render for own in thing.modifiers):
        losses.add(f"the adaptive subdivision of {name}", "its fixed levels")
    if thing.type == "CURVES" and thing.original.type not in ("CURVE", "FONT") and thing.data.curves:
        losses.add(f"the hair of {name}")
    elif thing.type == "POINTCLOUD" and thing.data.points:
        losses.add(f"the point cloud of {name}")
    elif thing.type == "VOLUME":
        losses.add(f"the volume of {name}")


def is_rendered_particles(modifier: Any) -> bool:
    return bool(modifier.type == "PARTICLE_SYSTEM" and modifier.show_render)
