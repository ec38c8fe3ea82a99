// Sorting, hidden methods and more digits, for every table.

const MORE_DECIMALS = 6;

const tableName = (table) => table.id.replace("table-", "");
/** The reader's own leaderboard takes the place of the whole one, so both have one order. */
const sortName = (table) => tableName(table).replace("chosen_leaderboard", "leaderboard");
const sortHeadings = (table) => all("th[data-better]", table);

/** The positions of `cells`, best first. A missing value goes last. */
function bestFirst(cells, better) {
  const merits = cells.map((cell) => better * Number(cell.dataset.value ?? NaN));
  const compare = (a, b) => Number.isNaN(a) - Number.isNaN(b) || (a < b) - (a > b);
  return [...cells.keys()].sort((a, b) => compare(merits[a], merits[b]));
}

/** For each table, the function that puts it in the chosen order. */
const sorters = new WeakMap();

/** A heading with `data-better` puts the methods or the rows best first, worst first, and back. */
function makeSortable(table) {
  const [name, headings] = [sortName(table), sortHeadings(table)];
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

  let shown;
  function showOrder() {
    const named = headings.find((one) => one.textContent === chosen.sort[name]?.heading);
    const sort = named && chosen.sort[name];
    if (sort === shown) return;
    shown = sort;
    const heading = named ?? headings[0];
    const direction = sort ? (Number(heading.dataset.better) || 1) * (sort.worst ? -1 : 1) : 0;
    for (const other of headings) {
      other.removeAttribute("aria-sort");
      other.toggleAttribute("data-worst", other === heading && Boolean(sort?.worst));
    }
    if (sort) heading.setAttribute("aria-sort", direction > 0 ? "descending" : "ascending");
    (heading.scope === "row" ? orderColumns : orderRows)(heading, direction);
  }

  for (const heading of headings) {
    const nextOrder = () => {
      const last = chosen.sort[name]?.heading === heading.textContent && chosen.sort[name];
      if (last.worst) delete chosen.sort[name];
      else chosen.sort[name] = { heading: heading.textContent, worst: Boolean(last) };
      showOrder();
      section = table.closest("section");
      writeAddress(table.id);
    };
    const [first, last] = Number(heading.dataset.better) ? ["best", "worst"] : ["largest", "smallest"];
    const pressed = button("", nextOrder, { title: `Put the ${first} first, and then the ${last}` });
    pressed.append(...heading.childNodes);
    heading.append(pressed);
  }
  sorters.set(table, showOrder);
}

const showOrders = () => all("table").forEach((table) => sorters.get(table)());

function dropUnknownSorts() {
  for (const [name, { heading }] of Object.entries(chosen.sort)) {
    const headings = all("table").filter((table) => sortName(table) === name).flatMap(sortHeadings);
    if (headings.some(({ textContent }) => textContent === heading)) continue;
    delete chosen.sort[name];
    unknown.push(`sort=${name}:${heading}`);
  }
}

function hideMethods() {
  const isHidden = (part) => chosen.hide.includes(Number(part.dataset.method));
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
  box.append(tableButtons(box));
  clipping.observe(table.parentElement);
  clipping.observe(table);
  table.addEventListener("focusin", keepFocusInSight);
}

/**
 * A table that the script computes, in the form of the others. Its files are named by `name` and
 * the items in `about`. A column is {heading, better}, and a cell is {text, value, bold, mark}.
 */
function computedTable({ name, about, title, note, columns, rows }) {
  [title, note] = [names.labels ? `${title} (${names.labels})` : title, note + names.marks];
  const isText = (column) => rows.every((row) => row[column].value === undefined);
  const kinds = columns.map((_, column) => (isText(column) ? "text" : null));
  const heading = (column, at) =>
    element(
      "th",
      { scope: "col", class: kinds[at], "data-better": column.better },
      element("span", { class: "whole" }, column.heading),
    );
  const cell = ({ text, value, bold, mark }, at) => {
    const attributes = { scope: at ? null : "row", class: kinds[at], "data-value": value };
    const marks = mark === undefined ? [] : [element("span", { class: "mark" }, mark)];
    return element(at ? "td" : "th", attributes, bold ? element("b", {}, text) : text, ...marks);
  };
  const grid = element(
    "table",
    { id: `table-${name}`, "data-labels": 1, "data-file": fileStem(name, about) },
    element("thead", {}, element("tr", {}, ...columns.map(heading))),
    element("tbody", {}, ...rows.map((row) => element("tr", {}, ...row.map(cell)))),
  );
  const box = element(
    "div",
    { class: "table" },
    element("p", { class: "title" }, title),
    element("div", { class: "scroll", tabindex: 0, role: "region", "aria-label": title }, grid),
    element("p", { class: "note" }, note),
  );
  prepareTable(box);
  return box;
}

const numberCell = (value, decimals, bold = false) =>
  Number.isFinite(value) ? { text: fixed(value, decimals), value, bold } : { text: "n/a", value: null };
