"""The camera's lens."""

import math
from typing import Any

from .common import Fixed, Json, Losses, clamped
from .moments import rigid

# The turn of smear's camera in its node's space is Blender's: it looks along -Z, with +Y up.
IN_NODE: Json = {"look_from": [0, 0, 0], "look_at": [0, 0, -1]}


def image_size(scene: Any) -> tuple[int, int]:
    render = scene.render
    return (
        max(render.resolution_x * render.resolution_percentage // 100, 1),
        max(render.resolution_y * render.resolution_percentage // 100, 1),
    )


def camera_pose(camera: Any, losses: Losses) -> Any:
    own, pose = camera.matrix_world.normalized(), rigid(camera.matrix_world)
    if any((own.col[axis] - pose.col[axis]).length > 0.01 for axis in (0, 1)):
        losses.add(f"the mirroring or shear of the camera {camera.name}", "an upright view along its axis")
    return pose


def focus_distance(camera: Any) -> float:
    dof, matrix = camera.data.dof, camera.matrix_world
    if not dof.focus_object:
        return float(dof.focus_distance)
    target = dof.focus_object.matrix_world
    if bone := dof.focus_object.pose and dof.focus_object.pose.bones.get(dof.focus_subtarget):
        target = target @ bone.matrix
    return float(abs((target.translation - matrix.translation).dot(matrix.col[2].xyz.normalized())))


def aperture_of(camera: Any) -> Json:
    data, dof = camera.data, camera.data.dof
    focal_length = 1 if data.type == "ORTHO" else data.lens / 1000
    lens: Json = {
        "aperture_radius": focal_length / (2 * max(dof.aperture_fstop, 1e-5)) if dof.use_dof else 0.0,
        "focus_distance": max(focus_distance(camera), 1e-5) if dof.use_dof else 10.0,
    }
    if dof.use_dof and dof.aperture_ratio != 1:
        lens["aperture_ratio"] = Fixed(clamped(dof.aperture_ratio, 1e-3, 1e3))
    if dof.use_dof and dof.aperture_blades >= 3:
        lens |= {
            "aperture_blades": dof.aperture_blades,
            "aperture_rotation": Fixed(math.degrees(dof.aperture_rotation) + 180 / dof.aperture_blades),
        }
    return lens


def panorama_of(data: Any, aspect: float, pixel_aspect: float, sensor_height: float, losses: Losses) -> Json:
    """`aspect` is the picture's width over its height. Blender shifts a panorama by shares of the picture's sides."""
    kind, centre, fov = data.panorama_type, (0.0, 0.0), Fixed(math.degrees(data.fisheye_fov))
    panorama: Json
    if kind == "FISHEYE_EQUIDISTANT":
        panorama, stretch = {"type": "equidistant", "vfov": fov, "fov": fov}, 1.0
    elif kind in ("FISHEYE_EQUISOLID", "FISHEYE_LENS_POLYNOMIAL"):
        vfov = Fixed(math.degrees(sensor_height / data.fisheye_lens))
        panorama, stretch = {"type": "equisolid", "vfov": vfov, "fov": fov}, aspect
    else:
        across = max(data.longitude_max - data.longitude_min, 1e-3)
        up = max(data.latitude_max - data.latitude_min, 1e-3)
        panorama, stretch = {"type": "equirectangular", "vfov": Fixed(math.degrees(up))}, across / up
        centre = ((data.longitude_max + data.longitude_min) / 2 / up, (data.latitude_max + data.latitude_min) / 2 / up)
    if panorama["type"].upper() not in kind:
        losses.add(f"the camera's {kind.lower().replace('_', ' ')} panorama", f"an {panorama['type']} one")
    return {
        "panorama": panorama,
        "pixel_aspect": Fixed(clamped(pixel_aspect * stretch / aspect, 1e-3, 1e3)),
        "shift": (centre[0] + data.shift_x * stretch, centre[1] + data.shift_y),
    }


def stand_in_lens(thing: Any) -> float:
    """The focal length in mm with which Blender looks through what is no camera, on a sensor of 36 mm."""
    return 16 / math.tan(min(getattr(thing.data, "spot_size", math.pi / 4), 3.1) / 2) if thing.type == "LIGHT" else 35


def lens_of(scene: Any, camera: Any, losses: Losses) -> Json:
    """For an evaluated camera object."""
    data, (width, height) = camera.data, image_size(scene)
    pixel_aspect = scene.render.pixel_aspect_x / scene.render.pixel_aspect_y
    aspect = width * pixel_aspect / height
    if camera.type != "CAMERA":
        vfov = 2 * math.atan(18 / stand_in_lens(camera) / max(aspect, 1))
        return {"vfov": math.degrees(vfov), "pixel_aspect": Fixed(pixel_aspect)}
    # The sensor, the orthographic scale and the shift are measured along one side, which is this many heights long.
    side = 1 if data.sensor_fit == "VERTICAL" or (data.sensor_fit == "AUTO" and aspect < 1) else aspect
    sensor_height = (data.sensor_height if data.sensor_fit == "VERTICAL" else data.sensor_width) / side
    lens: Json = {
        "clip_start": float(data.clip_start),
        "clip_end": clamped(data.clip_end, data.clip_start, 1e15),
        "shift": (data.shift_x * side, data.shift_y * side),
        "pixel_aspect": Fixed(pixel_aspect),
    }
    if data.type == "ORTHO":
        lens["ortho_height"] = max(data.ortho_scale / side, 1e-9)
    elif data.type == "PANO":
        lens |= panorama_of(data, aspect, pixel_aspect, sensor_height, losses)
    else:
        lens["vfov"] = math.degrees(2 * math.atan(sensor_height / (2 * data.lens)))
    if data.type == "CUSTOM":
        losses.add("the camera's script", "a perspective lens")
    return lens | aperture_of(camera)
