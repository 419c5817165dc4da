"""The files behind a user's modules, and their digests."""

from __future__ import annotations

import ast
import contextlib
import dis
import hashlib
import re
import sys
import sysconfig
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.machinery import PathFinder
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

_LIBRARIES = [Path(sysconfig.get_path("stdlib")).resolve(), Path(__file__).resolve().parent]
_DYNAMIC_IMPORTS = {"import_module", "__import__"}
# This has each loaded module's spec, which a reload replaces, with the digest that its file had when first seen.
_first_seen: dict[str, tuple[Any, str]] = {}


def digest_of(value: Any) -> str:
    return hashlib.sha256(value if isinstance(value, bytes) else repr(value).encode()).hexdigest()[:16]


@lru_cache(maxsize=None)
def is_library(file: str) -> bool:
    """Returns whether a file belongs to Python, an installed package or mtbo, and so is not the user's."""
    if file.startswith("<"):
        return file.startswith("<frozen")
    path = Path(file).resolve()
    return bool({"site-packages", "dist-packages"} & set(path.parts)) or any(map(path.is_relative_to, _LIBRARIES))


def codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def imports_of(code: CodeType) -> set[str]:
    """Returns the modules that the code may import at any time, and the Python files that it names."""
    parts = list(codes_in(code))
    texts = {text for part in parts for text in part.co_consts if isinstance(text, str) and len(text) < 250}
    names = {step.argval for part in parts for step in dis.get_instructions(part) if step.opname == "IMPORT_NAME"}
    if any(_DYNAMIC_IMPORTS & set(part.co_names) for part in parts):
        names |= texts
    modules = {name.partition(".")[0] for name in names}
    return set(filter(str.isidentifier, modules)) | {text for text in texts if re.fullmatch(r"[\w./ -]+\.py", text)}


@dataclass
class Source:
    """Summarizes one source file. Comments and layout do not change its digest."""

    digest: str
    imports: set[str] = field(default_factory=set)
    # These globals are assigned once, from a literal.
    constants: dict[str, Any] = field(default_factory=dict)


@lru_cache(maxsize=1024)
def _parse(text: bytes) -> Source:
    try:
        tree = ast.parse(text)
        source = Source(digest_of(ast.dump(tree)), imports_of(compile(tree, "", "exec", dont_inherit=True)))
    except (SyntaxError, ValueError):
        return Source(digest_of(text))
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    stores = Counter(name.id for name in names if isinstance(name.ctx, ast.Store))
    for node in tree.body:
        if not isinstance(node, (ast.Assign, ast.AnnAssign)) or node.value is None:
            continue
        name = ast.unparse(node.targets[0] if isinstance(node, ast.Assign) else node.target)
        try:
            value = ast.literal_eval(node.value)
        except (TypeError, ValueError):
            continue
        # An empty container is not a constant, since the program will fill it.
        if stores[name] == 1 and value not in ([], {}, set()):
            source.constants[name] = value
    return source


def source_of(path: Path | str | None) -> Source:
    with contextlib.suppress(OSError, TypeError):
        return _parse(Path(path or "").read_bytes())
    return Source("")


def files_of(name: str, beside: Path | None = None) -> list[Path]:
    """Returns the file of a top-level module or every file of a package, without importing it."""
    folders = [*sys.path, ".", *([str(beside)] if beside else [])]
    if name.endswith(".py"):
        return [path for path in (Path(name), (beside or Path()) / name) if path.is_file()][:1]
    if name in sys.modules:
        origin, roots = getattr(sys.modules[name], "__file__", None), getattr(sys.modules[name], "__path__", [])
    else:
        spec = PathFinder.find_spec(name, folders)
        origin, roots = (spec.origin, spec.submodule_search_locations or []) if spec else (None, [])
    return [Path(place) for place in list(roots) or [origin] if place and Path(place).exists()]


def _departures(module: ModuleType, source: Source) -> list[Any]:
    """Returns how a loaded module differs from its file, after an edit without a reload or an assignment to it."""
    spec, digest = _first_seen.get(module.__name__, (None, ""))
    if spec is not module.__spec__ or spec is None:
        spec, digest = _first_seen[module.__name__] = module.__spec__, source.digest
    loaded = {name: vars(module).get(name, value) for name, value in source.constants.items()}
    changed = [(name, repr(value)) for name, value in loaded.items() if repr(value) != repr(source.constants[name])]
    return changed + ([digest] if digest != source.digest else [])


def read_module(name: str, places: list[Path]) -> tuple[str, set[tuple[str, Path]]]:
    """Returns the digest of a top-level module as this process has it, and its imports with their folders."""
    modules = [module for key, module in list(sys.modules.items()) if key.partition(".")[0] == name]
    loaded = {getattr(module, "__file__", None): module for module in modules if name != "__main__"}
    parts, imports = [], set()
    for place in places:
        for path in sorted(place.rglob("*.py")) if place.is_dir() else [place]:
            source = source_of(path)
            parts.append((source.digest, _departures(loaded[str(path)], source) if str(path) in loaded else []))
            imports |= {(imported, path.parent) for imported in source.imports}
    return digest_of(parts), imports
