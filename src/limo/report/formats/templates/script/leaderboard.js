// The leaderboard of some datasets, measures and methods, as `limo report` would give it.

const SAME_RANK = 1e-12;

/** For each chosen measure, a map from each method that has it to its average rank. */
function averageRanks(datasets) {
  return chosen.by.map((measure) => {
    const methods = chosen.among.filter((method) => !names.methods[method].lacks.includes(measure));
    const merit = (dataset, method) =>
      names.measures[measure].better * resultOf(dataset, measure, method)?.mean;
    const merits = datasets.map((dataset) => methods.map((method) => merit(dataset, method)));
    const ranks = merits.filter((row) => row.every(Number.isFinite)).map(ranksOf);
    return new Map(methods.map((method, at) => [method, meanOf(ranks.map((row) => row[at]))]));
  });
}

/** Over the measures that every method has. */
function meanRanks(ranks) {
  const common = ranks.filter(({ size }) => size === chosen.among.length);
  const own = (method) => common.map((byMethod) => byMethod.get(method)).filter(Number.isFinite);
  // Rounded as in `mean_ranks`, so that the order of a sum never decides a digit.
  return chosen.among.map((method) => Number(meanOf(own(method)).toFixed(12)));
}

function firstPlaces(ranks) {
  const isFirst = (byMethod, method) =>
    byMethod.size > 1 && byMethod.get(method) <= Math.min(...byMethod.values()) + SAME_RANK;
  return chosen.among.map((method) => ranks.filter((one) => isFirst(one, method)).length);
}

/** As `typical_seconds`. */
function fitSeconds() {
  const seconds = (dataset, method) => data.seconds[`${dataset}/${method}`];
  const timed = chosen.among.filter((method) => chosen.on.some((on) => seconds(on, method)));
  const datasets = chosen.on.filter((on) => timed.every((method) => seconds(on, method)));
  const logs = (method) => datasets.map((dataset) => Math.log(seconds(dataset, method)));
  return chosen.among.map((method) => Math.exp(meanOf(logs(method))));
}

function rankColumn(heading, ranks, note) {
  const isBest = (rank) => ranks.length > 1 && rank <= Math.min(...ranks) + SAME_RANK;
  return { heading, better: -1, note, cells: ranks.map((x) => numberCell(x, 2, isBest(x))) };
}

function boardColumns() {
  const [ranks, heldOut] = [averageRanks(chosen.on), heldOutFrom(itemsOf("among"), chosen.on)];
  const over = Object.entries(FILTERS).slice(0, 2).map(([kind, noun]) =>
    chosen[kind].length === LISTS[kind].length
      ? `all ${noun}`
      : listed(itemsOf(kind).map(({ name }) => name)),
  );
  const columns = [
    { heading: "Method", cells: itemsOf("among").map(({ name }) => ({ text: name })) },
    rankColumn("Mean rank", meanRanks(ranks), `Mean rank is on ${over[0]}, by ${over[1]}; 1 is best.`),
  ];
  if (ranks.some(({ size }) => size < chosen.among.length)) {
    columns[1].note += " It leaves out the measures that some method lacks.";
  }
  if (names.minHeldOut <= heldOut.length && heldOut.length < chosen.on.length) {
    const note = `Held-out is the same on the ${heldOut.length} held-out datasets among them.`;
    columns.push(rankColumn("Held-out", meanRanks(averageRanks(heldOut)), note));
  }
  return [
    ...columns,
    {
      heading: "First on",
      better: 1,
      note: "First on counts the measures with the best average rank, ties included.",
      cells: firstPlaces(ranks).map((count) => numberCell(count, 0)),
    },
    {
      heading: "Fit, s",
      better: -1,
      note: `Fit is the geometric mean of the seconds to tune and fit one split. ${names.timeCaveat}`,
      cells: fitSeconds().map((taken) => numberCell(taken, taken < 1 ? 3 : taken < 10 ? 2 : 1)),
    },
    { heading: "Tuned", cells: itemsOf("among").map(({ tuned }) => ({ text: tuned })) },
  ];
}

/** What a file's name says of a choice. Many items become their count and a checksum. */
function stemsOf(kind) {
  if (chosen[kind].length <= 3) return itemsOf(kind);
  const checksum = chosen[kind].reduce((hash, number) => (hash * 101 + number + 1) % 46649, 0);
  return [{ stem: `${chosen[kind].length}_${FILTERS[kind]}_${checksum.toString(36)}` }];
}

function sameByCommand(narrowed) {
  const quoted = ({ key }) => (/^[\w.-]+$/.test(key) ? key : `'${key.replaceAll("'", "'\\''")}'`);
  const options = narrowed.map((kind) => `--${FILTERS[kind]} ${itemsOf(kind).map(quoted).join(" ")}`);
  const command = element("code", {}, `limo report FOLDER ${options.join(" ")} --output DIR`);
  return element("p", { class: "note" }, "For all tables and tests of this choice: ", command);
}

function leaderboardParts() {
  const narrowed = Object.keys(FILTERS).filter((kind) => !isDefault(kind));
  byId("table-leaderboard").closest(".table").hidden = narrowed.length > 0;
  if (!narrowed.length) return [];
  const empty = narrowed.find((kind) => !chosen[kind].length);
  if (empty) return [element("p", { class: "lacking" }, `No ${FILTERS[empty]} match your choice.`)];
  const columns = boardColumns();
  const rankAt = (place) => columns[1].cells[place].value ?? Infinity;
  const places = [...chosen.among.keys()].filter((at) => !chosen.hide.includes(chosen.among[at]));
  const table = computedTable({
    name: "chosen_leaderboard",
    about: narrowed.flatMap(stemsOf),
    title: withThresholds(`Leaderboard ${narrowed.map(choicePhrase).join(", ")}`, itemsOf("by")),
    note: columns.flatMap(({ note }) => note?.trim() ?? []).join(" "),
    columns,
    rows: places.sort((a, b) => rankAt(a) - rankAt(b)).map((at) => columns.map((x) => x.cells[at])),
  });
  const scope = "Only this table follows your choice. The rest of the page is on the whole study.";
  return [table, element("p", { class: "note" }, scope), sameByCommand(narrowed)];
}

function startLeaderboard() {
  const menus = Object.keys(FILTERS).map(filterMenu);
  explore("explore-leaderboard", ["Rank your own case:", ...menus], leaderboardParts);
}
