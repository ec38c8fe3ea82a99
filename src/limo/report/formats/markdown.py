"""A report, or one of its tables, as GitHub-flavoured Markdown."""

import html
import re
from collections.abc import Collection

from limo.report.blocks import (
    Block,
    Bullets,
    Caution,
    Cell,
    Chapter,
    Choice,
    Claims,
    Document,
    Explorer,
    Figures,
    Findings,
    Heading,
    Headline,
    Listing,
    Paragraph,
    Plot,
    Table,
)

# Entities, as not every renderer honours a backslash before these.
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_MARKUP = re.compile(r"[\\`*_\[\]|$~#]")
_BAR = r"\vert "
_LIST_START = re.compile(r"^(\d*)((?<=\d)[.)]|(?<!\d)[-+])(?=\s|$)")


def escape(text: str) -> str:
    """`text` on one line, with nothing that Markdown or HTML would act on."""
    text = _MARKUP.sub(r"\\\g<0>", " ".join(text.split())).translate(_ENTITIES)
    return _LIST_START.sub(r"\1\\\2", text)


def _cell(cell: Cell) -> str:
    text = escape(cell.text)
    text = f"**{text}**" if cell.bold else text
    # A bar would end the table's cell.
    text += f" $`{cell.formula.replace('|', _BAR)}`$" if cell.formula else ""
    text = f"{text} ± {cell.spread}" if cell.spread else text
    return f"{text} {cell.mark}" if cell.mark else text


def markdown_table(table: Table) -> str:
    lines = [
        [escape(heading) for heading in table.header],
        ["---:" if numeric else ":---" for numeric in table.numeric],
        *([_cell(cell) for cell in row] for row in table.rows + table.footer),
    ]
    grid = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    return f"**{escape(table.title)}**\n\n{grid}\n\n{escape(table.whole_note)}".rstrip()


def _folded(summary: str, body: str, *, opened: bool = False) -> str:
    summary = " ".join(summary.split()).translate(_ENTITIES)
    tag = "<details open>" if opened else "<details>"
    return f"{tag}\n<summary>{summary}</summary>\n\n{body}\n\n</details>"


def _figure(plot: Plot, figures: Collection[str]) -> str:
    name, caption = plot.name, escape(plot.caption)
    image = f'<img src="figures/{name}.png" width="480" alt="{html.escape(plot.alt)}">'
    return f"{image}\n\n{caption} ([PDF](figures/{name}.pdf))" if name in figures else ""


def _block(block: Block, figures: Collection[str]) -> str:
    match block:
        case Heading(text):
            return f"### {escape(text)}"
        case Paragraph(text, link):
            return escape(text) + (" [{}]({})".format(*link) if link else "")
        case Caution(text):
            return f"> {escape(text)}"
        case Bullets(items):
            return "\n".join(f"- {escape(item)}" for item in items)
        case Headline(text, caveat):
            return f"**{escape(text)}** {escape(caveat)}".rstrip()
        case Findings(items):
            return "\n".join(
                f"- {escape(finding.text)} ([{chapter.title}](#{chapter.anchor}))"
                for finding, chapter in items
            )
        case Claims(items):
            return "\n".join(
                f"- **{claim.verdict.capitalize()}:** {escape(f'{claim.text} {claim.evidence}')}"
                for claim in items
            )
        case Explorer():
            return ""
        case Listing(title, text):
            fence = "```" + max(re.findall("`+", text), key=len, default="")
            return _folded(title, f"{fence}\n{text}\n{fence}")
        case Figures(plots):
            return "\n\n".join(filter(None, (_figure(plot, figures) for plot in plots)))
        case Choice(label, options):
            return "\n\n".join(
                _folded(f"{label}: {option}", _blocks(blocks, figures), opened=index == 0)
                for index, (option, blocks) in enumerate(options.items())
            )
        case Table():
            table = markdown_table(block)
            return _folded(block.title, table) if block.folded else table


def _blocks(blocks: list[Block], figures: Collection[str]) -> str:
    return "\n\n".join(filter(None, (_block(block, figures) for block in blocks)))


def _chapter(chapter: Chapter, figures: Collection[str]) -> str:
    findings = [Paragraph(finding.text) for finding in chapter.findings]
    return _blocks([*findings, *chapter.blocks], figures)


def markdown_page(document: Document, figures: Collection[str]) -> str:
    """The report, with those of its figures that are in `figures`."""
    texts = [(chapter, _chapter(chapter, figures)) for chapter in document.chapters]
    shown = [(chapter, text) for chapter, text in texts if text]
    parts = [
        f"# {escape(document.title)}",
        escape(document.summary),
        f"{escape(document.scope)} [report.html](report.html) is the same report, in which you can "
        "choose, sort and compare. [tables/](tables) has the tables as files.",
        " · ".join(f"[{chapter.title}](#{chapter.anchor})" for chapter, _ in shown),
        *(f"## {chapter.title}\n\n{text}" for chapter, text in shown),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def markdown_summary(document: Document) -> str:
    """Only the findings, for a folder that holds the results and no pages."""
    (chapter,) = (chapter for chapter in document.chapters if chapter.title == "Findings")
    blocks: list[Block] = [
        Bullets([item.text for item, _ in block.items]) if isinstance(block, Findings) else block
        for block in chapter.blocks
    ]
    parts = [
        f"# {escape(document.title)}",
        escape(document.summary),
        f"{escape(document.scope)} This folder holds the results. To build the whole report with "
        "its tables and figures, run `limo report THIS_FOLDER --output NEW_FOLDER`.",
        _blocks(blocks, figures=()),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"
