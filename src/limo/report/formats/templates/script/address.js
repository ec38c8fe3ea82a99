// The reader's choices hold for the whole page, and live in its address:
// #results&measure=macro_f1&dataset=enron&hide=br&sort=labels:F1:worst

const names = JSON.parse(byId("names").textContent);
/** What each choice is made from. A choice is a number in its list, or an array of them. */
const LISTS = {
  measure: names.measures,
  dataset: names.datasets,
  method: names.methods,
  rival: names.methods,
  labels: names.methods,
  hide: names.methods,
  // The leaderboard ranks on these datasets, by these measures, among these methods.
  on: names.datasets,
  by: names.measures,
  among: names.methods,
};
const DEFAULTS = {
  measure: 0,
  dataset: 0,
  method: names.control,
  rival: names.rival,
  labels: names.control,
  hide: [],
  on: [...names.datasets.keys()],
  by: [...names.measures.keys()].filter((number) => names.measures[number].isMain),
  among: [...names.methods.keys()],
  digits: false,
  /** By a table's name: {heading, worst}, with the text of the heading. */
  sort: {},
};
const chosen = structuredClone(DEFAULTS);
/** What the address named and the report lacks. */
let unknown = [];

const isDefault = (kind) => `${chosen[kind]}` === `${DEFAULTS[kind]}`;

function writeAddress(place) {
  const query = new URLSearchParams();
  for (const [kind, list] of Object.entries(LISTS)) {
    if (isDefault(kind) && kind !== "measure" && kind !== "dataset") continue;
    const keys = [chosen[kind]].flat().map((number) => list[number].key);
    for (const key of keys.length ? keys : [""]) query.append(kind, key);
  }
  if (chosen.digits) query.set("digits", "more");
  for (const [table, { heading, worst }] of Object.entries(chosen.sort)) {
    query.append("sort", `${table}:${heading}:${worst ? "worst" : "best"}`);
  }
  history.replaceState(history.state ?? {}, "", `#${place}&${query}`.replaceAll("%3A", ":"));
}

function readChoices(query) {
  Object.assign(chosen, structuredClone(DEFAULTS));
  const sets = {};
  for (const [kind, key] of query) {
    const number = Object.hasOwn(LISTS, kind) ? LISTS[kind].findIndex((x) => x.key === key) : -1;
    const sort = kind === "sort" && key.match(/^(\w+):(.+):(best|worst)$/);
    if (Array.isArray(DEFAULTS[kind]) && (number >= 0 || key === "")) {
      (sets[kind] ??= new Set()).add(number);
      chosen[kind] = [...LISTS[kind].keys()].filter((other) => sets[kind].has(other));
    } else if (number >= 0) chosen[kind] = number;
    else if (kind === "digits") chosen.digits = true;
    else if (sort) chosen.sort[sort[1]] = { heading: sort[2], worst: sort[3] === "worst" };
    else unknown.push(`${kind}=${key}`);
  }
}
