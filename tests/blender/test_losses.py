"""The warnings about what an export leaves out."""

import bpy
import smear_blender

from studio import (
    add,
    by_engine,
    by_export,
    difference,
    lamp,
    lit_floor,
    material,
    matte,
    setting,
)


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
