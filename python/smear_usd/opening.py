"""Opens a stage with the variants that were asked for, and reports what could not be composed."""

import re

from pxr import Sdf, Usd

from .common import Output, Request, anchor_of, beside
from .materialx import Library

#: The attribute of a material that stands for one in a MaterialX file, as "name@path".
MATERIALX_SOURCE = "smear:materialx"


def choose_variants(stage: Usd.Stage, variants: dict[str, dict[str, str]]) -> None:
    stage.SetEditTarget(stage.GetSessionLayer())
    # A choice may bring the prims and the sets that later ones name.
    for path in sorted(variants):
        prim = prim_at(stage, path)
        if prim.IsInstanceProxy():
            for prefix in prim.GetPath().GetPrefixes()[:-1]:
                stage.GetPrimAtPath(prefix).SetInstanceable(False)
        for name, choice in variants[path].items():
            sets = stage.GetPrimAtPath(path).GetVariantSets()
            if not sets.HasVariantSet(name):
                raise ValueError(f'{path} has no variant set "{name}"; it has {", ".join(sets.GetNames()) or "none"}')
            if choice not in (known := sets.GetVariantSet(name).GetVariantNames()):
                raise ValueError(f'"{name}" of {path} has no variant "{choice}"; it has {", ".join(known)}')
            sets.SetSelection(name, choice)


def prim_at(stage: Usd.Stage, path: str) -> Usd.Prim:
    prim = stage.GetPrimAtPath(path) if path.startswith("/") and Sdf.Path.IsValidPathString(path) else None
    if not prim:
        roots = ", ".join(str(root.GetPath()) for root in stage.GetPseudoRoot().GetChildren()[:8])
        raise ValueError(f"there is no prim {path}; it has {roots or 'none'}")
    return prim


def materialx_layer(path: str, library: Library) -> Sdf.Layer:
    """The materials of a MaterialX file, at the paths where USD's own plug-in would put them."""
    layer = Sdf.Layer.CreateAnonymous()
    root = Sdf.PrimSpec(layer, "MaterialX", Sdf.SpecifierDef)
    layer.defaultPrim = root.name
    scope = Sdf.PrimSpec(root, "Materials", Sdf.SpecifierDef)
    for material in library.document(path).getMaterialNodes():
        if Sdf.Path.IsValidIdentifier(material.getName()):
            prim = Sdf.PrimSpec(scope, material.getName(), Sdf.SpecifierDef, "Material")
            Sdf.AttributeSpec(prim, MATERIALX_SOURCE, Sdf.ValueTypeNames.String).default = f"{prim.name}@{path}"
    return layer


def compose_materialx(stage: Usd.Stage, library: Library, output: Output) -> list[Sdf.Layer]:
    """Points references to MaterialX files, which usd-core cannot read, at layers in memory. Keep those alive."""
    layers: dict[str, Sdf.Layer] = {}
    with Sdf.ChangeBlock():
        for layer in stage.GetUsedLayers():
            for name in layer.GetCompositionAssetDependencies():
                path = beside(anchor_of(layer), name)
                if name.lower().endswith(".mtlx") and output.on_disk(path, False):
                    if path not in layers:
                        layers[path] = materialx_layer(path, library)
                    layer.UpdateCompositionAssetDependency(name, layers[path].identifier)
    return list(layers.values())


def report_errors(stage: Usd.Stage, output: Output) -> None:
    for error in stage.GetCompositionErrors():
        text = " ".join(str(error).split())
        if lost := re.match(r"Could not (?:open asset|load sublayer) @([^@]*)@.*? @([^@]*)@", text):
            layer = Sdf.Layer.Find(lost[2])
            path = beside(anchor_of(layer), lost[1]) if layer else lost[1]
            output.note(path, False)
            text = f"{path} cannot be opened, so what it would add is missing"
        output.warn(error.rootSite.path, text)


def open_stage(file: str, request: Request, library: Library, output: Output) -> tuple[Usd.Stage, list[Sdf.Layer]]:
    """Returns the stage, and layers that must outlive it."""
    stage = Usd.Stage.Open(file)
    choose_variants(stage, request.variants)
    has_materialx = any(".mtlx" in str(error).lower() for error in stage.GetCompositionErrors())
    kept = compose_materialx(stage, library, output) if has_materialx else []
    report_errors(stage, output)
    return stage, kept


def note_layers(stage: Usd.Stage, output: Output) -> None:
    """Call it last, since value clips are opened when their times are first read."""
    for path in sorted(layer.realPath for layer in stage.GetUsedLayers() if layer.realPath):
        output.note(path, False)
