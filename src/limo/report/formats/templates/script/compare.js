// The methods in order on a dataset, and two methods head to head.

/** A method's {mean, std, splits}, or undefined if it has no mean. */
function resultOf(dataset, measure, method, likeForLike = chosen.likeForLike) {
  const usesThreshold = data.likeForLikeMeasures.includes(measure);
  const source = likeForLike && usesThreshold ? data.likeForLike : data.protocol;
  const stored = source[`${dataset}/${measure}/${method}`];
  return stored && { mean: stored[0], std: stored[1], splits: stored.slice(2) };
}

/** As `decimals_for` in cells.py. */
function decimalsFor(values) {
  const largest = Math.max(...values.filter(Number.isFinite).map(Math.abs));
  if (chosen.digits) return MORE_DECIMALS;
  return largest < 0.1 ? 4 : largest < 10 ? 3 : largest < 100 ? 2 : 1;
}

const directed = (measure) => `${measure.name} ${measure.better > 0 ? "↑" : "↓"}`;

function thresholdNote() {
  if (!data.likeForLikeMeasures.length) return "";
  return chosen.likeForLike
    ? " All methods have the same threshold rule."
    : " Thresholds follow the study's protocol.";
}

function orderTable() {
  const measure = names.measures[chosen.measure];
  const results = names.methods.map((_, method) => resultOf(chosen.dataset, chosen.measure, method));
  const merits = results.map((result) => measure.better * result?.mean);
  const countOf = (test) => merits.filter(test).length;
  const ranks = merits.map((own) => {
    const [ahead, tied] = [countOf((other) => other > own), countOf((other) => other === own)];
    return tied ? ahead + (tied + 1) / 2 : Infinity;
  });
  const best = Math.max(...merits.filter(Number.isFinite));
  const decimals = decimalsFor(merits);
  const rows = shownMethods()
    .sort((a, b) => (ranks[a] > ranks[b]) - (ranks[a] < ranks[b]))
    .map((method) => [
      { text: names.methods[method].name },
      numberCell(ranks[method], ranks[method] % 1 ? 1 : 0),
      numberCell(results[method]?.mean, decimals, merits[method] === best),
      numberCell(results[method]?.std, decimals),
      numberCell(best - merits[method], decimals),
    ]);
  return computedTable({
    name: "order",
    title: `The methods in order on ${nameOf("dataset")}, by ${directed(measure)}`,
    note:
      "Mean and standard deviation (SD) over splits. The ranks count all " +
      `${names.methods.length} methods, and ties share the mean rank.${thresholdNote()}`,
    columns: ["Method", "Rank", "Mean", "SD", "Behind"].map((heading) => ({ heading })),
    rows,
  });
}

/** The methods with the best mean for the chosen measure and dataset, as a phrase. */
function bestMean(likeForLike) {
  const { better } = names.measures[chosen.measure];
  const result = (_, method) => resultOf(chosen.dataset, chosen.measure, method, likeForLike);
  const merits = names.methods.map(result).map((found) => better * found?.mean);
  const best = Math.max(...merits.filter(Number.isFinite));
  const who = names.methods.filter((_, method) => merits[method] === best).map(({ name }) => name);
  const entrants = merits.filter(Number.isFinite).length;
  return { who: who.join(" and "), mean: fixed(better * best, decimalsFor(merits)), entrants };
}

/** The best like-for-like mean, if the same methods take part and another one has it. */
function otherWinner() {
  const [own, fair] = [bestMean(false), bestMean(true)];
  return fair.entrants === own.entrants && fair.who !== own.who ? fair : undefined;
}

function shortAnswer() {
  const [own, fair] = [bestMean(false), otherWinner()];
  if (!own.who || names.methods.length < 2) return [];
  let text = `The best ${nameOf("measure")} on ${nameOf("dataset")} is ${own.mean}, by ${own.who}.`;
  if (fair) text += ` Like for like it is ${fair.mean}, by ${fair.who}.`;
  const link = element("a", { href: "#head-to-head", class: "whole" }, "All in order →");
  return [element("p", {}, element("b", {}, "Your choice. "), `${text} `, link)];
}

function orderParts() {
  const fair = otherWinner();
  const caveat = () =>
    `The best method depends on the thresholds. It is ${bestMean(false).who} under the study's ` +
    `protocol, and ${fair.who} like for like.`;
  return [...(fair ? [element("p", { class: "caution" }, caveat())] : []), orderTable()];
}

/** Half the width of the 95% interval, as `corrected_t_test` in resampled.py gives it. */
function reachOf(differences, testShare) {
  const n = differences.length;
  const mean = differences.reduce((sum, value) => sum + value) / n;
  const variance = differences.reduce((sum, value) => sum + (value - mean) ** 2, 0) / (n - 1);
  return data.criticalT[n] * Math.sqrt(variance * (1 / n + testShare / (1 - testShare)));
}

function duel(dataset, measure) {
  const [first, second] = [chosen.method, chosen.rival].map((n) => resultOf(dataset, measure, n));
  const difference = first?.mean - second?.mean;
  const gaps = second && first?.splits.map((value, split) => value - second.splits[split]);
  const reach = gaps ? reachOf(gaps, data.testShares[dataset]) : NaN;
  const lead = names.measures[measure].better * difference;
  return { first, second, difference, reach, lead, isSignificant: Math.abs(lead) > reach };
}

function duelCells({ first, second, difference, reach, lead, isSignificant }) {
  const decimals = decimalsFor([first?.mean, second?.mean]);
  const untested = Number.isNaN(reach) ? "not tested" : "no";
  return [
    numberCell(first?.mean, decimals, lead > 0),
    numberCell(second?.mean, decimals, lead < 0),
    numberCell(difference, decimals),
    numberCell(reach, decimals),
    { text: isSignificant ? nameOf(lead > 0 ? "method" : "rival") : untested },
  ];
}

function duelTable(name, subject, kind, labels, duels) {
  const tally = (who, sign) => {
    const won = duels.filter(({ lead }) => sign * lead > 0);
    const clear = won.filter(({ isSignificant }) => isSignificant);
    return `${nameOf(who)} on ${won.length} (${clear.length} significantly)`;
  };
  const headings = [kind, nameOf("method"), nameOf("rival"), "Difference", "±", "Clear lead"];
  return computedTable({
    name,
    title: `${nameOf("method")} against ${nameOf("rival")} on ${subject}`,
    note:
      `Better mean, of ${counted(duels.length, kind.toLowerCase())}: ${tally("method", 1)}, and ` +
      `${tally("rival", -1)}. The difference is the first minus the second, ± its 95% interval by ` +
      "the corrected resampled t-test. A lead is clear if it is significant, with no adjustment " +
      `for the number of tests.${thresholdNote()}`,
    columns: headings.map((heading) => ({ heading })),
    rows: duels.map((found, row) => [{ text: labels[row] }, ...duelCells(found)]),
  });
}

function duelTables() {
  if (chosen.method === chosen.rival) return [element("p", {}, "Choose two different methods.")];
  const overDatasets = names.datasets.map((_, dataset) => duel(dataset, chosen.measure));
  const overMeasures = names.measures.map((_, measure) => duel(chosen.dataset, measure));
  const measure = directed(names.measures[chosen.measure]);
  const datasets = names.datasets.map(({ name }) => name);
  const measures = names.measures.map(directed);
  return [
    duelTable("head_to_head_datasets", measure, "Dataset", datasets, overDatasets),
    duelTable("head_to_head_measures", nameOf("dataset"), "Measure", measures, overMeasures),
  ];
}

function thresholdSwitch() {
  const box = element("input", { type: "checkbox", name: "like-for-like" });
  box.addEventListener("change", () => choose({ likeForLike: box.checked }));
  followers.push(() => (box.checked = chosen.likeForLike));
  return element("label", {}, box, " Like for like: the same threshold rule for all methods");
}

/** Fills an explorer with `menus`, and under them with what `parts` gives for the choices. */
function explore(id, menus, parts) {
  const answer = element("div");
  byId(id)?.replaceChildren(element("p", { class: "menus" }, ...menus), answer);
  if (byId(id)) followers.push(() => answer.replaceChildren(...parts()));
}

function startComparing() {
  explore("explore-answer", [], shortAnswer);
  const switches = data.likeForLikeMeasures.length ? [thresholdSwitch()] : [];
  explore("explore-order", switches, orderParts);
  const menus = [methodMenu("Compare", "method"), methodMenu("with", "rival")];
  explore("explore-head-to-head", menus, duelTables);
}
