"""The attributes of meshes, objects and particles that shader nodes read. Each is worked out only if one does."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from .common import Array, indices_of, numbers_of

# What materials read, as pairs of a domain and a name.
Needs = frozenset[tuple[str, str]]

# For each type of attribute, the property that holds it and its width.
FORMS = {
    "FLOAT": ("value", 1),
    "INT": ("value", 1),
    "INT8": ("value", 1),
    "BOOLEAN": ("value", 1),
    "FLOAT2": ("vector", 2),
    "FLOAT_VECTOR": ("vector", 3),
    "FLOAT_COLOR": ("color", 4),
    "BYTE_COLOR": ("color", 4),
    "QUATERNION": ("value", 4),
}


def unit_hash(*key: Any) -> Array:
    """Jenkins' lookup3 of one or two words, in [0, 1], as Cycles has it."""
    start = np.full(np.shape(key[0]) or 1, 0xDEADBEEF + 4 * len(key) + 13, "u4")
    state = [start + np.asarray(word).astype("u4") for word in (*key, 0, 0)[:3]]
    for i, turn in enumerate((14, 11, 25, 16, 4, 14, 24)):
        before = state[(i + 1) % 3]
        state[(i + 2) % 3] = (state[(i + 2) % 3] ^ before) - (before << turn | before >> 32 - turn)
    return np.asarray(state[2] / 0xFFFFFFFF, "f4")


def generated(mesh: Any) -> Array:
    """The undeformed points, as shares of the texture space."""
    space = mesh.texture_mesh or mesh
    size = np.array(space.texspace_size, "f4")
    points = numbers_of(mesh.vertices, "undeformed_co", 3) - np.array(space.texspace_location, "f4")
    return np.asarray(points / np.where(size == 0, np.inf, 2 * size) + 0.5, "f4")


def edges_of(mesh: Any) -> Array:
    return indices_of(mesh.edges, "vertices", 2)


def pointiness(mesh: Any) -> Array:
    """The angle between a point's normal and the mean of its edges, over pi, and averaged with its neighbours'. Points
    that coincide count as one."""
    points, welded = np.unique(numbers_of(mesh.vertices, "co", 3) + 0, axis=0, return_inverse=True)
    welded = welded.ravel()

    def sums(owners: Array, values: Array) -> Array:
        return np.stack([np.bincount(owners, column, len(points)) for column in values.T], 1)

    def unit(vectors: Array) -> Array:
        return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-30))

    pairs = np.unique(np.sort(welded[edges_of(mesh)], axis=1), axis=0)
    own, other = np.concatenate([pairs, pairs[:, ::-1]]).T
    counts, normals = (
        np.bincount(own, minlength=len(points)),
        unit(sums(welded, numbers_of(mesh.vertex_normals, "vector", 3))),
    )
    cosines = (normals * sums(own, unit(points[other] - points[own]))).sum(1) / np.maximum(counts, 1)
    raw = np.where(counts > 0, np.arccos(np.clip(cosines, -1, 1)) / np.pi, 0)
    return np.asarray(((raw + np.bincount(own, raw[other], len(points))) / (counts + 1))[welded], "f4")


def random_per_island(mesh: Any) -> Array:
    """A hash of the root that union by rank gives each island, when it takes the edges in order."""
    parents, ranks = list(range(len(mesh.vertices))), [0] * len(mesh.vertices)

    def root(point: int) -> int:
        while parents[point] != point:
            parents[point] = parents[parents[point]]
            point = parents[point]
        return point

    for first, second in edges_of(mesh).tolist():
        high, low = sorted((root(first), root(second)), key=lambda point: -ranks[point])
        if high != low:
            parents[low] = high
            ranks[high] += ranks[high] == ranks[low]
    return unit_hash([root(point) for point in range(len(parents))])


def render_uvs(mesh: Any) -> str:
    return next((layer.name for layer in mesh.uv_layers if layer.active_render), "")


def stored_attribute(data: Any, own: str, name: str) -> dict[str, Array]:
    """The attribute `own` of a mesh, curves or points as the array of smear's attribute `name`, if there is one."""
    found = data.attributes.get(own)
    if not found or found.data_type not in FORMS or found.domain == "EDGE":
        return {}
    holder, width = FORMS[found.data_type]
    kind = {"INT": "i4", "INT8": "i4", "BOOLEAN": "?"}.get(found.data_type, "f4")
    return {f"{found.domain.lower()}/{name}": numbers_of(found.data, holder, width, kind).astype("f4")}


def material_indices(data: Any, slots: int) -> dict[str, Array]:
    if slots > 1 and (indices := data.attributes.get("material_index")) and indices.data_type == "INT":
        return {"material_indices": np.clip(numbers_of(indices.data, "value", kind="i4"), 0, slots - 1)}
    return {}


def mesh_attributes(mesh: Any, needs: Needs) -> dict[str, Array]:
    """By the names of smear's arrays."""
    arrays = {}
    computed = {"generated": generated, "pointiness": pointiness, "random_per_island": random_per_island}
    usual = {"uv": render_uvs(mesh), "color": mesh.attributes.default_color_name}
    for name in sorted(name for domain, name in needs if domain == "mesh"):
        if name in computed:
            arrays["point/" + name] = computed[name](mesh)
        elif name == "uv" and not usual[name]:
            # smear would give each triangle UVs of its own.
            arrays["point/uv"] = np.zeros((len(mesh.vertices), 2), "f4")
        else:
            arrays |= stored_attribute(mesh, usual.get(name, name.removeprefix("named ")), name)
    return arrays


def looked_up(owners: Iterable[Any], name: str) -> tuple[float, ...]:
    """The first custom or built-in property of that name, as four numbers. If there is none, they are zero."""
    for owner in filter(None, owners):
        try:
            value = owner[name] if name in owner else owner.path_resolve(name)
            numbers = [float(value)] * 3 if isinstance(value, int | float) else [float(part) for part in value]
        except (TypeError, ValueError):
            continue
        return (*numbers, *(0.0, 0.0, 0.0, 1.0)[len(numbers) :])[:4]
    return (0.0,) * 4


def random_of(item: Any) -> float:
    if item.is_instance:
        return float(item.random_id % 2**32 / 0xFFFFFFFF)
    number = 0
    for byte in item.object.name.encode():
        number = (number * 37 + (byte if byte < 128 else byte - 256)) % 2**32
    return float(unit_hash(number, 0)[0])


def of_particle(item: Any, name: str, frame: float) -> Any:
    if name in ("generated", "uv"):
        return (*(0.5 * part - 0.5 for part in item.orco),) if name == "generated" else (*item.uv, 0.0)
    system, number = item.particle_system, item.persistent_id[0]
    if not system or number >= len(system.particles):
        # Cycles gives all other objects the random number of the first particle.
        return (float(unit_hash(0, 0)[0]) if name == "random" else 0.0,) * 3
    particle = system.particles[number]
    if name in ("location", "velocity", "angular_velocity"):
        return getattr(particle, name)[:]
    known = {"index": number, "age": frame - particle.birth_time, "lifetime": particle.lifetime, "size": particle.size}
    return (float(unit_hash(number, 0)[0] if name == "random" else known[name]),) * 3


def object_attributes(item: Any, needs: Needs, frame: float) -> dict[str, Any]:
    """Those of one object or instance, by smear's names."""
    thing, values = item.object, {}
    for domain, name in sorted(needs):
        if domain == "info":
            values[name] = (
                random_of(item) if name == "random" else thing.color[:] if name == "color" else thing.pass_index
            )
        elif domain == "particle":
            values[f"{domain} {name}"] = of_particle(item, name, frame)
        elif domain in ("object", "instancer"):
            above = (
                [item.particle_system and item.particle_system.settings, item.parent] if domain == "instancer" else []
            )
            values[f"{domain} {name}"] = looked_up([*above, thing, thing.data], name)
    return values
