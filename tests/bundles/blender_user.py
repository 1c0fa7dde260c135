"""Does in Blender what a user would: installs the zip that is named, and renders a .blend to picture.png."""

import sys
from pathlib import Path

import bpy

bpy.ops.extensions.package_install_files(filepath=sys.argv[1], repo="user_default", enable_on_install=True)
blend = str(Path("cube.blend").absolute())
bpy.ops.wm.save_as_mainfile(filepath=blend)
bpy.ops.wm.open_mainfile(filepath=blend)

scene = bpy.context.scene
scene.render.engine = "SMEAR"
scene.render.resolution_percentage = 5
scene.render.filepath = "//picture.png"
scene.cycles.samples = 4
scene.cycles.use_denoising = True
bpy.ops.render.render(write_still=True)
