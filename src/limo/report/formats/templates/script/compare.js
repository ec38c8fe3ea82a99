// The methods in order on a dataset, and two methods head to head.

/** A method's {mean, std, splits}, or undefined if it has no mean. */
function resultOf(dataset, measure, method, source = data.results) {
  const stored = source[`${dataset}/${measure}/${method}`];
  return stored && { mean: stored[0], std: stored[1], splits: stored.slice(2) };
}

/** Each one's rank, where a higher merit is better. Ties share the mean rank. */
function ranksOf(merits) {
  const countOf = (test) => merits.filter(test).length;
  return merits.map((own) => {
    const [ahead, tied] = [countOf((other) => other > own), countOf((other) => other === own)];
    return tied ? ahead + (tied + 1) / 2 : Infinity;
  });
}

/** As `decimals_for` in cells.py. */
function decimalsFor(values) {
  const largest = Math.max(...values.filter(Number.isFinite).map(Math.abs));
  if (chosen.digits) return MORE_DECIMALS;
  return largest < 0.1 ? 4 : largest < 10 ? 3 : largest < 100 ? 2 : 1;
}

const directed = (measure) => `${measure.name} ${measure.better > 0 ? "↑" : "↓"}`;

/** As `View.heading`. */
const withThresholds = (text, measures) =>
  measures.some(({ thresholded }) => thresholded) ? `${text}, with ${names.view}` : text;

function orderTable() {
  const measure = names.measures[chosen.measure];
  const results = names.methods.map((_, method) => resultOf(chosen.dataset, chosen.measure, method));
  const merits = results.map((result) => measure.better * result?.mean);
  const ranks = ranksOf(merits);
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
    about: [itemOf("dataset"), measure],
    title: withThresholds(`The methods in order on ${nameOf("dataset")}, by ${directed(measure)}`, [
      measure,
    ]),
    note: "Mean and standard deviation (SD) over splits. Ties share the mean rank.",
    columns: ["Method", "Rank", "Mean", "SD", "Behind"].map((heading) => ({ heading })),
    rows,
  });
}

/** The methods with the best mean for the chosen measure and dataset, as a phrase. */
function bestMean(source) {
  const { better } = names.measures[chosen.measure];
  const result = (_, method) => resultOf(chosen.dataset, chosen.measure, method, source);
  const merits = names.methods.map(result).map((found) => better * found?.mean);
  const best = Math.max(...merits.filter(Number.isFinite));
  const who = names.methods.filter((_, method) => merits[method] === best).map(({ name }) => name);
  const entrants = merits.filter(Number.isFinite).length;
  return { who: who.join(" and "), mean: fixed(better * best, decimalsFor(merits)), entrants };
}

/** A sentence, if the same methods take part with the other thresholds and another one wins. */
function otherWinner() {
  const [main, other] = [bestMean(data.results), bestMean(data.otherResults)];
  if (other.entrants !== main.entrants || other.who === main.who) return "";
  return `With ${names.otherView}, ${other.who} is best.`;
}

function shortAnswer() {
  const { who, mean } = bestMean(data.results);
  if (!who || names.methods.length < 2) return [];
  const best = `The best ${nameOf("measure")} on ${nameOf("dataset")} is ${mean}, by ${who}`;
  const text = `${withThresholds(best, [itemOf("measure")])}. ${otherWinner()} `;
  const link = element("a", { href: "#explore-order", class: "whole" }, "All in order →");
  return [element("p", {}, text, link)];
}

function orderParts() {
  const caveat = `The best method depends on the thresholds. ${otherWinner()}`;
  return [...(otherWinner() ? [element("p", { class: "caution" }, caveat)] : []), orderTable()];
}

/** Half the width of the 95% interval, as `corrected_t_test` in resampled.py gives it. */
function reachOf(differences, testShare) {
  const n = differences.length;
  const mean = meanOf(differences);
  const variance = sum(differences.map((value) => (value - mean) ** 2)) / (n - 1);
  return data.criticalT[n] * Math.sqrt(variance * (1 / n + testShare / (1 - testShare)));
}

/** `winner` is 1 if the chosen method is significantly better, -1 if the rival is, and else 0. */
function duel(dataset, measure, source = data.results) {
  const [first, second] = [chosen.method, chosen.rival].map((method) =>
    resultOf(dataset, measure, method, source),
  );
  const difference = first?.mean - second?.mean;
  const gaps = second && first?.splits.map((value, split) => value - second.splits[split]);
  const { testShare, repeatedSplits } = names.datasets[dataset];
  const distinct = gaps?.filter((_, split) => !repeatedSplits.includes(split));
  const reach = gaps ? reachOf(distinct, testShare) : NaN;
  const lead = names.measures[measure].better * difference;
  const tested = repeatedSplits.length && gaps ? names.measures[measure].better * meanOf(distinct) : lead;
  const winner = Math.abs(tested) > reach ? Math.sign(tested) : 0;
  const other = source === data.results && duel(dataset, measure, data.otherResults);
  const depends = other && !Number.isNaN(other.lead + lead) && other.winner !== winner;
  return { first, second, difference, reach, lead, winner, depends };
}

function duelCells({ first, second, difference, reach, lead, winner, depends }) {
  const decimals = decimalsFor([first?.mean, second?.mean]);
  const untested = Number.isNaN(reach) ? "not tested" : "no";
  const text = winner ? nameOf(winner > 0 ? "method" : "rival") : untested;
  return [
    numberCell(first?.mean, decimals, lead > 0),
    numberCell(second?.mean, decimals, lead < 0),
    numberCell(difference, decimals),
    numberCell(reach, decimals),
    { text, mark: depends ? "†" : undefined },
  ];
}

function tally(duels) {
  const side = (who, sign) => {
    const won = duels.filter(({ lead }) => sign * lead > 0);
    const clear = won.filter(({ winner }) => winner);
    return `${nameOf(who)} on ${won.length} (${clear.length} significantly)`;
  };
  return `${side("method", 1)}, and ${side("rival", -1)}`;
}

function duelTable({ kind, fixedItem, subject, labels, measures, duels }) {
  const headings = [kind, nameOf("method"), nameOf("rival"), "Difference", "±", "Clear lead"];
  const dagger = ` †: the outcome is another with ${names.otherView}.`;
  return computedTable({
    name: `head_to_head_${kind.toLowerCase()}s`,
    about: [itemOf("method"), itemOf("rival"), fixedItem],
    title: withThresholds(`${nameOf("method")} against ${nameOf("rival")} on ${subject}`, measures),
    note:
      `Better mean, of ${counted(duels.length, kind.toLowerCase())}: ${tally(duels)}. The ` +
      "difference is the first minus the second, ± its 95% interval by the corrected resampled " +
      "t-test. A lead is clear if it is significant, with no adjustment for the number of tests." +
      (duels.some(({ depends }) => depends) ? dagger : ""),
    columns: headings.map((heading) => ({ heading })),
    rows: duels.map((found, row) => [{ text: labels[row] }, ...duelCells(found)]),
  });
}

/** The two-sided p-value of a sign test. */
function signTest(wins, losses) {
  let [chance, tail] = [0.5 ** (wins + losses), 0];
  for (let count = 0; count <= Math.min(wins, losses); count++) {
    tail += chance;
    chance *= (wins + losses - count) / (count + 1);
  }
  return Math.min(1, 2 * tail);
}

/** Measures overlap, so each dataset counts once: for the method that wins more of them. */
function verdict() {
  const byDataset = names.datasets.map((_, dataset) =>
    DEFAULTS.by.map((measure) => duel(dataset, measure)).filter(({ lead }) => !isNaN(lead)),
  );
  const balances = byDataset.map((duels) => sum(duels.map(({ lead }) => Math.sign(lead))));
  const [wins, losses] = [1, -1].map((sign) => balances.filter((x) => sign * x > 0).length);
  const [p, ahead] = [signTest(wins, losses), nameOf(wins > losses ? "method" : "rival")];
  let answer = `${ahead} is ahead, but not significantly.`;
  if (p < 0.05) answer = `${ahead} is better.`;
  const isTested = balances.length >= names.minDatasets;
  if (!isTested) answer = `${ahead} is ahead, on too few datasets for a test.`;
  if (wins === losses) answer = "Neither is ahead.";
  const test = isTested ? ` (sign test, p ${p < 0.001 ? "< 0.001" : `= ${fixed(p, 3)}`})` : "";
  const evidence =
    `${nameOf("method")} wins more measures on ${wins} of ${counted(balances.length, "dataset")}, ` +
    `and ${nameOf("rival")} on ${losses}${test}. ` +
    `Of ${counted(byDataset.flat().length, "comparison")}, one for each dataset and ` +
    `${DEFAULTS.by.length < names.measures.length ? "main " : ""}measure, ` +
    `the better mean goes to ${tally(byDataset.flat())}. ` +
    "These counts are not adjusted for the number of tests.";
  const lead = element("b", {}, `${withThresholds("Overall", names.measures)}: ${answer} `);
  return element("p", { id: "verdict", class: "lead" }, lead, evidence);
}

function duelParts() {
  if (chosen.method === chosen.rival) return [element("p", {}, "Choose two different methods.")];
  const overDatasets = duelTable({
    kind: "Dataset",
    fixedItem: itemOf("measure"),
    subject: directed(itemOf("measure")),
    labels: names.datasets.map(({ name }) => name),
    measures: [itemOf("measure")],
    duels: names.datasets.map((_, dataset) => duel(dataset, chosen.measure)),
  });
  const overMeasures = duelTable({
    kind: "Measure",
    fixedItem: itemOf("dataset"),
    subject: nameOf("dataset"),
    labels: names.measures.map(directed),
    measures: names.measures,
    duels: names.measures.map((_, measure) => duel(chosen.dataset, measure)),
  });
  return [verdict(), overDatasets, overMeasures];
}

function startComparing() {
  const question = [choiceMenu("Which is best by", "measure"), choiceMenu("on", "dataset")];
  explore("explore-answer", question, shortAnswer);
  explore("explore-order", [], orderParts);
  const menus = [choiceMenu("Compare", "method"), choiceMenu("with", "rival")];
  explore("explore-head-to-head", menus, duelParts);
}
