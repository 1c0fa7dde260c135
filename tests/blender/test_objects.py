"""Objects, instances and their keys, against Cycles' pictures of them."""

import bpy
import pytest

from studio import (
    add,
    aim,
    assert_like_cycles,
    geometry_nodes,
    glow,
    key,
    lamp,
    link,
    lit_floor,
    matte,
    setting,
)


def scatter(scene):
    cone = add("cone", matte(), (0, 0, -9))

    def copies(tree, mesh):
        source = tree("GeometryNodeObjectInfo", cone, out="Geometry")
        return tree("GeometryNodeInstanceOnPoints", mesh, Instance=source, Scale=(0.3, 0.5, 0.4))

    geometry_nodes(add("cube", None, (0, 0, 1.3), rotation=(0.3, 0, 0.5)), copies).scale = (1.5, 0.7, 0.8)


def collections(scene):
    kit, off = (bpy.data.collections.new(name) for name in ("kit", "off"))
    scene.collection.children.link(off)
    for thing, collection in (
        (add("cube", matte(), size=0.7), kit),
        (lamp("POINT", 30, (0, -1, 1)), kit),
        (add("cube", glow()), off),
    ):
        scene.collection.objects.unlink(thing)
        collection.objects.link(thing)
    bpy.context.view_layer.layer_collection.children["off"].exclude = True
    for x in (-1.5, 1.5):
        link(None, (x, 0, 0.5), instance_type="COLLECTION", instance_collection=kit, scale=(-1, 1, x * x))


def curves_and_balls(scene):
    link(
        setting(bpy.data.curves.new("text", "FONT"), body="ab", size=2, extrude=0.2),
        (-2, 0, 0),
        rotation_euler=(1.5, 0, 0),
    )
    balls = bpy.data.metaballs.new("balls")
    balls.elements.new().radius = 1.5
    balls.materials.append(matte())
    link(balls, (1.2, 0, 0.8))


def render_levels_and_slots(scene):
    cube = add("cube", matte(), (0, 0, 1))
    cube.data.materials.append(None)
    cube.data.materials.append(glow((0, 0.5, 0)))
    cube.data.polygons.foreach_set("material_index", [0, 1, 2, 2, 7, 1])
    cube.material_slots[0].link = "OBJECT"
    cube.material_slots[0].material = matte((0.1, 0.1, 0.8))
    setting(cube.modifiers.new("smooth", "SUBSURF"), levels=0, render_levels=2)
    cube.data.shade_smooth()


def edit_mode(scene):
    add("monkey", matte(), (0, 0, 1))
    bpy.ops.object.mode_set(mode="EDIT")


def markers_and_keys(scene):
    cube = add("cube", matte(), (-1, 0, 0.5), size=0.8)
    key(cube.modifiers.new("row", "ARRAY"), "count", {1: 1, 9: 5})
    key(add("cone", matte(), (0, -2, 1)), "hide_render", {1: False, 5: True}, "CONSTANT")
    key(
        cube.active_material.node_tree.nodes["Diffuse BSDF"].inputs[0],
        "default_value",
        {1: (1, 0, 0, 1), 9: (0, 0, 1, 1)},
    )
    scene.timeline_markers.new("a", frame=1).camera = scene.camera
    scene.timeline_markers.new("b", frame=5).camera = aim(link(bpy.data.cameras.new("other")), (5, -4, 4))
    scene.render.use_motion_blur = True
    scene.frame_set(5)


def late_in_ntsc(scene):
    setting(scene.render, fps=30, fps_base=1.001, use_motion_blur=True, motion_blur_position="END")
    key(add("cube", matte()), "location", {4998: (-2, 0, 1), 5002: (2, 0, 1)})
    scene.frame_set(5000)


def rolling_shutter(scene):
    setting(scene.render, use_motion_blur=True, motion_blur_shutter=1)
    scene.cycles.rolling_shutter_type = "TOP"
    key(add("cube", matte()), "location", {0: (-4, 0, 1), 2: (4, 0, 1)})


@pytest.mark.parametrize(
    "build",
    [
        scatter,
        collections,
        curves_and_balls,
        render_levels_and_slots,
        edit_mode,
        markers_and_keys,
        late_in_ntsc,
        rolling_shutter,
    ],
)
def test_objects_and_times(scene, build):
    lit_floor(scene)
    build(scene)
    assert_like_cycles()


def test_a_layer_without_hair(scene):
    lit_floor(scene)
    add("cube", matte(), (0, 0, 1)).modifiers.new("fur", "PARTICLE_SYSTEM").particle_system.settings.type = "HAIR"
    bpy.context.view_layer.use_strand = False
    assert_like_cycles()
