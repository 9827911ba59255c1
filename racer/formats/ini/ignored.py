"""A short account of all that an import did not read."""

import re
from collections import defaultdict

from racer.formats.ini.importer import Importer

_FILES = {
    "meshes": (".dof", ".ase", ".3ds"),
    "sounds": (".wav", ".mp3", ".ogg"),
    "textures": (".tga", ".bmp", ".jpg", ".png"),
}
_MESH_BLOCK = re.compile(r"model\w*")


def list_ignored(importer: Importer) -> list[str]:
    ini = importer.files[0]
    files: dict[str, dict[str, None]] = defaultdict(dict)
    unread_blocks, keys = [], []
    for name, block in ini.root.children.items():
        unread, in_use = [], False
        for path, node in block.leaves():
            value = (node.value or "").partition(";")[0].strip()
            kind = next((k for k, ends in _FILES.items() if value.lower().endswith(ends)), None)
            if node in importer.read:
                in_use = True
            elif kind:
                files[kind][value] = None
            elif not (len(path) > 1 and _MESH_BLOCK.fullmatch(path[0])):  # how a mesh is drawn
                unread.append(".".join(path))
        if unread and (in_use or block.parent):
            keys.append(f"in {name}: {', '.join(unread)}")
        elif not (in_use or block.parent):
            unread_blocks.append(name)
    return [
        *(f"{kind}: {', '.join(files[kind])}" for kind in _FILES if kind in files),
        *([f"all of: {', '.join(unread_blocks)}"] if unread_blocks else []),
        *keys,
        *ini.passed_over,
    ]
