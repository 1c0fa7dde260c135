"""Turns the exposures of consecutive frames into the JSON of a scene."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

import numpy as np

from . import placing
from .camera import IN_NODE
from .common import Json, Losses
from .exposures import Exposure
from .media import margin_of
from .moments import CAMERA, ENVIRONMENT, Group, Key
from .store import Store, Stored
from .tracks import Sample, merged, structure_of

# Each copy of a mesh that changes its shape takes memory of its own. Beyond this many triangles, they do not blur.
MOST_DEFORMED_COPIES = 2_000_000
# A node of instances has a row for each that is ever present, so it ends when those are this many times too many.
MOST_ABSENT = 3
ATMOSPHERE, CATCHER = "(world)", " (shadow catcher)"


def catcher_of(material: Json) -> Json:
    """It keeps its colour, by which it lights other things. Of a mix, that is the first part's that has one."""
    parts = [material]
    for part in parts:
        parts += [own for own in part.values() if isinstance(own, dict) and "type" in own and "node" not in own]
    albedo = next((part["albedo"] for part in parts if "albedo" in part), 0.5)
    return {"type": "shadow_catcher", "albedo": albedo} | ({"nodes": material["nodes"]} if "nodes" in material else {})


def value_samples(exposure: Exposure, key: Key) -> list[Sample[Json]]:
    return list(exposure.values.get(key) or [Sample(end, exposure.centre.values[key]) for end in exposure.ends])


def is_crowd(group: Group) -> bool:
    return bool(group.shape and (len(group.ids) - 1) * group.shape.triangle_count > MOST_DEFORMED_COPIES)


class Description:
    """`still` has the nodes that are the same throughout, and `json` all else. `kept` holds on to the files they name."""

    def __init__(self, exposures: list[Exposure], store: Store, losses: Losses) -> None:
        self.exposures, self.store, self.losses = exposures, store, losses
        self.kept: list[Stored] = []
        # For each material, its name in each exposure. It has another whenever it changes by more than its numbers.
        self.names: dict[Key, dict[Exposure, str]] = {}
        materials = {name: dict(material) for name, material in self.materials()}
        self.media = {name: material.pop("medium") for name, material in materials.items() if "medium" in material}
        groups = [(one, group) for one in exposures for group in one.centre.groups.values()]
        caught = {
            self.names[key][one] for one, group in groups if group.visibility.is_catcher for key in group.materials
        }
        materials |= {name + CATCHER: catcher_of(materials[name]) for name in sorted(caught)}
        renamed = {key for key, names in self.names.items() if len(set(names.values())) > 1}
        self.still: list[Json] = []
        graph, first = [], exposures[0].centre.groups
        for key in sorted({key for exposure in exposures for key in exposure.centre.groups} - {CAMERA}):
            group = first.get(key)
            if group and self.is_still(key, group) and renamed.isdisjoint(group.materials):
                if "node" not in group.memo or group.memo["node"].get("inside_medium") != self.medium_in(
                    group, exposures[0]
                ):
                    group.memo["files"] = []
                    group.memo["node"] = self.node(key, exposures[:1], group.memo["files"])
                self.still.append(group.memo["node"])
                self.kept += group.memo["files"]
            else:
                graph += [self.node(key, spell, self.kept) | self.presence(spell) for spell in self.spells(key)]
        # A light may be linked to an object that shows nothing, and smear wants a node for each name.
        linked = {name for _, group in groups for name in group.visibility.lights[1:]}
        graph += [{"name": name} for name in sorted(linked)]
        environment = self.whole(ENVIRONMENT, "the world")
        self.json: Json = {"environment": environment, "materials": materials, "graph": graph}
        if air := environment.pop("medium", None):
            self.media[ATMOSPHERE] = air
            margin = margin_of(exposures[0].centre.values[ENVIRONMENT].get("medium") or air)
            self.json |= {"atmosphere": ATMOSPHERE, "atmosphere_margin": margin}
        self.json |= {"media": self.media} if self.media else {}
        if CAMERA in first:
            self.add_camera()

    def medium_in(self, group: Group, exposure: Exposure) -> str | None:
        """The first of its materials that has a volume fills all of a mesh."""
        if group.shape and group.shape.node["type"] != "mesh":
            return None
        names = [name for material in group.materials if (name := self.names[material][exposure]) in self.media]
        if len(set(names)) > 1:
            self.losses.add(f"each volume of {group.name} but its first")
        return names[0] if names else None

    def is_still(self, key: Key, group: Group) -> bool:
        for exposure in self.exposures:
            other = exposure.centre.groups.get(key)
            if not other or not group.is_like(other) or key in exposure.poses or key in exposure.shapes:
                return False
        return group.shape is not None

    def by_structure(self, key: Key) -> list[list[Exposure]]:
        having = [exposure for exposure in self.exposures if key in exposure.centre.values]
        if all(exposure.centre.values[key] is having[0].centre.values[key] for exposure in having):
            return [having]
        parts: dict[Any, list[Exposure]] = {}
        for exposure in having:
            parts.setdefault(structure_of(exposure.centre.values[key]), []).append(exposure)
        return list(parts.values())

    def materials(self) -> Iterator[tuple[str, Json]]:
        taken = {"comment", "$schema", ATMOSPHERE}
        for key in sorted({key for one in self.exposures for key in one.centre.values if key[0] == "material"}):
            for part in self.by_structure(key):
                name, number = key[1], 1
                while name in taken:
                    name, number = f"{key[1]} ({number + 1})", number + 1
                taken.add(name)
                self.names.setdefault(key, {}).update(dict.fromkeys(part, name))
                yield name, merged([sample for exposure in part for sample in value_samples(exposure, key)])

    def is_cut_after(self, exposure: Exposure) -> bool:
        later = self.exposures[self.exposures.index(exposure) + 1 :][:1]
        return any(other.centre.groups[CAMERA].name != exposure.centre.groups[CAMERA].name for other in later)

    def whole(self, key: Key, what: str) -> Json:
        """The camera or the environment, of which a scene has one. It has the structure of the middle frame."""
        parts = self.by_structure(key)
        part = next(part for part in parts if self.exposures[len(self.exposures) // 2] in part)
        if len(parts) > 1 and not self.store.is_scratch:
            self.losses.add(f"a change of {what} that is more than one of numbers", "that of the middle frame")
        return dict(merged([sample for one in part for sample in self.with_cut(key, one, value_samples(one, key))]))

    def with_cut(self, key: Key, exposure: Exposure, samples: list[Sample[Any]]) -> list[Sample[Any]]:
        if key == CAMERA and self.is_cut_after(exposure):
            samples[-1] = Sample(samples[-1].frame, samples[-1].value, True)
        return samples

    def add_camera(self) -> None:
        others = {group.name for one in self.exposures for key, group in one.centre.groups.items() if key != CAMERA}
        name = self.exposures[0].centre.groups[CAMERA].name.translate(dict.fromkeys(map(ord, "/[]"), "_"))
        while name in others:
            name += "'"
        poses = [
            pose for one in self.exposures for pose in self.with_cut(CAMERA, one, placing.pose_samples(one, CAMERA))
        ]
        self.json["graph"].append({"name": name, "transform": placing.transform_of(poses) or {}})
        self.json["camera"] = {"parent": name} | IN_NODE | self.whole(CAMERA, "the camera")

    def look(self, key: Key, exposure: Exposure) -> Any:
        """What one node cannot change."""
        group = exposure.centre.groups.get(key)
        if not group or not group.shape:
            return group and (structure_of(exposure.centre.values[key]), group.visibility)
        names = [self.names[material][exposure] for material in group.materials]
        return names, group.visibility, group.shape.node, is_crowd(group) and group.look()

    def spells(self, key: Key) -> Iterator[list[Exposure]]:
        """The runs of frames for which it has one node."""
        for look, run in groupby(self.exposures, lambda exposure: self.look(key, exposure)):
            if look is None:
                continue
            spell: list[Exposure] = []
            ever, most = np.empty(0, np.uint64), 0
            for exposure in run:
                ids = exposure.centre.groups[key].ids
                if len(key) > 2 and not np.array_equal(ids, ever):
                    ever, most = np.union1d(ever, ids) if spell else ids, max(most, len(ids))
                if len(ever) > MOST_ABSENT * most or (
                    spell and not spell[-1].centre.groups[key].agrees_with(exposure.centre.groups[key])
                ):
                    yield spell
                    spell, ever, most = [], ids, len(ids)
                spell.append(exposure)
            yield spell

    def presence(self, spell: list[Exposure]) -> Json:
        """It comes and goes between two shutters."""
        keys = []
        for number, is_present in (
            (self.exposures.index(spell[0]), True),
            (self.exposures.index(spell[-1]) + 1, False),
        ):
            if 0 < number < len(self.exposures):
                frame = (self.exposures[number - 1].ends[-1] + self.exposures[number].ends[0]) / 2
                keys += [{"frame": frame, "value": not is_present}, {"frame": frame, "value": is_present}]
        return {"present": {"keyframes": keys}} if keys else {}

    def node(self, key: Key, spell: list[Exposure], kept: list[Stored]) -> Json:
        groups = [exposure.centre.groups[key] for exposure in spell]
        group = groups[0]
        if group.shape:
            if is_crowd(group) and any(key in exposure.shapes for exposure in spell):
                self.losses.add(f"the blur of the changing shape of the many copies of {group.name}")
            unblurred = [Exposure(spell[0].ends, spell[0].centre)]
            content = group.shape.node | placing.file_keys(
                placing.shape_keys(unblurred if is_crowd(group) else spell, key), kept
            )
            suffix = CATCHER if group.visibility.is_catcher else ""
            content["materials"] = [self.names[material][spell[0]] + suffix for material in group.materials]
            if medium := self.medium_in(group, spell[0]):
                content["inside_medium"] = medium
        else:
            kept += [group.grids] if group.grids else []
            content = dict(merged([sample for exposure in spell for sample in value_samples(exposure, key)]))
        node: Json = {"name": group.name} | group.visibility.keys(is_lamp=key[0] == "lamp")
        is_single = all(len(other.ids) == 1 and other.ids[0] == group.ids[0] for other in groups)
        poses = [pose for one in spell for pose in placing.pose_samples(one, key)] if is_single else []
        if poses and (transform := placing.transform_of(poses)):
            own = {
                name: np.nan_to_num(values[0], posinf=1e15, neginf=-1e15).tolist()
                for name, values in group.attributes.items()
            }
            return node | content | {"transform": transform} | ({"attributes": own} if own else {})
        kept.append(self.store.of_arrays(placing.instance_arrays(spell, key)))
        if key[0] == "lamp":
            content |= group.visibility.keys(is_lamp=True)
        return node | {"type": "instances", "file": kept[-1].saved(), "of": [content]}
