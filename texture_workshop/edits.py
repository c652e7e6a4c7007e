"""Edits of how roles look. None of them touches an object, so geometry and collision cannot change."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec

from engine.errors import StudioError
from library.documents.map import MapDocument
from library.documents.materials import MAP_KINDS, Material, Role
from library.documents.text import encode_map
from library.documents.values import with_field
from library.importers.texture_sets import match_name
from library.project.map_files import load_map
from library.project.project import Project
from library.storage.batches import Batch, Batches, Change
from library.storage.blobs import BlobStore
from library.storage.files import digest_of, write_files
from library.textures.presets import Preset
from library.textures.stand_ins import family_of, material_of

_replace = msgspec.structs.replace
_SMALLEST_CROP = 0.01


def role_named(document: MapDocument, name: str) -> Role:
    """In any letter case, unless that is ambiguous."""
    alike = [role for role in document.roles if role.name.casefold() == name.casefold()]
    if found := next((role for role in alike if role.name == name or len(alike) == 1), None):
        return found
    names = sorted(role.name for role in document.roles)
    raise StudioError(
        f"the map has no role called {name!r}: it has {', '.join(names[:30]) or 'none'}{'…' * (len(names) > 30)}"
    )


def assign(document: MapDocument, materials: Mapping[str, Material | None]) -> MapDocument:
    """Gives roles, by name, their materials. None goes back to the stand-in."""
    return document.with_roles(_replace(role_named(document, name), material=own) for name, own in materials.items())


def set_role_field(document: MapDocument, role: str, name: str, value: object) -> MapDocument:
    """Sets `surface` or `glow`. They belong to the role, and stay when it is given another material."""
    return document.with_roles([with_field(role_named(document, role), name, value)])


def set_material_field(document: MapDocument, role: str, name: str, value: Any) -> MapDocument:
    """Sets a field of a role's material, such as `size`, `tint` or `normal`, or of its adjustment, such as `hue`."""
    material = material_of(role_named(document, role))
    if name in (*MAP_KINDS, "adjustment"):
        return assign(document, {role: _replace(material, **{name: value})})
    if hasattr(material.adjustment, name):
        return assign(document, {role: _replace(material, adjustment=with_field(material.adjustment, name, value))})
    return assign(document, {role: with_field(material, name, value)})


def crop(document: MapDocument, role: str, kept: Sequence[float]) -> MapDocument:
    """Left, top, right and bottom, as shares of the whole image. The repeat shrinks to match."""
    material = material_of(role_named(document, role))
    if len(kept) != 4 or not min(kept[2] - kept[0], kept[3] - kept[1]) >= _SMALLEST_CROP:
        raise StudioError("that crop would leave nothing")
    old = material.adjustment.crop
    size = [
        round(material.size[axis] * (kept[axis + 2] - kept[axis]) / max(old[axis + 2] - old[axis], _SMALLEST_CROP), 6)
        for axis in (0, 1)
    ]
    return set_material_field(set_material_field(document, role, "crop", list(kept)), role, "size", size)


def matches_by_name(document: MapDocument, names: Iterable[str]) -> dict[str, str]:
    """For each role that has one, the material's name that is its own, ignoring `*`, case and folders."""
    known = {match_name(name): name for name in names}
    found = {
        role.name: known.get(own := match_name(role.name)) or known.get(own.rpartition("/")[2])
        for role in document.roles
    }
    return {role: name for role, name in found.items() if name}


def preset_of(document: MapDocument, roles: Iterable[str] | None = None) -> Preset:
    """The looks of some roles: by default, of all that have been given one."""
    chosen = (
        [role for role in document.roles if role.material]
        if roles is None
        else [role_named(document, name) for name in roles]
    )
    if not chosen:
        raise StudioError("no role has been given a material yet")
    return Preset({role.name: material_of(role) for role in chosen})


def apply_preset(document: MapDocument, preset: Preset) -> MapDocument:
    """A role that the preset does not name takes its family's material, as `stone_wall2` takes `stone`'s.

    That never displaces an imported image, or the look of a role that is unseen or cut out.
    """
    by_name = {name.casefold(): material for name, material in preset.materials.items()}

    def material_for(role: Role) -> Material | None:
        is_free = role.surface in ("opaque", "liquid") and (role.material is None or bool(role.material.pattern))
        family = by_name.get(family_of(role.name) or "") if is_free else None
        return preset.materials.get(role.name) or by_name.get(role.name.casefold()) or family or role.material

    return document.with_roles(_replace(role, material=material_for(role)) for role in document.roles)


def apply_to_saved_maps(project: Project, paths: Iterable[Path], preset: Preset, name: str) -> Batch | None:
    """Rewrites the files as one batch, which can be undone."""
    changes, texts, blobs = [], [], set()
    for loaded in map(load_map, paths):
        dressed = apply_preset(loaded.document, preset)
        if dressed.roles != loaded.document.roles and loaded.source:
            texts.append(encode_map(dressed))
            changes.append(Change(project.relative(loaded.source), loaded.file_digest, digest_of(texts[-1])))
            blobs |= dressed.blobs()
    with project.locked():
        write_files(BlobStore(project.blob_folder).files_for(blobs))
        label = f"Apply {name} to {', '.join(Path(change.path).stem for change in changes)}"
        return Batches(project.root).commit("reskin", label, changes, texts)
