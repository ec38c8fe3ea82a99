// The menus that choose the leaderboard's datasets, measures and methods.

const FILTERS = { on: "datasets", by: "measures", among: "methods" };
const numbersOf = (kind) => [...LISTS[kind].keys()];
const itemsOf = (kind) => chosen[kind].map((number) => LISTS[kind][number]);

const heldOutFrom = (methods, datasets) =>
  datasets.filter((dataset) => !methods.some(({ designedOn }) => designedOn.includes(dataset)));

/** For each kind, the properties that items can be chosen by. Each names an item's group. */
const PROPERTIES = {
  on: {
    Domain: ({ domain }) => domain,
    Size: ({ size }) => size,
    Use: (_, at) => (heldOutFrom(names.methods, [at]).length ? "held-out" : "used for design"),
  },
  by: { Kind: ({ isPapers }) => (isPapers ? "the paper's eleven" : "beyond the paper") },
  among: { Tuning: ({ tuned }) => ({ yes: "tuned", no: "not tuned" })[tuned] ?? "unknown" },
};

/** For each property of `kind`, the group of each item. */
const groupsOf = (kind) => Object.values(PROPERTIES[kind]).map((groupOf) => LISTS[kind].map(groupOf));

/** The items that are in all of `groups`, which has a name or "" for each property. */
function itemsIn(kind, groups) {
  const own = groupsOf(kind);
  return numbersOf(kind).filter((at) => groups.every((name, place) => !name || own[place][at] === name));
}

/** The groups that the reader picked last, by kind. */
const picked = {};

/** The groups that give exactly the chosen items, if any do. A link holds only the items. */
function chosenGroups(kind) {
  let combinations = [[]];
  for (const groups of groupsOf(kind)) {
    const options = ["", ...new Set(groups)];
    combinations = options.flatMap((name) => combinations.map((start) => [...start, name]));
  }
  const countOf = (groups) => groups.filter(Boolean).length;
  combinations.sort((a, b) => countOf(a) - countOf(b));
  const fits = (groups) => groups && `${itemsIn(kind, groups)}` === `${chosen[kind]}`;
  return [picked[kind], ...(chosen[kind].length ? combinations : [])].find(fits) ?? [];
}

/** Such as "on 5 datasets (text, held-out)". */
function choicePhrase(kind) {
  const namesOf = (numbers) => listed(numbers.map((number) => LISTS[kind][number].name));
  const groups = chosenGroups(kind).filter(Boolean);
  const leftOut = numbersOf(kind).filter((number) => !chosen[kind].includes(number));
  const count = counted(chosen[kind].length, FILTERS[kind].slice(0, -1));
  if (!leftOut.length) return `${kind} all ${count}`;
  if (groups.length) return `${kind} ${count} (${groups.join(", ")})`;
  if (leftOut.length < chosen[kind].length) return `${kind} all ${FILTERS[kind]} but ${namesOf(leftOut)}`;
  return `${kind} ${namesOf(chosen[kind])}`;
}

/** A menu for each property in which the items differ. Together they narrow the choice. */
function groupMenus(kind) {
  const menus = groupsOf(kind).map((groups) => {
    const options = [...new Set(groups)].sort().map((name) => element("option", {}, name));
    return element("select", {}, element("option", { value: "" }, "any"), ...options);
  });
  for (const [place, menu] of menus.entries()) {
    menu.name = Object.keys(PROPERTIES[kind])[place];
    menu.addEventListener("change", () => {
      picked[kind] = menus.map(({ value }) => value);
      choose({ [kind]: itemsIn(kind, picked[kind]) });
    });
    followers.push(() => (menu.value = chosenGroups(kind)[place] ?? ""));
  }
  return menus.filter(({ length }) => length > 2).map((menu) => element("label", {}, menu.name, menu));
}

/** A box that adds or removes `numbers` in `chosen[kind]`. */
function itemBox(kind, label, numbers) {
  const box = element("input", { type: "checkbox", value: label });
  box.addEventListener("change", () => {
    const isKept = (n) => (numbers.includes(n) ? box.checked : chosen[kind].includes(n));
    choose({ [kind]: numbersOf(kind).filter(isKept) });
  });
  followers.push(() => {
    const count = numbers.filter((number) => chosen[kind].includes(number)).length;
    box.checked = count === numbers.length;
    box.indeterminate = 0 < count && count < numbers.length;
  });
  return element("label", {}, box, label);
}

function filterMenu(kind) {
  const summary = element("summary");
  followers.push(() => {
    summary.textContent = `${chosen[kind].length} of ${LISTS[kind].length} ${FILTERS[kind]}`;
  });
  const boxes = LISTS[kind].map(({ name }, number) => itemBox(kind, name, [number]));
  const all = itemBox(kind, "all", numbersOf(kind));
  const list = element("div", {}, ...groupMenus(kind), all, element("hr"), ...boxes);
  return asMenu(element("details", { id: `rank-${kind}`, class: "menu" }, summary, list));
}
