// A table as CSV or LaTeX, read from the page, so that a file holds what the screen shows.

// A longer text wraps in its cell.
const LONGEST_LINE = 40;
// TeX would cut a longer table off at the foot of the page.
const MOST_ROWS = 40;

function visibleCell(cell) {
  const own = [...cell.childNodes].filter((node) => !node.matches?.("small, .mark"));
  return {
    text: own.map((node) => node.textContent).join(""),
    spread: cell.querySelector("small")?.textContent.replace(" ± ", ""),
    mark: cell.querySelector(".mark")?.textContent,
    bold: Boolean(cell.querySelector("b")),
    isText: cell.matches(".text, .long"),
    formula: cell.dataset.formula,
  };
}

function visibleTable(box) {
  const table = box.querySelector("table");
  const shown = (parts) => [...parts].filter((part) => !part.hidden);
  const rowsOf = (part) => shown(part?.rows ?? []).map((row) => shown(row.cells).map(visibleCell));
  const notes = [...all(".note", box), ...all(".caution", box)].map((note) => note.textContent);
  const lacksMethods = table.dataset.file || table.querySelector("[hidden]");
  return {
    name: table.dataset.file ?? tableName(table),
    title: table.parentElement.getAttribute("aria-label"),
    note: [...notes, lacksMethods ? hiddenNote() : ""].join(" ").trim(),
    labelColumns: Number(table.dataset.labels),
    header: rowsOf(table.tHead)[0],
    rows: rowsOf(table.tBodies[0]),
    footer: rowsOf(table.tFoot),
  };
}

/** Spreads and marks get columns of their own, so that a spreadsheet reads the numbers. */
function csvOf({ header, rows, footer }) {
  const body = [...rows, ...footer];
  const parts = header.map((_, at) =>
    ["spread", "mark"].filter((part) => body.some((row) => row[at][part])),
  );
  const field = (text = "", isText = true) => {
    const number = text.replace("−", "-").replaceAll(",", "");
    if (!isText && /^[-+]?[\d.]+%?$/.test(number)) return number;
    // An apostrophe stops a spreadsheet from running a name as a formula.
    const guarded = text.replace(/^(?='*[=+\-@\t\r])/, "'");
    return /[",\r\n]/.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
  };
  const headings = header.flatMap(({ text }, at) => [
    field(text),
    ...parts[at].map((part) => field(`${text} ${part === "spread" ? "SD" : part}`)),
  ]);
  const fields = (cell, at) => [field(cell.text, cell.isText), ...parts[at].map((x) => field(cell[x]))];
  return [headings, ...body.map((row) => row.flatMap(fields))].map((line) => `${line}\n`).join("");
}

/** Two hyphens in a row would be set as a dash. */
function escaped(text) {
  const signs = [...text.normalize("NFC").replace(/\s+/g, " ")];
  return signs.map((sign) => data.latex.commands[sign] ?? sign).join("").replace(/-(?=-)/g, "{-}");
}

/** With each `latex_label` in place of its name: anywhere in a phrase, or else as the whole text. */
function inLatex(text, isPhrase) {
  const labels = new Map(data.latex.labels);
  const parts = isPhrase && labels.size ? text.split(new RegExp(data.latex.wholeNames)) : [text];
  return parts.map((part) => (labels.has(part) ? `{${labels.get(part)}}` : escaped(part))).join("");
}

function latexCell(cell, isPhrase) {
  let text = inLatex(cell.text, isPhrase);
  if (cell.bold) text = `\\textbf{${text}}`;
  if (cell.spread) text += `$\\pm$${cell.spread}`;
  if (cell.mark !== undefined) text += `\\,${escaped(cell.mark) || "\\phantom{$\\bullet$}"}`;
  if (cell.formula) text += `\\\\ $\\displaystyle ${cell.formula}$`;
  const wraps = cell.formula || cell.text.length > LONGEST_LINE;
  return wraps ? `\\parbox[t]{20em}{\\raggedright\\strut ${text}\\strut}` : text;
}

/** One plain `tabular` in a float. */
function floatOf({ title, note, labelColumns, header, rows, footer }, label) {
  const line = (row) => {
    const cells = row.map((cell, at) => latexCell(cell, row === header || at < labelColumns));
    return `${cells.join(" & ")} \\\\`;
  };
  const alignment = header.map(({ isText }) => (isText ? "l" : "r")).join("");
  return [
    "\\begin{table*}[tp]",
    "\\centering",
    `\\caption{${inLatex(title, true)}}${label}`,
    "\\smallskip",
    "\\def\\tablebody{\\setlength{\\tabcolsep}{0.5em}%",
    `\\begin{tabular}{@{}${alignment}@{}}`,
    "\\toprule",
    line(header),
    "\\midrule",
    ...rows.map(line),
    ...(footer.length ? ["\\midrule", ...footer.map(line)] : []),
    "\\bottomrule",
    "\\end{tabular}}",
    data.latex.fit,
    "\\par\\smallskip",
    `\\parbox{\\linewidth}{\\fontsize{8}{10}\\selectfont\\raggedright ${inLatex(note, true)}\\par}`,
    "\\end{table*}\n",
  ].join("\n");
}

/** The whole table, which continues in further floats if it is long. */
function latexOf(table) {
  const { name, title, rows } = table;
  const floats = [];
  for (let start = 0; start < Math.max(rows.length, 1); start += MOST_ROWS) {
    const part = { ...table, rows: rows.slice(start, start + MOST_ROWS) };
    if (start + MOST_ROWS < rows.length) part.footer = [];
    if (start) part.title = `${title} (continued)`;
    floats.push(floatOf(part, start ? "" : `\\label{tab:${name}}`));
  }
  const needs = "% Needs \\usepackage{booktabs}. With \\usepackage{graphicx}, a wide table is scaled to fit.";
  return [needs, ...floats].join("\n");
}
