"""Messages for a name that is not among the valid ones."""

from collections.abc import Iterable
from difflib import get_close_matches

MAX_LISTED = 25


def unknown_name(kind: str, name: object, valid: Iterable[str]) -> str:
    """Say that `name` is no `kind`, and give the nearest valid name."""
    names = list(valid)
    by_folded = {candidate.casefold(): candidate for candidate in names}
    nearest = get_close_matches(str(name).casefold(), by_folded, n=1, cutoff=0.5)
    hint = f"; did you mean {by_folded[nearest[0]]!r}?" if nearest else "."
    listed = ", ".join(names[:MAX_LISTED]) + (", ..." if len(names) > MAX_LISTED else "")
    return f"unknown {kind} {name!r}{hint} Valid: {listed}"


def check_choice(kind: str, name: object, valid: Iterable[str]) -> None:
    """Raise a ValueError unless `name` is one of `valid`."""
    names = list(valid)
    if not isinstance(name, str) or name not in names:
        raise ValueError(unknown_name(kind, name, names))
