"""Lists what an export cannot carry."""

from collections.abc import Iterator
from typing import Any

from .camera import TONE_MAPS
from .lights import world_nodes

# Those that Blender's glTF exporter reads.
CARRIED_NODES = {
    *("OUTPUT_MATERIAL", "BSDF_PRINCIPLED", "EMISSION", "TEX_IMAGE", "NORMAL_MAP", "MAPPING", "UVMAP", "TEX_COORD"),
    *("SEPARATE_COLOR", "VERTEX_COLOR", "RGB", "VALUE", "REROUTE", "FRAME"),
}


def of_scene(scene: Any) -> Iterator[str]:
    view, lens = scene.view_settings, scene.camera.data
    background, sky = world_nodes(scene.world)
    has_nodes = scene.world and scene.world.node_tree
    checks = {
        f"the view transform {view.view_transform}, for which AgX stands in": view.view_transform not in TONE_MAPS,
        "the view's look, gamma and curves": view.look != "None" or view.gamma != 1 or view.use_curve_mapping,
        "the camera's shift": lens.shift_x or lens.shift_y,
        "the camera's panorama": lens.type not in ("PERSP", "ORTHO"),
        "cuts to the cameras of markers": any(
            marker.camera not in (None, scene.camera) for marker in scene.timeline_markers
        ),
        "pixels that are not square": scene.render.pixel_aspect_x != scene.render.pixel_aspect_y,
        "the shutter beyond one frame": scene.render.use_motion_blur and scene.render.motion_blur_shutter > 1,
        "the compositor": getattr(scene, "compositing_node_group", None) or getattr(scene, "node_tree", None),
        "the world's nodes": has_nodes and (not background or (background.inputs["Color"].links and not sky)),
    }
    return (what for what, is_lost in checks.items() if is_lost)


def of_object(thing: Any) -> Iterator[str]:
    if thing.type in ("VOLUME", "CURVES", "POINTCLOUD", "GREASEPENCIL", "GPENCIL"):
        yield f"the {thing.type.lower()} object {thing.name}"
    if any(system.settings.render_type not in ("OBJECT", "COLLECTION") for system in thing.particle_systems):
        yield f"the particles or hair of {thing.name}"
    # Every new lamp has this flag, which for a lamp means that it lights the catchers.
    is_catcher = thing.is_shadow_catcher and thing.type != "LIGHT"
    if is_catcher or thing.is_holdout or not (thing.visible_shadow and thing.visible_diffuse):
        yield f"the ray visibility of {thing.name}"
    if thing.type == "LIGHT" and thing.data.type == "AREA":
        if thing.data.shape in ("DISK", "ELLIPSE"):
            yield f"the round shape of the lamp {thing.name}, which becomes a rectangle"
        if thing.data.spread < 3.14:
            yield f"the spread of the lamp {thing.name}"
    for slot in thing.material_slots:
        tree = slot.material.node_tree if slot.material else None
        for node in tree.nodes if tree else ():
            if node.type not in CARRIED_NODES and any(output.links for output in node.outputs):
                yield f"the {node.bl_label} node of the material {slot.material.name}"
        if tree and tree.animation_data:
            yield f"the animation of the material {slot.material.name}"


def list_losses(scene: Any, things: list[Any]) -> list[str]:
    suns = [thing.name for thing in things if thing.type == "LIGHT" and thing.data.type == "SUN"]
    losses = [*of_scene(scene), *(loss for thing in things for loss in of_object(thing))]
    return list(dict.fromkeys(losses + [f"the further sun {name}" for name in suns[1:]]))
