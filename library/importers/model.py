"""A mesh as a model file gives it."""

from typing import NamedTuple

import numpy as np

from engine.arrays import starts_of
from library.documents.materials import Role
from library.documents.meshes import MeshData


class Model(NamedTuple):
    name: str
    mesh: MeshData
    roles: list[Role]
    two_sided: bool = False


def merged(name: str, models: list[Model]) -> Model:
    slot_of = {role: slot for slot, role in enumerate(dict.fromkeys(role for model in models for role in model.roles))}
    parts = [
        mesh._replace(triangles=mesh.triangles + first, slots=np.array([slot_of[role] for role in roles])[mesh.slots])
        for (_, mesh, roles, _), first in zip(models, starts_of(len(model.mesh.positions) for model in models))
    ]
    return Model(
        name, MeshData(*map(np.concatenate, zip(*parts))), list(slot_of), any(model.two_sided for model in models)
    )
