"""What a Python file says, without its comments, docstrings and layout."""

import ast
import hashlib
from functools import cache
from typing import Any

_SPELLING = ("ctx", "kind", "type_comment", "type_ignores")


def _says_nothing(node: Any) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _is_empty_text(node: Any) -> bool:
    return isinstance(node, ast.Constant) and node.value == ""


def _spell(node: Any, words: list[str]) -> None:
    """Like `ast.dump`, but without empty fields, which are how Python versions differ."""
    if isinstance(node, ast.Constant):
        words.append(ascii(node.value))
    elif isinstance(node, ast.AST):
        words.append(f"({type(node).__name__}")
        for name, value in ast.iter_fields(node):
            if isinstance(value, list):
                skipped = _is_empty_text if isinstance(node, ast.JoinedStr) else _says_nothing
                value = [item for item in value if not skipped(item)] or None
            if value is not None and name not in _SPELLING:
                words.append(name)
                _spell(value, words)
        words.append(")")
    elif isinstance(node, list):
        words.append("[")
        for item in node:
            _spell(item, words)
        words.append("]")
    else:
        words.append(ascii(node))


@cache
def source_hash(source: bytes) -> str:
    """A hash that changes with what the code does, and is the same under every Python."""
    words: list[str] = []
    try:
        _spell(ast.parse(source), words)
    except (SyntaxError, ValueError, RecursionError):
        return hashlib.sha256(source).hexdigest()[:32]
    return hashlib.sha256(" ".join(words).encode()).hexdigest()[:32]
