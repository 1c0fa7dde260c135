"""The camera, the frames and the film."""

import math
from typing import Any

from .tracks import Json

TONE_MAPS = {"Standard": "none", "AgX": "agx", "Khronos PBR Neutral": "neutral"}
# With denoising, few shots need more.
MOST_SAMPLES = 64


def image_size(scene: Any) -> tuple[int, int]:
    render = scene.render
    return (
        max(render.resolution_x * render.resolution_percentage // 100, 1),
        max(render.resolution_y * render.resolution_percentage // 100, 1),
    )


def lens_now(scene: Any, camera: Any) -> Json:
    """For an evaluated camera, whose node in the glTF file carries it."""
    data, (width, height) = camera.data, image_size(scene)
    fits_height = data.sensor_fit == "VERTICAL" or (data.sensor_fit == "AUTO" and height > width)
    share = 1 if fits_height else height / width
    lens: Json = {"parent": f"blender/{camera.name}", "look_from": [0, 0, 0], "look_at": [0, 0, -1]}
    if data.type == "ORTHO":
        lens["ortho_height"] = data.ortho_scale * share
    else:
        sensor = data.sensor_height if data.sensor_fit == "VERTICAL" else data.sensor_width
        lens["vfov"] = math.degrees(2 * math.atan(sensor * share / (2 * data.lens)))
    distance, target = data.dof.focus_distance, data.dof.focus_object
    if target:
        place = target.matrix_world.translation
        if data.dof.focus_subtarget and target.pose:
            place = target.matrix_world @ target.pose.bones[data.dof.focus_subtarget].head
        distance = abs((place - camera.matrix_world.translation).dot(camera.matrix_world.col[2].xyz.normalized()))
    focal_length = 1 if data.type == "ORTHO" else data.lens / 1000
    lens["aperture_radius"] = focal_length / (2 * data.dof.aperture_fstop) if data.dof.use_dof else 0
    lens["focus_distance"] = max(distance, 1e-5)
    return lens


def animation_of(scene: Any) -> Json:
    render = scene.render
    fps = render.fps / render.fps_base
    return {
        "start": scene.frame_start / fps,
        "end": (scene.frame_end + 1) / fps,
        "first_frame": scene.frame_start,
        "fps": fps,
        "shutter_angle": min(render.motion_blur_shutter, 1) * 360 if render.use_motion_blur else 0,
        "shutter_position": render.motion_blur_position.lower(),
    }


def film_of(scene: Any) -> Json:
    width, height = image_size(scene)
    return {
        "image": {"width": width, "height": height},
        "max_samples": min(scene.cycles.samples, MOST_SAMPLES),
        "max_depth": scene.cycles.max_bounces + 1,
        "denoise": scene.cycles.use_denoising,
        "transparent_background": scene.render.film_transparent,
        "exposure": scene.view_settings.exposure,
        "tonemap": TONE_MAPS.get(scene.view_settings.view_transform, "agx"),
    }
