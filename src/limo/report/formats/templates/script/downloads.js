// Copying and downloading, with no file but the page itself.

const ROWS_PER_FLOAT = 40;
const LONG_TEXT = 45;
/** What html_data.py packed. */
let data;

async function unpack() {
  const bytes = Uint8Array.from(atob(byId("packed").textContent), (byte) => byte.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  data = await new Response(stream).json();
}

function download(fileName, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  element("a", { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** For a page that is served without HTTPS, which has no `navigator.clipboard`. */
function copyBySelection(text, pressed) {
  const area = element("textarea", { class: "unseen" }, text);
  pressed.after(area);
  area.select();
  const copied = document.execCommand("copy");
  area.remove();
  pressed.focus();
  return copied;
}

async function copy(text, pressed) {
  let copied = true;
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    copied = copyBySelection(text, pressed);
  }
  pressed.textContent = copied ? "Copied" : "Not copied";
  setTimeout(() => (pressed.textContent = "Copy"), 1500);
}

function fileButtons(label, fileName, text) {
  return element(
    "span",
    {},
    label,
    button("Copy", (pressed) => copy(text(), pressed), { title: `Copy ${fileName}` }),
    button("Download", () => download(fileName, text()), { title: `Download ${fileName}` }),
  );
}

function tableButtons(name, { tex, csv }) {
  const buttons = [fileButtons("LaTeX", `${name}.tex`, tex), fileButtons("CSV", `${name}.csv`, csv)];
  return element("p", { class: "take" }, ...buttons);
}

const svgUrl = (svg) => `data:image/svg+xml,${encodeURIComponent(svg)}`;

function figureLink(figure) {
  const name = figure.id.replace("figure-", "");
  const href = figure.querySelector("img").src || svgUrl(data.figures[name]);
  const link = element("a", { href, download: `${name}.svg` }, "Download SVG");
  return element("p", { class: "take" }, link);
}

/** Shows the compressed figures: those in sight now, and the rest one by one, for printing. */
function showPackedFigures() {
  const waiting = all("figure img:not([src])");
  const inSight = waiting.filter((image) => image.offsetParent);
  for (const image of inSight.length ? inSight : waiting.slice(0, 1)) {
    image.src = image.parentElement.querySelector("a[download]").href;
  }
  if (waiting.length) setTimeout(showPackedFigures, 30);
}

function offerDownloads() {
  for (const box of all(".table")) {
    const name = box.querySelector("table").id.replace("table-", "");
    box.append(tableButtons(name, { tex: () => data.tex[name], csv: () => data.csv[name] }));
  }
  for (const listing of all(".listing")) {
    const [{ file }, text] = [listing.dataset, `${listing.querySelector("pre").textContent}\n`];
    listing.append(element("p", { class: "take" }, fileButtons(file, file, () => text)));
  }
  all("figure").forEach((figure) => figure.append(figureLink(figure)));
}

function csvOf({ columns, rows }) {
  const field = ({ text, value }) => {
    if (value !== undefined) return value ?? "";
    // An apostrophe stops a spreadsheet from running a name as a formula.
    const guarded = text.replace(/^(?='*[=+\-@\t\r])/, "'");
    return /[",\r\n]/.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
  };
  const lines = [columns.map(({ heading }) => ({ text: heading })), ...rows];
  return lines.map((cells) => `${cells.map(field).join(",")}\n`).join("");
}

function latexOf({ name, title, note, columns, rows }, kinds) {
  const escaped = (text) =>
    [...text.replace(/\s+/g, " ")].map((sign) => data.latexCommands[sign] ?? sign).join("");
  const cell = ({ text, bold }) => (bold ? `\\textbf{${escaped(text)}}` : escaped(text));
  const line = (cells) => `${cells.map(cell).join(" & ")} \\\\`;
  const isLong = (column) => rows.some((row) => row[column].text.length > LONG_TEXT);
  const alignment = kinds.map((kind, at) => (isLong(at) ? "p{0.45\\linewidth}" : kind ? "l" : "r"));
  const lines = ["% Needs \\usepackage{booktabs}."];
  for (let start = 0; start < rows.length; start += ROWS_PER_FLOAT) {
    lines.push(
      "\\begin{table*}[tp]\\centering",
      start
        ? `\\addtocounter{table}{-1}\\caption[]{${escaped(title)} (continued)}`
        : `\\caption{${escaped(title)}}\\label{tab:${name}}`,
      "\\smallskip\\scriptsize\\setlength{\\tabcolsep}{4pt}",
      `\\sbox0{\\begin{tabular}{${alignment.join("")}}`,
      "\\toprule",
      line(columns.map(({ heading }) => ({ text: heading }))),
      "\\midrule",
      ...rows.slice(start, start + ROWS_PER_FLOAT).map(line),
      "\\bottomrule",
      "\\end{tabular}}%",
      "\\ifdim\\wd0>\\linewidth\\ifdefined\\resizebox",
      "\\sbox0{\\resizebox{\\linewidth}{!}{\\usebox0}}\\fi\\fi\\usebox0",
      `\\par\\smallskip\\parbox{\\linewidth}{${escaped(note)}}`,
      "\\end{table*}",
    );
  }
  return `${lines.join("\n")}\n`;
}
