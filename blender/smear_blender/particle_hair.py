"""Reads the hair of particle systems, which Blender gives one point at a time."""

from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from .attributes import Needs, render_uvs, unit_hash
from .common import Array, clamped
from .curves import hair_keys
from .meshes import Shape
from .store import Store


class Hairs(NamedTuple):
    """One system's. Children are numbered after their parents, and are drawn in their place."""

    modifier: Any
    numbers: range
    keys: int

    @property
    def settings(self) -> Any:
        return self.modifier.particle_system.settings


def hair_systems(thing: Any, graph: Any) -> list[Hairs]:
    found, is_render = [], graph.mode == "RENDER"
    for modifier in thing.modifiers if thing.type == "MESH" else ():
        if modifier.type != "PARTICLE_SYSTEM" or not (modifier.show_render if is_render else modifier.show_viewport):
            continue
        system, settings = modifier.particle_system, modifier.particle_system.settings
        if settings.type != "HAIR" or settings.render_type != "PATH":
            continue
        parents, children = len(system.particles), len(system.child_particles)
        if not is_render:
            children = children * settings.display_percentage // 100
        keys = 2 ** (settings.render_step if is_render else settings.display_step) + 1
        numbers = range(parents, parents + children) if children and settings.child_type != "NONE" else range(parents)
        if numbers:
            found.append(
                Hairs(modifier, numbers, keys + (settings.kink_extra_steps if settings.kink == "SPIRAL" else 0))
            )
    return found


def points_of(hairs: Hairs, thing: Any) -> Array:
    """By hair and key, in the object's space."""
    point_of, steps = hairs.modifier.particle_system.co_hair, range(hairs.keys)
    numbers = chain.from_iterable(
        point_of(thing, particle_no=hair, step=step)[:] for hair in hairs.numbers for step in steps
    )
    points = np.nan_to_num(np.fromiter(numbers, "f4", len(hairs.numbers) * hairs.keys * 3).reshape(-1, hairs.keys, 3))
    # A hair that ends early has zeros for its other keys.
    last = np.maximum.accumulate(np.where(points.any(2), np.arange(hairs.keys), 0), 1)
    matrix = np.array(thing.matrix_world.inverted_safe(), "f4")
    return np.asarray(np.take_along_axis(points, last[..., None], 1) @ matrix[:3, :3].T + matrix[:3, 3])


def radii_of(settings: Any, points: Array) -> Array:
    lengths = np.cumsum(np.linalg.norm(np.diff(points, axis=1, prepend=points[:, :1]), axis=2), 1)
    rest = 1 - lengths / np.maximum(lengths[:, -1:], 1e-30)
    shape = clamped(settings.shape, -0.999, 0.999)
    taper = np.maximum(rest, 0) ** (1 + shape if shape < 0 else 1 / (1 - shape))
    radii = (taper * (settings.root_radius - settings.tip_radius) + settings.tip_radius) * settings.radius_scale / 2
    if settings.use_close_tip:
        radii[:, -1] = 0
    # Those that a length or a density has taken away would be dots.
    return np.where(lengths[:, -1:] > 0, radii, 0).astype("f4")


def read_hair_pose(thing: Any, graph: Any) -> Shape | None:
    systems = hair_systems(thing, graph)
    if not systems:
        return None
    points = [points_of(hairs, thing) for hairs in systems]
    radii = [radii_of(hairs.settings, own).ravel() for hairs, own in zip(systems, points)]
    topology = str([own.shape for own in points])
    return Shape(np.concatenate([own.reshape(-1, 3) for own in points]), {"radii": np.concatenate(radii)}, topology)


def on_emitter(systems: list[Hairs], function: str, layer: dict[str, int]) -> Array:
    """A UV or a colour at the root of each hair."""
    values = []
    for modifier, numbers, _ in systems:
        read, particles = getattr(modifier.particle_system, function), modifier.particle_system.particles
        last = len(particles) - 1
        values += [
            read(modifier, particle=particles[min(hair, last)], particle_no=hair, **layer)[:] for hair in numbers
        ]
    return np.array(values, "f4")


def hair_attributes(thing: Any, systems: list[Hairs], roots: Array, needs: Needs) -> dict[str, Array]:
    mesh, arrays = thing.data, {}
    usual = {"uv": render_uvs(mesh), "color": mesh.attributes.default_color_name}
    for name in sorted(name for domain, name in needs if domain == "mesh"):
        own = usual.get(name, name.removeprefix("named "))
        if name == "hair_random":
            arrays["curve/" + name] = unit_hash(np.arange(len(roots)), 0)
        elif name == "generated":
            size = np.array(mesh.texspace_size, "f4")
            arrays["curve/" + name] = (roots - np.array(mesh.texspace_location, "f4")) / np.where(
                size == 0, np.inf, 2 * size
            ) + 0.5
        elif own in mesh.uv_layers:
            arrays["curve/" + name] = on_emitter(systems, "uv_on_emitter", {"uv_no": mesh.uv_layers.find(own)})
        elif own in mesh.vertex_colors:
            codes = on_emitter(systems, "mcol_on_emitter", {"vcol_no": mesh.vertex_colors.find(own)})
            arrays["curve/" + name] = np.where(codes < 0.04045, codes / 12.92, ((codes + 0.055) / 1.055) ** 2.4)
    return arrays


def read_hair(thing: Any, graph: Any, slots: int, needs: Needs, store: Store) -> Shape:
    shape, systems = read_hair_pose(thing, graph), hair_systems(thing, graph)
    assert shape
    counts = [len(hairs.numbers) for hairs in systems]
    sizes = np.repeat([hairs.keys for hairs in systems], counts).astype("i4")
    surface = hair_attributes(thing, systems, shape.points[np.cumsum(sizes) - sizes], needs)
    if slots > 1:
        own = [min(max(hairs.settings.material, 1), slots) - 1 for hairs in systems]
        surface["material_indices"] = np.repeat(own, counts).astype("i4")
    return replace(shape, node=hair_keys(graph.scene)).completed({"curve_sizes": sizes}, surface, None, store)
