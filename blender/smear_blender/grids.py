"""Volume objects and the smoke of fluid domains, as files of grids."""

import shutil
from functools import partial
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

from .common import Array, Fixed, Json
from .graph import Graph
from .media import medium_of
from .store import Store, Stored, digest_of
from .trees import output_of

DEFAULT_SMOKE: Json = {"sigma_s": (0.5, 0.5, 0.5), "sigma_a": (0.5, 0.5, 0.5)}
# The add-on's name for an attribute starts with this, and a grid's does not.
NAMED = "named "


def gas_domain_of(thing: Any) -> Any:
    for modifier in thing.modifiers if thing.type == "MESH" else ():
        is_domain = modifier.type == "FLUID" and modifier.fluid_type == "DOMAIN" and modifier.show_render
        if is_domain and modifier.domain_settings.domain_type == "GAS":
            return modifier.domain_settings
    return None


def domain_arrays(thing: Any, domain: Any, names: set[str]) -> dict[str, Array]:
    """Its grids fill its mesh. Those that noise has refined have more voxels."""
    arrays = {}
    for name in sorted(names & {"density", "flame", "color", "velocity", "heat", "temperature"}):
        values, width = getattr(domain, name + "_grid"), {"color": 4, "velocity": 3}.get(name, 1)
        numbers = np.empty(len(values), "f4")
        values.foreach_get(numbers)
        for factor in {1, domain.noise_scale}:
            sides = [side * factor for side in reversed(domain.domain_resolution)]
            if 0 < len(numbers) == np.prod(sides) * width:
                grid = np.nan_to_num(numbers, posinf=0, neginf=0).reshape(*sides, width).transpose(2, 1, 0, 3)
                arrays[name] = np.ascontiguousarray(grid[..., :3] if width > 1 else grid[..., 0])
    centre, half = np.array(thing.data.texspace_location), np.abs(thing.data.texspace_size)
    return arrays | {"bounds": np.array([centre - half, centre + half])} if arrays else {}


def volume_file(thing: Any, store: Store) -> Stored | None:
    """A volume that is as it was read is copied, and any other is saved."""
    volume = thing.data
    if not volume.grids.load() or not len(volume.grids):
        return None
    path = Path(bpy.path.abspath(volume.grids.frame_filepath, library=volume.library))
    if thing.original.type == "VOLUME" and not thing.modifiers and path.is_file():
        name = digest_of(f"{path} {path.stat().st_mtime_ns} {path.stat().st_size}")
        return store.file(name + ".vdb", partial(shutil.copyfile, path))
    scratch = store.folder / ".grids.vdb"
    if not volume.grids.save(str(scratch)):
        return None
    data = scratch.read_bytes()
    scratch.unlink()
    # The header has a new identifier each time.
    return store.file(digest_of(data[64:]) + ".vdb", lambda file: file.write_bytes(data))


def with_grid_names(value: Any, found: set[str]) -> Any:
    """Renames the attributes that it reads, and collects their names."""
    if not isinstance(value, dict):
        return value
    if value.get("node") == "attribute" and value["name"].startswith(NAMED):
        found.add(name := value["name"].removeprefix(NAMED))
        return value | {"name": name}
    return {key: with_grid_names(member, found) for key, member in value.items()}


def plain_smoke(output: Any, graph: Graph, names: set[str]) -> Json | None:
    """The medium of a shader that is only a constant times one grid. smear tracks such a one exactly."""
    source = graph.links.source_of(output.inputs["Volume"], ())
    if not source.is_linked or source.node.type != "PRINCIPLED_VOLUME":
        return None
    density, color = (source.node.inputs[name + " Attribute"].default_value for name in ("Density", "Color"))
    medium = medium_of(output, graph)
    if not medium or "nodes" in medium or medium["emission"] != (0, 0, 0) or density not in names or color in names:
        return None
    return medium | {"grid": density}


def grid_medium(material: Any, new_graph: Any, names: set[str]) -> tuple[Json | None, set[str]]:
    """The medium of a material on an object that has grids of those names, and the ones that it reads."""
    output = material and output_of(material)
    if not output:
        return (DEFAULT_SMOKE, {"density"}) if "density" in names else (None, set())
    graph, read = new_graph(), set[str]()
    if medium := plain_smoke(graph.links.inlined(material, output), graph, names):
        return medium, {medium["grid"]}
    graph = new_graph()
    medium = with_grid_names(medium_of(graph.links.inlined(material, output), graph, has_grids=True), read)
    if medium and not read & names:
        # It fills the box of the grids, whatever they hold.
        graph.lose("the volume, which reads none of its grids,")
        return None, set()
    return medium and medium | {"grid": None}, read & names


def grid_node(thing: Any, matrix: Any, new_graph: Any, store: Store, fps: float) -> tuple[Json, Stored] | None:
    """The node of a volume object or a gas domain, and its file. `new_graph(material)` makes a `Graph`."""
    material = thing.material_slots[0].material if thing.material_slots else None
    graph_of = partial(new_graph, material)
    if domain := gas_domain_of(thing):
        medium, read = grid_medium(material, graph_of, {"density", "flame", "color", "heat", "temperature", "velocity"})
        arrays = domain_arrays(thing, domain, read | {"velocity"})
        file, keys = (
            store.of_arrays(arrays) if read & arrays.keys() else None,
            {"velocity_scale": domain.velocity_scale},
        )
    else:
        volume, file = thing.data, volume_file(thing, store)
        medium, _ = grid_medium(material, graph_of, {grid.name for grid in volume.grids})
        keys = {"velocity_scale": volume.velocity_scale * (fps if volume.velocity_unit == "FRAME" else 1)}
        if volume.render.space == "OBJECT":
            keys["density_multiplier"] = 1 / max((matrix.to_3x3() @ Vector((1, 1, 1)).normalized()).length, 1e-9)
    if not (medium and file):
        return None
    keys["velocity_scale"] = Fixed(keys["velocity_scale"])
    return {
        "type": "sphere",
        "material": "null",
        "inside_medium": medium | keys | {"file": file.saved(), "center": False},
    }, file
