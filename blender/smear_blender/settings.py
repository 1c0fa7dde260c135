"""Cycles' settings as a scene's `animation` and `render`."""

from typing import Any

import bpy

from .camera import image_size
from .common import Json, Losses, clamped
from .exposures import Shutter
from .graph import within

# The width of each of Cycles' filters that spreads as far as smear's Blackman-Harris does.
FILTER_WIDTHS = {"BLACKMAN_HARRIS": 1.5, "GAUSSIAN": 1.67}
# Cycles measures noise against the root of a pixel's value, and smear against the value. These meet in a mid-tone.
NOISE_PER_THRESHOLD = 2


def require_cycles(scene: Any) -> None:
    if not hasattr(scene, "cycles"):
        raise ValueError("smear takes its settings from Cycles; enable the Cycles add-on in the preferences")


def shutter_of(scene: Any, layer: Any) -> Shutter:
    render = scene.render
    if not (render.use_motion_blur and layer.use_motion_blur):
        return Shutter()
    length = clamped(render.motion_blur_shutter)
    opens = -length * {"START": 0, "CENTER": 0.5, "END": 1}[render.motion_blur_position]
    # smear's rolling shutter starts at the frame's time.
    return Shutter(0, length, opens) if scene.cycles.rolling_shutter_type == "TOP" else Shutter(opens, opens + length)


def animation_of(scene: Any, layer: Any, frames: range) -> Json:
    fps, shutter = scene.render.fps / round(scene.render.fps_base, 6), shutter_of(scene, layer)
    length = shutter.close - shutter.open
    animation = {"start": frames[0] / fps, "end": (frames[-1] + 1) / fps, "first_frame": frames[0], "fps": fps}
    if scene.cycles.rolling_shutter_type != "TOP":
        return animation | {
            "shutter_angle": length * 360,
            "shutter_position": scene.render.motion_blur_position.lower(),
        }
    share = scene.cycles.rolling_shutter_duration
    return animation | {"shutter_angle": length * share * 360, "rolling_shutter": length * (1 - share) / fps}


def fast_gi_of(scene: Any) -> Json:
    cycles, ambient = scene.cycles, scene.world and scene.world.light_settings
    if not (cycles.use_fast_gi and cycles.fast_gi_method == "REPLACE" and ambient and ambient.ao_factor > 0):
        return {"depth": 0}
    return {
        "depth": min(cycles.ao_bounces_render, 255),
        "distance": within(ambient.distance),
        "factor": ambient.ao_factor,
    }


def has_shadow_caustics(scene: Any) -> bool:
    """Cycles needs a lamp, a caster and a receiver that ask for them."""
    sources = [*bpy.data.lights, *filter(None, [scene.world])]
    if not any(source.users and source.cycles.is_caustics_light for source in sources):
        return False
    shapes = [thing.cycles for thing in scene.objects if not thing.hide_render]
    return any(own.is_caustics_caster for own in shapes) and any(own.is_caustics_receiver for own in shapes)


def light_paths_of(scene: Any) -> Json:
    """Cycles does not count a path's first scattering as a bounce."""
    cycles, is_sharp = scene.cycles, has_shadow_caustics(scene)
    limits = {kind: getattr(cycles, kind + "_bounces") + 1 for kind in ("diffuse", "glossy", "transmission", "volume")}
    limits = {kind: depth for kind, depth in limits.items() if depth <= cycles.max_bounces}
    limits["transparent"] = max(cycles.transparent_max_bounces, 1)
    return {
        "max_depth": cycles.max_bounces + 1,
        "max_depths": {kind: depth for kind, depth in limits.items() if depth <= 255},
        "clamp_direct": cycles.sample_clamp_direct,
        "clamp_indirect": cycles.sample_clamp_indirect,
        "clamp_by": "mean",
        "filter_glossy": cycles.blur_glossy,
        "filter_glass": not is_sharp,
        "fast_gi": fast_gi_of(scene),
        "caustics": {
            "reflective": cycles.caustics_reflective,
            "refractive": cycles.caustics_refractive,
            "clamped": not is_sharp,
        },
        "gain": cycles.film_exposure,
        "transparent_background": scene.render.film_transparent,
    }


def pass_settings_of(world: Any) -> Json:
    if not world:
        return {}
    mist = world.mist_settings
    falloff = {"QUADRATIC": 2, "LINEAR": 1, "INVERSE_QUADRATIC": 0.5}[mist.falloff]
    return {
        "mist": {"start": within(mist.start), "depth": within(mist.depth), "falloff": falloff},
        "occlusion_distance": within(world.light_settings.distance),
    }


def sampling_of(samples: int, is_adaptive: bool, threshold: float, least: int) -> Json:
    sampling = {"max_samples": min(samples or 1 << 24, 1 << 24)}
    adaptive = {"noise_threshold": NOISE_PER_THRESHOLD * (threshold or 0.01), "min_samples": least or 16}
    return sampling | adaptive if is_adaptive else sampling


def denoises(scene: Any, layer: Any) -> bool:
    return bool(scene.cycles.use_denoising and layer.cycles.use_denoising)


def render_of(scene: Any, layer: Any) -> Json:
    cycles, (width, height), samples = scene.cycles, image_size(scene), scene.cycles.samples
    if layer.samples and cycles.use_layer_samples != "IGNORE":
        samples = min(layer.samples, samples) if cycles.use_layer_samples == "BOUNDED" else layer.samples
    is_box = cycles.pixel_filter_type == "BOX"
    return {
        "image": {"width": width, "height": height},
        **sampling_of(samples, cycles.use_adaptive_sampling, cycles.adaptive_threshold, cycles.adaptive_min_samples),
        "filter": "box" if is_box else "blackman-harris",
        "filter_scale": 1 if is_box else cycles.filter_width / FILTER_WIDTHS[cycles.pixel_filter_type],
        "seed": cycles.seed,
        # Frames steady each other only if their noise differs.
        "lock_noise": not cycles.use_animated_seed and not denoises(scene, layer),
        "denoise": denoises(scene, layer),
        **pass_settings_of(scene.world),
        **light_paths_of(scene),
    }


def viewport_render_of(scene: Any, size: tuple[int, int]) -> Json:
    cycles = scene.cycles
    adaptive = (
        cycles.use_preview_adaptive_sampling,
        cycles.preview_adaptive_threshold,
        cycles.preview_adaptive_min_samples,
    )
    return {
        "image": {"width": size[0], "height": size[1]},
        **sampling_of(cycles.preview_samples, *adaptive),
        "denoise": "frame" if cycles.use_preview_denoising else False,
        **light_paths_of(scene),
    }


def lose_settings(scene: Any, layer: Any, losses: Losses) -> None:
    """Those that smear lacks however it is run."""
    render, cycles = scene.render, scene.cycles
    blurs = shutter_of(scene, layer) != Shutter()
    if blurs and render.motion_blur_shutter > 1:
        losses.add("the shutter beyond one frame", "a whole frame")
    if blurs and len({round(point.location.y, 3) for point in render.motion_blur_shutter_curve.curves[0].points}) > 1:
        losses.add("the shutter's curve", "an even exposure")
    if cycles.use_fast_gi and cycles.fast_gi_method == "ADD":
        losses.add("the ambient light that Fast GI adds")
    if render.film_transparent and cycles.film_transparent_glass:
        losses.add("the film's transparent glass")
    if render.use_multiview:
        losses.add("stereoscopy", "the centre view")
    if render.use_simplify and (cycles.use_camera_cull or cycles.use_distance_cull):
        losses.add("Simplify's culling", "every object")
    if not (layer.use_sky and layer.use_solid):
        losses.add("the view layer's filter")
