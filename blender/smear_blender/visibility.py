"""How an object takes part in the picture."""

from typing import Any, NamedTuple

from .common import Json, Losses, layer_name

# smear's kinds of ray but the camera's, and Blender's names for them.
RAYS = {
    "diffuse": "diffuse",
    "glossy": "glossy",
    "transmission": "transmission",
    "volume": "volume_scatter",
    "shadow": "shadow",
}


class Visibility(NamedTuple):
    is_seen: bool = True
    is_catcher: bool = False
    blurs_pose: bool = True
    blurs_shape: bool = True
    is_holdout: bool = False
    unseen_by: tuple[str, ...] = ()
    # "only" or "except", and then the names of objects.
    lights: tuple[str, ...] = ()
    light_group: str = ""
    # The name of its topmost parent, if it has one.
    asset: str = ""

    def within(self, parent: "Visibility | None") -> "Visibility":
        """For an instance that `parent` makes."""
        if not parent:
            return self
        blurs = self.blurs_pose and parent.blurs_pose
        return Visibility(
            self.is_seen and parent.is_seen,
            self.is_catcher or parent.is_catcher,
            blurs,
            blurs and self.blurs_shape,
            self.is_holdout or parent.is_holdout,
            tuple(kind for kind in RAYS if kind in self.unseen_by + parent.unseen_by),
            self.lights or parent.lights,
            self.light_group or parent.light_group,
            self.asset,
        )

    def visible_to(self) -> list[str]:
        return ["camera"] * self.is_seen + [kind for kind in RAYS if kind not in self.unseen_by]

    def keys(self, is_lamp: bool) -> Json:
        """Those of its node. The camera sees a lamp only if it is told to."""
        json: Json = {"holdout": True} if self.is_holdout else {}
        json |= {name: text for name, text in (("light_group", self.light_group), ("asset", self.asset)) if text}
        if self.unseen_by or self.is_seen == is_lamp:
            json["visible_to"] = self.visible_to()
        return json | ({"lights": {self.lights[0]: list(self.lights[1:])}} if self.lights else {})


def linked_names(collection: Any) -> tuple[str, ...]:
    """A light with receivers that are included lights only those. Whatever is excluded anywhere stays dark."""
    names: dict[str, set[str]] = {"INCLUDE": set(), "EXCLUDE": set()}
    for thing, entry in zip(collection.objects, collection.collection_objects):
        names[entry.light_linking.link_state].add(thing.name_full)
    for child, entry in zip(collection.children, collection.collection_children):
        names[entry.light_linking.link_state].update(thing.name_full for thing in child.all_objects)
    if names["INCLUDE"]:
        return ("only", *sorted(names["INCLUDE"] - names["EXCLUDE"]))
    return ("except", *sorted(names["EXCLUDE"])) if names["EXCLUDE"] else ()


def visibility_of(thing: Any, layer: Any, losses: Losses) -> Visibility:
    original, is_lamp = thing.original, thing.type == "LIGHT"
    receivers, blockers = original.light_linking.receiver_collection, original.light_linking.blocker_collection
    if blockers and linked_names(blockers):
        losses.add(f"the shadow linking of {thing.name_full}", "every object's shadow")
    if getattr(thing, "shadow_terminator_shading_offset", 0):
        losses.add(f"the shading offset of {thing.name_full}")
    can_be_hit = not is_lamp or thing.data.cycles.use_multiple_importance_sampling
    blurs, root = thing.cycles.use_motion_blur, original.parent
    while root and root.parent:
        root = root.parent
    return Visibility(
        thing.visible_camera and can_be_hit and not original.indirect_only_get(view_layer=layer),
        thing.is_shadow_catcher and not is_lamp,
        blurs,
        blurs and thing.cycles.use_deform_motion,
        not is_lamp and (thing.is_holdout or original.holdout_get(view_layer=layer)),
        tuple(
            kind
            for kind, own in RAYS.items()
            if not getattr(thing, "visible_" + own) and not (is_lamp and kind == "shadow")
        ),
        linked_names(receivers) if receivers else (),
        layer_name(original.lightgroup),
        root.name_full if root and layer.use_pass_cryptomatte_asset else "",
    )
