"""What `python -c` runs: it opens the kernel's two pipes, and imports the rest from what comes down the first."""

from __future__ import annotations

import sys

# A learner's json.py must not be taken for the library's.
sys.path[:] = [entry for entry in sys.path if entry]

import json
import os
from importlib.machinery import ModuleSpec
from types import ModuleType


class Sources:
    """An importer for the package `loopbook`, which compiles a module when it is first needed."""

    def __init__(self, texts: dict[str, str]) -> None:
        self.texts = texts

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package="." not in name) if name in self.texts else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        exec(compile(self.texts[module.__name__], f"<{module.__name__}>", "exec"), vars(module))


def descriptor(inherited: str) -> int:
    number = int(inherited)
    if sys.platform == "win32":
        import msvcrt

        number = msvcrt.open_osfhandle(number, os.O_BINARY)
    os.set_inheritable(number, False)
    return number


def boot() -> None:
    requests, replies = open(descriptor(sys.argv[1]), "rb"), open(descriptor(sys.argv[2]), "wb")
    if sys.version_info < (3, 10):
        replies.write(b'{"Kind": "unfit", "Text": "%d.%d"}\n' % sys.version_info[:2])
        replies.flush()
        return
    sys.meta_path.insert(0, Sources(json.loads(requests.readline())))
    from loopbook.cells import serve

    serve(requests, replies)


boot()
