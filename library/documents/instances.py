"""What a placed asset stands for."""

import msgspec
import numpy as np

from library.documents.objects import Instance, MapObject, with_roles_renamed
from library.documents.transforms import Transform


def expanded(instance: Instance, kind: type = object) -> list[MapObject]:
    """The asset's objects, or those of one kind, in the instance's place and with its roles."""
    placing = Transform(np.array(instance.matrix), shift=instance.position)
    swaps, items = dict(instance.swaps), []
    for item in instance.asset.contents.objects:
        if not isinstance(item, kind):
            continue
        item = with_roles_renamed(placing(item), swaps)
        if not instance.solid and getattr(item, "solid", False):
            item = msgspec.structs.replace(item, solid=False)
        items.append(msgspec.structs.replace(item, hidden=instance.hidden, parent=instance.parent))
    return items
