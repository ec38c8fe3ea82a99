"""A hash of the code that a job runs, so that an edit reruns exactly the jobs it can change."""

import ast
import hashlib
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import limo

SOURCE_ROOT = Path(limo.__file__).parents[1]
# These shape messages, checks and advice, never a stored number.
NO_EFFECT_ON_SCORES = ("limo._files", "limo._memory", "limo._names", "limo.measures.records")


def module_file(name: str, root: Path) -> Path | None:
    """The source of the module `name` below `root`, if it is there."""
    stem = root.joinpath(*name.split("."))
    return next((p for p in (stem.with_suffix(".py"), stem / "__init__.py") if p.is_file()), None)


class _WithoutProse(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else node

    def visit_arg(self, node: ast.arg) -> ast.AST:
        return ast.arg(node.arg)


def _imported_names(tree: ast.AST, package: str) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            parents = (
                package.split(".")[: package.count(".") + 2 - node.level] if node.level else []
            )
            module = ".".join(filter(None, [*parents, node.module]))
            yield from (f"{module}.{alias.name}".lstrip(".") for alias in node.names)


@cache
def _parse(path: Path, package: str, _modified: int) -> tuple[bytes, tuple[str, ...]]:
    try:
        tree = _WithoutProse().visit(ast.parse(path.read_bytes()))
    except SyntaxError as error:
        raise ValueError(f"{path}, line {error.lineno}: {error.msg}") from None
    return ast.dump(tree).encode(), tuple(_imported_names(tree, package))


def _modules(name: str, folders: list[Path]) -> Iterator[tuple[str, Path]]:
    """The modules that importing a dotted name runs.

    Of ours only the innermost: a package's `__init__` lists all that it can load lazily.
    """
    parts = name.split(".")
    ours = parts[0] == "limo"
    if ours and parts[1:] and parts[1] in limo._ESTIMATOR_MODULES:
        parts = limo._ESTIMATOR_MODULES[parts[1]].split(".")
    for length in range(len(parts), 0, -1):
        module = ".".join(parts[:length])
        paths = (module_file(module, root) for root in ([SOURCE_ROOT] if ours else folders))
        if path := next(filter(None, paths), None):
            yield module, path
            if ours:
                return


def fingerprint(
    names: Iterable[str],
    *,
    files: Iterable[Path] = (),
    folders: Iterable[Path] = (),
    without: Iterable[str] = NO_EFFECT_ON_SCORES,
) -> str:
    """Hash the modules `names` and `files`, and all they import from limo or from `folders`.

    Comments, docstrings and layout do not count, nor do the modules `without`.
    """
    folders, waiting = list(folders), list(names)
    sources: dict[str, bytes] = dict.fromkeys(without, b"")
    for file in files:
        sources[file.name], imported = _parse(file, "", file.stat().st_mtime_ns)
        waiting.extend(imported)
    while waiting:
        for module, path in _modules(waiting.pop(), folders):
            if module not in sources:
                package = module if path.name == "__init__.py" else module.rpartition(".")[0]
                sources[module], imported = _parse(path, package, path.stat().st_mtime_ns)
                waiting.extend(imported)
    return hashlib.sha256(b"".join(sources[name] for name in sorted(sources))).hexdigest()[:16]


def assets_fingerprint(*packages: str) -> str:
    """Hash the templates and reference tables of some subpackages."""
    digest = hashlib.sha256()
    for package in packages:
        for path in sorted((SOURCE_ROOT / "limo" / package).rglob("*")):
            if path.is_file() and path.suffix != ".py" and "__pycache__" not in path.parts:
                digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
