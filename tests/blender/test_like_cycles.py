"""Exported scenes, against Cycles' pictures of them."""

import bpy
import numpy as np
import pytest
import smear_blender

from studio import (
    add,
    aim,
    assert_like_cycles,
    by_engine,
    by_export,
    difference,
    geometry_nodes,
    glow,
    key,
    lamp,
    link,
    lit_floor,
    material,
    matte,
    setting,
    shaded,
)


def white_world():
    return shaded(bpy.data.worlds.new("world"), lambda tree: tree("Background", (1, 1, 1)))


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


@pytest.mark.parametrize(
    "lens",
    [
        {"shift_x": 0.2, "shift_y": -0.1, "sensor_fit": "VERTICAL"},
        {"clip_start": 6.4, "clip_end": 9},
        {"type": "ORTHO", "shift_x": 0.1},
        {
            "type": "PANO",
            "panorama_type": "EQUIRECTANGULAR",
            "longitude_min": -0.5,
            "longitude_max": 1,
            "latitude_max": 0.4,
        },
        {"type": "PANO", "panorama_type": "FISHEYE_EQUIDISTANT", "fisheye_fov": 1.5, "shift_y": 0.1},
        {"type": "PANO", "panorama_type": "FISHEYE_EQUISOLID", "fisheye_lens": 18, "fisheye_fov": 1.6},
    ],
)
def test_cameras(scene, lens):
    lit_floor(scene)
    add("cube", matte(), (0.5, 0, 1))
    setting(scene.camera.data, **lens)
    scene.render.pixel_aspect_x = 1.25
    assert_like_cycles()


def test_aperture_blades(scene):
    add("ico_sphere", glow(8.0), (0, 0, 0.5), radius=0.3)
    values = {"aperture_fstop": 0.1, "aperture_blades": 3, "aperture_rotation": 0.4, "aperture_ratio": 1.4}
    setting(scene.camera.data.dof, use_dof=True, focus_distance=1, **values)
    scene.cycles.samples = 2048
    assert_like_cycles(0.3)


@pytest.mark.parametrize(
    "lamps",
    [
        [("POINT", 100, (1.2, -1, 1), {"shadow_soft_size": 1.2, "use_soft_falloff": True})],
        [("POINT", 100, (1.2, -1, 1), {"shadow_soft_size": 0.6, "use_soft_falloff": False})],
        [("SPOT", 600, (-2, -3, 4), {"spot_size": 0.7, "spot_blend": 0.7})],
        [("AREA", 100, (-2, -3, 4), {"shape": "RECTANGLE", "size": 2, "size_y": 0.3})],
        [("SUN", 2, (-2, -3, 4), {"angle": 0.3}), ("SUN", 1, (3, 0, 1), {"color": (1, 0.3, 0)})],
    ],
)
def test_lamps(scene, lamps):
    add("plane", matte(0.6), size=9)
    add("cube", matte(), (0, 0, 0.5), size=1)
    for kind, energy, location, values in lamps:
        lamp(kind, energy, location, **values).scale = (1.5, 1.5, 1.5)
    assert_like_cycles()


SURFACES = {
    "plastic": lambda tree: tree("BsdfPrincipled", (0.05, 0.1, 0.6), Roughness=0.3, Specular_IOR_Level=0.8),
    "solid glass": lambda tree: tree("BsdfPrincipled", (0.3, 0.6, 1), Roughness=0.2, Transmission_Weight=1),
    "glossy": lambda tree: tree("BsdfAnisotropic", (0.9, 0.6, 0.2), 0.6, distribution="GGX"),
    "glass": lambda tree: tree("BsdfGlass", (1, 0.5, 0.4), 0.2),
}


@pytest.mark.parametrize(
    ("surface", "settings"),
    [
        *((name, {}) for name in SURFACES),
        ("solid glass", {"caustics_refractive": False, "caustics_reflective": False}),
        ("glossy", {"caustics_reflective": False, "film_exposure": 1.6}),
        ("glass", {"diffuse_bounces": 0, "glossy_bounces": 0, "transmission_bounces": 1}),
        ("plastic", {"sample_clamp_indirect": 0.02, "sample_clamp_direct": 2}),
    ],
)
def test_surfaces_and_light_paths(scene, surface, settings):
    lit_floor(scene)
    add("uv_sphere", material(SURFACES[surface]), (0, 0, 1.01)).data.shade_smooth()
    # The lamp's glint within rough glass is found by few paths.
    setting(scene.cycles, samples=2048 if "glass" in surface else 256, **settings)
    assert_like_cycles(0.08)


@pytest.mark.parametrize("kind", ["BsdfPrincipled", "BsdfToon"])
def test_diffuse_light_keeps_a_normal_that_leans_far(scene, kind):
    lamp("SUN", 3, (5, -3, 3))
    add("uv_sphere", material(lambda tree: tree(kind, Normal=tree("NormalMap", Color=(1, 0.2, 0.9)))), radius=1.7)
    assert_like_cycles(0.3, 8)


@pytest.mark.parametrize(
    ("kind", "inputs"),
    [
        ("BsdfAnisotropic", {"Roughness": 0}),
        ("BsdfGlass", {"Roughness": 0}),
        ("BsdfGlass", {"Roughness": 0.4}),
        ("BsdfPrincipled", {"Transmission_Weight": 0.5}),
    ],
)
def test_a_normal_that_leans_far_loses_the_same_light(scene, kind, inputs):
    scene.world = white_world()
    look = material(lambda tree: tree(kind, Normal=tree("NormalMap", Color=(0.75, 0.35, 0.95)), **inputs))
    add("uv_sphere", look, radius=1.7).data.shade_smooth()
    assert_like_cycles(0.06, 8)


def test_metal_with_glass_elsewhere_loses_light_as_metal(scene):
    def inlaid(tree):
        glassy = tree("Math", tree("TexChecker", Scale=2, out="Factor"), 0.5, operation="LESS_THAN")
        metallic, normal = tree("Math", 1, glassy, operation="SUBTRACT"), tree("NormalMap", Color=(0.75, 0.35, 0.95))
        return tree("BsdfPrincipled", Roughness=0, Metallic=metallic, Transmission_Weight=glassy, Normal=normal)

    scene.world = white_world()
    add("uv_sphere", material(inlaid), radius=1.7, segments=12, ring_count=6).data.shade_smooth()
    assert_like_cycles(0.06, 8)


def test_sheen_keeps_a_normal_that_leans_far(scene):
    lamp("SUN", 3, (5, -3, 3))

    def cloth(tree):
        normal = tree("NormalMap", Color=(0.75, 0.35, 0.95))
        return tree("BsdfPrincipled", (0.1, 0.02, 0.02), Sheen_Weight=1, Normal=normal)

    add("uv_sphere", material(cloth), radius=1.7).data.shade_smooth()
    assert_like_cycles(0.7, 8)


def test_velvet_from_behind_its_normal(scene):
    scene.world = white_world()
    normal = {"Color": (1, 0.2, 0.9)}
    look = material(lambda tree: tree("BsdfSheen", Normal=tree("NormalMap", **normal), distribution="ASHIKHMIN"))
    add("uv_sphere", look, radius=1.7)
    assert_like_cycles(0.15, 8)


@pytest.mark.parametrize("node", ["Bump", "Displacement"])
def test_bumps_are_hollows_from_behind(scene, node):
    def hilly(tree):
        height = tree("TexNoise", Scale=2, Detail=0)
        return (
            tree("BsdfDiffuse", Normal=tree("Bump", Height=height, Distance=1))
            if node == "Bump"
            else tree("BsdfDiffuse")
        )

    lamp("SUN", 3, (5, -3, 3))
    look = material(hilly)
    if node == "Displacement":
        nodes, raised = look.node_tree.nodes, look.node_tree.nodes.new("ShaderNodeDisplacement")
        raised.inputs["Scale"].default_value = 1
        look.node_tree.links.new(nodes["Noise Texture"].outputs[0], raised.inputs["Height"])
        look.node_tree.links.new(raised.outputs[0], nodes["Material Output"].inputs["Displacement"])
    add("plane", look, size=5).data.flip_normals()
    assert_like_cycles(0.1, 8)


@pytest.mark.parametrize(
    ("color", "inputs"),
    [
        ((1, 0.5, 0.1), {"Thin_Wall": True, "Transmission_Weight": 1, "Roughness": 0}),
        (0.1, {"IOR": 0.7, "Roughness": 0.2}),
        ((2, 1.5, 0.1), {"Metallic": 0.5}),
        (0.1, {"Coat_Weight": 1, "Coat_Tint": (1, 0.5, 0.2), "Emission_Strength": 0.5}),
    ],
    ids=["thin wall", "index under 1", "brighter than white", "glow under a coat"],
)
def test_the_principled_surface_at_its_edges(scene, color, inputs):
    scene.world = white_world()
    add("uv_sphere", material(lambda tree: tree("BsdfPrincipled", color, **inputs)), radius=1.7)
    assert difference(by_engine("SMEAR"), by_engine("CYCLES"), 8) < 0.06


def test_smooth_glass_with_few_faces(scene):
    scene.world = shaded(bpy.data.worlds.new("world"), lambda tree: tree("TexChecker", Scale=1.5))
    add("cube", material(lambda tree: tree("BsdfGlass")), rotation=(0, 0, 0.7), size=2.6).data.shade_smooth()
    assert_like_cycles(0.06, 8)


def test_transparent_bounces(scene):
    lit_floor(scene)
    scene.cycles.transparent_max_bounces = 3
    film = material(lambda tree: tree("BsdfTransparent", 0.9))
    for i in range(5):
        add("plane", film, (0.4 * i - 1, 0.1 * i, 1), rotation=(1.2, 0, 0), size=2.5)
    assert_like_cycles()


def test_shadows_that_are_not_transparent(scene):
    lit_floor(scene)
    for x, shader in (
        (-1.2, lambda tree: tree("BsdfPrincipled", Alpha=0.3)),
        (1.2, lambda tree: tree("BsdfTransparent")),
    ):
        add("cube", setting(material(shader), use_transparent_shadow=False), (x, 0, 1.1))
    assert_like_cycles()


@pytest.mark.parametrize("kind", ["BsdfAnisotropic", "BsdfPrincipled"])
@pytest.mark.parametrize(("shape", "energy", "size"), [("AREA", 600, {"size": 5}), ("SUN", 6, {"angle": 0.7})])
def test_a_lamp_without_multiple_importance_shows_only_in_rough_surfaces(scene, kind, shape, energy, size):
    scene.world = shaded(bpy.data.worlds.new("world"), lambda tree: tree("Background", 0.1))
    light = lamp(shape, energy, **size)
    light.visible_camera, light.data.cycles.use_multiple_importance_sampling = True, False
    for x, roughness in ((-1.2, 0), (1.2, 0.5)):
        look = material(lambda tree, roughness=roughness: tree(kind, 0.1, Roughness=roughness))
        add("uv_sphere", look, (x, 0, 0)).data.shade_smooth()
    assert_like_cycles()


def test_a_polished_principled_surface_sends_singular_rays(scene):
    scene.world = shaded(
        bpy.data.worlds.new("world"), lambda tree: tree("Background", 1, tree("LightPath", out="Is Singular Ray"))
    )
    add("uv_sphere", material(lambda tree: tree("BsdfPrincipled", Metallic=0.5, Roughness=0)), radius=1.7)
    assert_like_cycles()


def test_shadow_caustics(scene):
    lamp("POINT", 900, (-5, 0, 5), shadow_soft_size=0.05).data.cycles.is_caustics_light = True
    add("plane", matte(0.6), size=9).cycles.is_caustics_receiver = True
    lens = add("uv_sphere", material(lambda tree: tree("BsdfGlass")), (-1.5, 0, 1.5))
    setting(lens, scale=(1.2, 1.2, 0.08), visible_camera=False).cycles.is_caustics_caster = True
    lens.data.shade_smooth()
    # Cycles misses part of the caustic's rim, so only its middle is compared.
    ours, theirs = (picture[10:13, 21:27, :3].mean() for picture in (by_export(), by_engine("CYCLES")))
    assert theirs > 0.2
    assert ours == pytest.approx(theirs, rel=0.1)


@pytest.mark.parametrize("is_lamp", [False, True])
def test_a_view_through_what_is_no_camera(scene, is_lamp):
    lit_floor(scene)
    add("cube", matte(), (0, 0, 1))
    eye = link(setting(bpy.data.lights.new("eye", "SPOT"), energy=0, spot_size=1.2) if is_lamp else None)
    scene.camera = aim(eye, (3, -6, 4))
    assert_like_cycles()


def test_glass_behind_a_window_of_one_face(scene):
    scene.world = shaded(bpy.data.worlds.new("world"), lambda tree: tree("TexChecker", Scale=1.5))
    glass = material(lambda tree: tree("BsdfGlass", 0.8))
    add("plane", glass, (0, -3, 1.5), rotation=(1.3, 0, 0), size=6)
    add("uv_sphere", glass, radius=1.5).data.shade_smooth()
    assert_like_cycles(0.06, 8)


def test_filter_glossy_dims_what_a_mirror_throws(scene):
    scene.world = white_world()
    add("plane", matte(0.8), size=9)
    add("plane", material(lambda tree: tree("BsdfAnisotropic", 1, Roughness=0)), (0, 0, 3.2), size=9)
    assert_like_cycles(0.04, 8)


def test_a_glowing_veil_covers_only_what_it_stops(scene):
    scene.render.film_transparent = True
    add("cube", material(lambda tree: tree("AddShader", tree("Emission"), tree("BsdfTransparent", 0.9))), size=3)
    ours, theirs = (picture[10:20, 18:30, 3] for picture in (by_export(), by_engine("CYCLES")))
    assert ours.mean() == pytest.approx(theirs.mean(), abs=0.01)
    assert ours.min() >= 0


@pytest.mark.parametrize("kind", ["POINT", "SPOT"])
def test_a_lamp_projects_an_image_by_its_uvs(scene, kind):
    add("plane", matte(0.6), size=9)
    light = setting(lamp(kind, 900, shadow_soft_size=0.1), scale=(-1.5, 1, 1))
    shaded(
        light.data, lambda tree: tree("Emission", tree("TexChecker", tree("TexCoord", out="UV"), (1, 0, 0), Scale=5))
    )
    assert_like_cycles()


@pytest.mark.parametrize("kind", ["POINT", "SPOT", "AREA"])
def test_a_lamp_takes_the_colour_of_constant_nodes(scene, kind):
    add("plane", matte(0.6), size=9)
    shaded(lamp(kind, 300).data, lambda tree: tree("Emission", tree("Blackbody", 2500)))
    assert_like_cycles()


def test_a_sun_has_no_falloff_and_keeps_its_axis_under_shear(scene):
    add("plane", matte(0.6), size=9)
    add("cube", matte(), (0, 0, 1))
    sun = setting(lamp("SUN", 2), parent=link(None, scale=(2, 0.7, 1)))
    shaded(sun.data, lambda tree: tree("Emission", 1, tree("LightFalloff", 0.7, out="Linear")))
    assert_like_cycles()


def test_a_point_with_no_size_that_is_not_normalized(scene):
    add("plane", matte(0.6), size=9)
    lamp("POINT", 100, shadow_soft_size=0, normalize=False)
    assert_like_cycles()


def test_window_coordinates_of_the_world_in_an_orthographic_view(scene):
    setting(scene.camera.data, type="ORTHO", shift_x=0.2)
    scene.world = shaded(bpy.data.worlds.new("world"), lambda tree: tree("Background", tree("TexCoord", out="Window")))
    assert_like_cycles(0.02)


@pytest.mark.parametrize("scale", [(-1, 1, 1), (1, 1, 1.05)])
def test_a_mirrored_or_sheared_camera_looks_upright_along_its_axis(scene, scale):
    lit_floor(scene)
    add("cube", matte(), (0, 0, 1))
    scene.camera.parent = link(None, scale=scale)
    ours = by_export(
        ["the mirroring or shear of the camera camera is left out; an upright view along its axis stands in"]
    )
    assert difference(ours[:, ::-1] if scale[0] < 0 else ours, by_engine("CYCLES"), 8) < 0.1


def test_a_layer_without_hair(scene):
    lit_floor(scene)
    add("cube", matte(), (0, 0, 1)).modifiers.new("fur", "PARTICLE_SYSTEM").particle_system.settings.type = "HAIR"
    bpy.context.view_layer.use_strand = False
    assert_like_cycles()


def test_it_names_the_small_switches_that_it_lacks(scene):
    look = setting(matte(), name="clay")
    look.cycles.use_bump_map_correction = False
    add("cube", look).shadow_terminator_shading_offset = 0.2
    lamp("POINT", -100).data.cycles.max_bounces = 0
    scene.render.use_simplify = scene.cycles.use_distance_cull = True
    said = "\n".join(smear_blender.export_scene("shot.json"))
    for words in (
        "uncorrected bumps of the material clay",
        "shading offset of Cube",
        "limit on bounces",
        "culling",
        "negative",
    ):
        assert words in said


def test_what_cycles_cannot_draw_either(scene):
    lit_floor(scene)
    absent = setting(bpy.data.images.new("absent", 1, 1), source="FILE", filepath="/absent.png")
    toon = material(lambda tree: tree("Emission", (0, 1, 0), tree("ShaderToRGB", tree("BsdfDiffuse"))))
    add("cube", setting(toon, name="toon"), (-1.2, 0, 1))
    add("cube", material(lambda tree: tree("TexImage", image=absent, extension="CLIP")), (1.2, 0, 1))
    add("cube", setting(material(lambda tree: tree("ShaderToRGB", tree("BsdfDiffuse"))), name="bare"), (0, 2, 1))
    lookup = material(lambda tree: tree("TexChecker", tree("ShaderToRGB", tree("BsdfDiffuse"))))
    add("cube", setting(lookup, name="lookup"), (0, 4, 1))
    losses = [
        "the Shader to RGB node of the material toon is left out, as in Cycles",
        "the image /absent.png is missing; magenta stands in, as in Cycles",
        "the Shader to RGB node of the material bare is left out, as in Cycles",
        "the Shader to RGB node of the material lookup is left out, as in Cycles",
    ]
    assert difference(by_export(losses), by_engine("CYCLES")) < 0.1


def test_a_sky_image_stands_the_right_way(scene):
    image = bpy.data.images.new("sky", 16, 8, float_buffer=True)
    image.pixels.foreach_set(
        np.random.default_rng(1).random(16 * 8 * 4, "f4") ** 3 + np.tile(np.float32([0, 0, 0, 1]), 128)
    )
    image.pixels[3::4] = [1] * 128

    def sky(tree):
        turned = tree("Mapping", tree("TexCoord"), Rotation=(0, 0, 0.7))
        return tree("Background", tree("TexEnvironment", turned, image=image), 2)

    scene.world = shaded(bpy.data.worlds.new("world"), sky)
    scene.camera.data.lens = 20
    add("monkey", matte(0.8))
    assert_like_cycles()


def test_it_says_what_it_cannot_carry_and_leaves_the_scene_alone(scene):
    lit_floor(scene)
    scene.render.use_multiview = True
    blockers = bpy.data.collections.new("blockers")
    blockers.objects.link(add("cube", matte(0.5)))
    lamp("AREA", 1).light_linking.blocker_collection = blockers
    scene.frame_set(7)
    assert sorted(smear_blender.export_scene("shot.json")) == [
        "stereoscopy is left out; the centre view stands in",
        "the shadow linking of lamp.001 is left out; every object's shadow stands in",
    ]
    assert (scene.frame_current, scene.render.engine, len(bpy.data.scenes)) == (7, "CYCLES", 1)
