"""A report, or one of its tables, as GitHub-flavoured Markdown."""

import html
import re
from collections.abc import Collection, Iterable

from limo.report import blocks
from limo.report.blocks import Block, Cell, Chapter, Document, Plot, Table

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


def _figure(plot: Plot) -> str:
    name, caption = plot.name, escape(plot.caption)
    image = f'<img src="figures/{name}.png" width="480" alt="{html.escape(plot.alt)}">'
    return f"{image}\n\n{caption} ([PDF](figures/{name}.pdf))"


def _block(block: Block, figures: Collection[str]) -> str:
    match block:
        case blocks.Heading(text):
            return f"### {escape(text)}"
        case blocks.Paragraph(text, link):
            return escape(text) + (" [{}]({})".format(*link) if link else "")
        case blocks.Caution(text):
            return f"> {escape(text)}"
        case blocks.Bullets(items):
            return "\n".join(f"- {escape(item)}" for item in items)
        case blocks.Headline(text, caveat):
            return f"**{escape(text)}** {escape(caveat)}".rstrip()
        case blocks.Findings(items):
            return "\n".join(
                f"- {escape(finding.text)} ([{chapter.title}](#{chapter.anchor}))"
                for finding, chapter in items
            )
        case blocks.Claims(items):
            return "\n".join(
                f"- **{claim.verdict.capitalize()}:** {escape(f'{claim.text} {claim.evidence}')}"
                for claim in items
            )
        case blocks.Explorer():
            return ""
        case blocks.Listing(title, text):
            fence = "```" + max(re.findall("`+", text), key=len, default="")
            return _folded(title, f"{fence}\n{text}\n{fence}")
        case Plot(name):
            return _figure(block) if name in figures else ""
        case blocks.Choice(label, options):
            return "\n\n".join(
                _folded(f"{label}: {option}", _joined(content, figures), opened=index == 0)
                for index, (option, content) in enumerate(options.items())
            )
        case Table():
            table = markdown_table(block)
            return _folded(block.title, table) if block.folded else table


def _joined(content: Iterable[Block], figures: Collection[str]) -> str:
    return "\n\n".join(filter(None, (_block(block, figures) for block in content)))


def _chapter(chapter: Chapter, figures: Collection[str]) -> str:
    findings = [blocks.Paragraph(finding.text) for finding in chapter.findings]
    return _joined([*findings, *chapter.blocks], figures)


def _page(document: Document, advice: str, *body: str) -> str:
    title, scope = f"# {escape(document.title)}", f"{escape(document.scope)} {advice}"
    return "\n\n".join(filter(None, [title, escape(document.summary), scope, *body])) + "\n"


def markdown_page(document: Document, figures: Collection[str]) -> str:
    """The report, with those of its figures that are in `figures`."""
    texts = [(chapter, _chapter(chapter, figures)) for chapter in document.chapters]
    shown = [(chapter, text) for chapter, text in texts if text]
    advice = (
        "[report.html](report.html) is the same report, in which you can choose, sort and "
        "compare. [tables/](tables) has the tables as files."
    )
    links = " · ".join(f"[{chapter.title}](#{chapter.anchor})" for chapter, _ in shown)
    return _page(document, advice, links, *(f"## {at.title}\n\n{text}" for at, text in shown))


def _without_links(block: Block) -> Block:
    if isinstance(block, blocks.Findings):
        return blocks.Bullets([finding.text for finding, _ in block.items])
    return block


def markdown_summary(document: Document) -> str:
    """Only the findings, for a folder that holds the results and no pages."""
    (chapter,) = (chapter for chapter in document.chapters if chapter.title == "Findings")
    advice = (
        "This folder holds the results. To build the whole report with its tables and figures, "
        "run `limo report THIS_FOLDER --output NEW_FOLDER`."
    )
    return _page(document, advice, _joined(map(_without_links, chapter.blocks), figures=()))
