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

    def visit_If(self, node: ast.If) -> ast.AST | None:
        only_for_types = getattr(node.test, "id", None) == "TYPE_CHECKING"
        return None if only_for_types else self.generic_visit(node)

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


def _owner(name: str, roots: Iterable[Path]) -> tuple[str, Path] | None:
    """The module that a dotted name is, or is in."""
    package, _, last = name.rpartition(".")
    if package == "limo":
        name = limo._ESTIMATOR_MODULES.get(last, name)
    for module in filter(None, (name, package)):
        for root in roots:
            if path := module_file(module, root):
                return module, path
    return None


def fingerprint(
    names: Iterable[str],
    *,
    folders: Iterable[Path] = (),
    without: Iterable[str] = NO_EFFECT_ON_SCORES,
) -> str:
    """Hash the modules `names` and all they import from this package or from `folders`.

    Comments, docstrings and layout do not count, nor do the modules `without`.
    """
    folders, waiting = list(folders), list(names)
    sources: dict[str, bytes] = dict.fromkeys(without, b"")
    while waiting:
        name = waiting.pop()
        found = _owner(name, [SOURCE_ROOT] if name.partition(".")[0] == "limo" else folders)
        if found and found[0] not in sources:
            module, path = found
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
