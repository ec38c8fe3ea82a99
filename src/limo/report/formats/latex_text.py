"""Plain text as LaTeX that needs no package, and a cautious estimate of its width."""

import re
import unicodedata

_COMMANDS = {
    **{special: f"\\{special}" for special in "&%$#_{}"},
    # Braces keep these from being read as an argument of the line break before them.
    **{opener: f"{{{opener}}}" for opener in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\textasciigrave{}",
    "±": r"$\pm$",
    "•": r"$\bullet$",
    "○": r"$\circ$",
    "×": r"$\times$",
    "−": "$-$",
    "–": "--",
    "—": "---",
    "…": r"\dots{}",
    "↑": r"$\uparrow$",
    "↓": r"$\downarrow$",
    "∞": r"$\infty$",
    "²": "$^2$",
    "½": "1/2",
    "’": "'",
    "α": r"$\alpha$",
    "β": r"$\beta$",
    "γ": r"$\gamma$",
    "ε": r"$\epsilon$",
    "η": r"$\eta$",
    "λ": r"$\lambda$",
    "χ": r"$\chi$",
    "ß": r"\ss{}",
    "ø": r"\o{}",
    "ł": r"\l{}",
}
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`'^~\"rvc", strict=True),
)
# Widths in ems of 10 pt Computer Modern, which is wider than Times; each class is rounded up.
_EMS = {
    **dict.fromkeys("il.,:;!|'[]", 0.28),
    **dict.fromkeys(" -fj", 0.34),
    **dict.fromkeys("rst()I", 0.4),
    **dict.fromkeys("cez", 0.45),
    **dict.fromkeys("0123456789ago/_$*↑↓–•○", 0.5),
    **dict.fromkeys("bdhknpquvxy", 0.56),
    **dict.fromkeys("m%#", 0.84),
    **dict.fromkeys("MW∞—…", 1.2),
}
_OTHER_EMS = 0.79
_BOLD_WIDENING = 1.16
_MAY_BREAK = r"\hspace{0pt}"


def _command(character: str) -> str | None:
    if character in _COMMANDS:
        return _COMMANDS[character]
    if character.isascii() and character.isprintable():
        return character
    base, *marks = list(unicodedata.normalize("NFD", character))
    if base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{base}}}"
    return None


def _printable(text: str) -> str:
    """`text` on one line, with a code point for each character that pdfLaTeX cannot set."""
    text = unicodedata.normalize("NFC", " ".join(text.split()))
    return "".join(c if _command(c) else f"[U+{ord(c):04X}]" for c in text)


def pieces(text: str) -> list[str]:
    """The runs of `text` that a line cannot break inside."""
    return re.findall(r"[^ _-]*[ _-]|[^ _-]+", _printable(text))


def width(text: str, size: float, *, bold: bool = False) -> float:
    """About how many points wide `text` is at `size` points, erring on the wide side."""
    ems = sum(_EMS.get(character, _OTHER_EMS) for character in _printable(text))
    # Computer Modern's small sizes are wider for their height.
    widening = {7: 1.15, 8: 1.07, 9: 1.03}.get(int(size), 1.0)
    return ems * size * widening * (_BOLD_WIDENING if bold else 1)


def escape(text: str, size: float = 10, room: float = float("inf"), *, bold: bool = False) -> str:
    """`text` as LaTeX. A word wider than `room` points may break anywhere."""
    escaped = []
    for piece in pieces(text):
        joint = _MAY_BREAK if width(piece.strip(), size, bold=bold) > room else ""
        # Two hyphens in a row would be set as a dash.
        escaped.append("{-}" if piece == "-" else joint.join(str(_command(c)) for c in piece))
        if piece.endswith("_") and width(text, size, bold=bold) > room:
            escaped.append(_MAY_BREAK)
    return "".join(escaped)
