// Sorting, hidden methods and more digits, for every table.

const MORE_DECIMALS = 6;

/** The positions of `cells`, best first. A missing value goes last. */
function bestFirst(cells, better) {
  const merits = cells.map((cell) => better * Number(cell.dataset.value ?? NaN));
  const compare = (a, b) => Number.isNaN(a) - Number.isNaN(b) || (a < b) - (a > b);
  return [...cells.keys()].sort((a, b) => compare(merits[a], merits[b]));
}

/** A heading with `data-better` puts the methods, or else the rows, in order, and back again. */
function makeSortable(table) {
  const headings = all("th[data-better]", table);
  const grid = [...table.rows].map((row) => [...row.cells]);
  const rows = [...table.tBodies[0].rows];
  const methodColumns = [...grid[0].keys()].filter((column) => "method" in grid[0][column].dataset);
  const ofMethods = (cells) => methodColumns.map((column) => cells[column]);

  function orderColumns(heading, better) {
    const cells = ofMethods(grid[heading.parentElement.rowIndex]);
    const order = better ? bestFirst(cells, better) : [...cells.keys()];
    for (const row of grid) {
      row[methodColumns[0] - 1].after(...order.map((place) => ofMethods(row)[place]));
    }
  }

  function orderRows(heading, better) {
    const cells = rows.map((row) => row.cells[heading.cellIndex]);
    const order = better ? bestFirst(cells, better) : [...rows.keys()];
    table.tBodies[0].append(...order.map((place) => rows[place]));
  }

  for (const heading of headings) {
    const across = heading.scope === "row";
    const better = Number(heading.dataset.better);
    const sort = () => {
      const direction = heading.hasAttribute("aria-sort") ? 0 : better || 1;
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      if (direction) heading.setAttribute("aria-sort", direction > 0 ? "descending" : "ascending");
      (across ? orderColumns : orderRows)(heading, direction);
    };
    const title = better ? "Put the best first" : "Put the largest first";
    const pressed = button("", sort, { title });
    pressed.append(...heading.childNodes);
    heading.append(pressed);
  }
}

function hideMethods() {
  const isHidden = (part) => chosen.hidden.includes(Number(part.dataset.method));
  all("tr[data-method]").forEach((row) => (row.hidden = isHidden(row)));
  for (const heading of all("thead th[data-method]")) {
    if (heading.hidden === isHidden(heading)) continue;
    const [column, hidden] = [heading.cellIndex, isHidden(heading)];
    for (const row of heading.closest("table").rows) row.cells[column].hidden = hidden;
  }
}

function markChosenRows() {
  for (const kind of ["measure", "dataset"]) {
    for (const row of all(`table.across tr[data-${kind}]`)) {
      row.classList.toggle("chosen", Number(row.dataset[kind]) === chosen[kind]);
    }
  }
}

const usualTexts = new Map();

function showDigits() {
  if (!chosen.digits) {
    usualTexts.forEach((text, node) => (node.data = text));
    usualTexts.clear();
  } else if (!usualTexts.size) {
    const rewrite = (node, text) => {
      usualTexts.set(node, node.data);
      node.data = text;
    };
    for (const cell of all("td[data-std]")) {
      const [mean, spread] = [cell.querySelector("b") ?? cell, cell.querySelector("small")];
      rewrite(mean.firstChild, fixed(Number(cell.dataset.value), MORE_DECIMALS));
      if (spread) rewrite(spread.firstChild, ` ± ${fixed(Number(cell.dataset.std), MORE_DECIMALS)}`);
    }
  }
}

// A table cut off at a column's edge would look complete.
const clipping = new ResizeObserver((entries) => {
  for (const box of entries.map((entry) => entry.target.closest(".scroll"))) {
    box?.classList.toggle("clipped", box.scrollWidth > box.clientWidth + 1);
  }
});

/** Scrolls a focused heading out from behind the pinned first column. */
function keepFocusInSight({ target: focused }) {
  const cell = focused.closest("th, td");
  if (!cell || cell.cellIndex === 0) return;
  const box = cell.closest(".scroll");
  const pinned = cell.parentElement.cells[0].getBoundingClientRect();
  const own = cell.getBoundingClientRect();
  const cutOff = Math.max(0, own.right - box.getBoundingClientRect().right);
  box.scrollLeft += Math.min(cutOff, own.left - pinned.right);
}

function prepareTable(box) {
  const table = box.querySelector("table");
  makeSortable(table);
  clipping.observe(table.parentElement);
  clipping.observe(table);
  table.addEventListener("focusin", keepFocusInSight);
}

/**
 * A table that the script computes, in the form of the others.
 * A column is {heading, better}, and a cell is {text, value, bold}.
 */
function computedTable(table) {
  const { name, title, note, columns, rows } = table;
  const isText = (column) => rows.every((row) => row[column].value === undefined);
  const kinds = columns.map((_, column) => (isText(column) ? "text" : null));
  const heading = (column, at) =>
    element(
      "th",
      { scope: "col", class: kinds[at], "data-better": column.better },
      element("span", { class: "whole" }, column.heading),
    );
  const cell = ({ text, value, bold }, at) => {
    const attributes = { scope: at ? null : "row", class: kinds[at], "data-value": value };
    return element(at ? "td" : "th", attributes, bold ? element("b", {}, text) : text);
  };
  const grid = element(
    "table",
    { id: `table-${name}` },
    element("thead", {}, element("tr", {}, ...columns.map(heading))),
    element("tbody", {}, ...rows.map((row) => element("tr", {}, ...row.map(cell)))),
  );
  const box = element(
    "div",
    { class: "table" },
    element("p", { class: "title" }, title),
    element("div", { class: "scroll", tabindex: 0, role: "region", "aria-label": title }, grid),
    element("p", { class: "note" }, note),
    tableButtons(name, { tex: () => latexOf(table, kinds), csv: () => csvOf(table) }),
  );
  prepareTable(box);
  return box;
}

const numberCell = (value, decimals, bold = false) =>
  Number.isFinite(value) ? { text: fixed(value, decimals), value, bold } : { text: "n/a", value: null };
