// Two methods head to head: the chosen method, and its rival.

const SIGNIFICANCE_LEVEL = 0.05;
/** A lead is positive for the chosen method, and negative for its rival. */
const SIDES = { method: 1, rival: -1 };
const nameOfSide = (lead) => nameOf(lead > 0 ? "method" : "rival");

/** The corrected resampled t-test of paired differences, as in resampled.py. */
function correctedTTest(differences, testShare) {
  const n = differences.length;
  const mean = meanOf(differences);
  const variance = sum(differences.map((value) => (value - mean) ** 2)) / (n - 1);
  const standardError = Math.sqrt(variance * (1 / n + testShare / (1 - testShare)));
  const halfWidth = data.criticalT[n] * standardError;
  return { mean, halfWidth, isSignificant: Math.abs(mean) > halfWidth };
}

/** The two-sided p-value of a sign test. */
function signTest(wins, losses) {
  let chance = 0.5 ** (wins + losses);
  let tail = 0;
  for (let count = 0; count <= Math.min(wins, losses); count++) {
    tail += chance;
    chance *= (wins + losses - count) / (count + 1);
  }
  return Math.min(1, 2 * tail);
}

/**
 * The two methods on one dataset and measure, with the thresholds of `source`.
 * `lead` is NaN if one has no mean. `winner` is the side that is significantly better, or 0.
 */
function compareOn(dataset, measure, source) {
  const first = resultOf(dataset, measure, chosen.method, source);
  const second = resultOf(dataset, measure, chosen.rival, source);
  const { better } = names.measures[measure];
  const difference = first?.mean - second?.mean;
  const means = { first: first?.mean, second: second?.mean, difference, lead: better * difference };
  if (!first || !second) return { ...means, halfWidth: NaN, winner: 0 };

  const { testShare, repeatedSplits } = names.datasets[dataset];
  // A split that repeats an earlier one is no new evidence.
  const differences = first.splits
    .map((value, split) => value - second.splits[split])
    .filter((_, split) => !repeatedSplits.includes(split));
  const { mean, halfWidth, isSignificant } = correctedTTest(differences, testShare);
  // Means that tie may still differ by rounding in each split.
  const winner = isSignificant && difference !== 0 ? Math.sign(better * mean) : 0;
  return { ...means, halfWidth, winner };
}

/** The same with the report's thresholds, and whether the other thresholds give another winner. */
function comparison(dataset, measure) {
  const main = compareOn(dataset, measure, data.results);
  const other = compareOn(dataset, measure, data.otherResults);
  const hasBoth = !Number.isNaN(main.lead) && !Number.isNaN(other.lead);
  return { ...main, dependsOnThresholds: hasBoth && other.winner !== main.winner };
}

function comparisonCells({ first, second, difference, halfWidth, lead, winner, dependsOnThresholds }) {
  const decimals = decimalsFor([first, second]);
  const noWinner = Number.isNaN(halfWidth) ? "not tested" : "no";
  return [
    numberCell(first, decimals, lead > 0),
    numberCell(second, decimals, lead < 0),
    numberCell(difference, decimals),
    numberCell(halfWidth, decimals),
    { text: winner ? nameOfSide(winner) : noWinner, mark: dependsOnThresholds ? "†" : undefined },
  ];
}

/** Such as "br on 3 (1 significantly), and gfm on 2 (0 significantly)". */
function winsPhrase(comparisons) {
  const phrases = Object.values(SIDES).map((side) => {
    const won = comparisons.filter(({ lead }) => Math.sign(lead) === side);
    const significant = won.filter(({ winner }) => winner);
    return `${nameOfSide(side)} on ${won.length} (${significant.length} significantly)`;
  });
  return phrases.join(", and ");
}

/** A row for each dataset or for each measure, as `kind` says. The other one is `fixedItem`. */
function comparisonTable({ kind, fixedItem, subject, labels, measures, comparisons }) {
  const headings = [kind, nameOf("method"), nameOf("rival"), "Difference", "±", "Clear lead"];
  const hasDagger = comparisons.some(({ dependsOnThresholds }) => dependsOnThresholds);
  return computedTable({
    name: `head_to_head_${kind.toLowerCase()}s`,
    about: [itemOf("method"), itemOf("rival"), fixedItem],
    title: withThresholds(`${nameOf("method")} against ${nameOf("rival")} on ${subject}`, measures),
    note:
      `Better mean, of ${counted(comparisons.length, kind.toLowerCase())}: ` +
      `${winsPhrase(comparisons)}. The difference is the first minus the second, ± its 95% ` +
      "interval by the corrected resampled t-test. A lead is clear if it is significant, with no " +
      "adjustment for the number of tests." +
      (hasDagger ? ` †: the outcome is another with ${names.otherView}.` : ""),
    columns: headings.map((heading) => ({ heading })),
    rows: comparisons.map((found, row) => [{ text: labels[row] }, ...comparisonCells(found)]),
  });
}

/** `p` is undefined if the datasets are too few for a test. */
function verdictSentence(wins, losses, p) {
  if (wins === losses) return "Neither is ahead.";
  const ahead = nameOfSide(wins - losses);
  if (p === undefined) return `${ahead} is ahead, on too few datasets for a test.`;
  return p < SIGNIFICANCE_LEVEL ? `${ahead} is better.` : `${ahead} is ahead, but not significantly.`;
}

/** Measures overlap, so each dataset counts once: for the method that wins more of them. */
function verdict() {
  const mainMeasures = DEFAULTS.by;
  const byDataset = names.datasets.map((_, dataset) =>
    mainMeasures.map((measure) => comparison(dataset, measure)).filter(({ lead }) => !isNaN(lead)),
  );
  const netWins = byDataset.map((own) => sum(own.map(({ lead }) => Math.sign(lead))));
  const wins = netWins.filter((net) => net > 0).length;
  const losses = netWins.filter((net) => net < 0).length;
  const p = byDataset.length >= names.minDatasets ? signTest(wins, losses) : undefined;

  const test = p === undefined ? "" : ` (sign test, p ${p < 0.001 ? "< 0.001" : `= ${fixed(p, 3)}`})`;
  const evidence =
    `${nameOf("method")} wins more measures on ${wins} of ${counted(byDataset.length, "dataset")}, ` +
    `and ${nameOf("rival")} on ${losses}${test}. ` +
    `Of ${counted(byDataset.flat().length, "comparison")}, one for each dataset and ` +
    `${mainMeasures.length < names.measures.length ? "main " : ""}measure, ` +
    `the better mean goes to ${winsPhrase(byDataset.flat())}. ` +
    "These counts are not adjusted for the number of tests.";
  const answer = `${withThresholds("Overall", names.measures)}: ${verdictSentence(wins, losses, p)} `;
  return element("p", { id: "verdict", class: "lead" }, element("b", {}, answer), evidence);
}

function headToHeadParts() {
  if (chosen.method === chosen.rival) return [element("p", {}, "Choose two different methods.")];
  const overDatasets = comparisonTable({
    kind: "Dataset",
    fixedItem: itemOf("measure"),
    subject: directed(itemOf("measure")),
    labels: names.datasets.map(({ name }) => name),
    measures: [itemOf("measure")],
    comparisons: names.datasets.map((_, dataset) => comparison(dataset, chosen.measure)),
  });
  const overMeasures = comparisonTable({
    kind: "Measure",
    fixedItem: itemOf("dataset"),
    subject: nameOf("dataset"),
    labels: names.measures.map(directed),
    measures: names.measures,
    comparisons: names.measures.map((_, measure) => comparison(chosen.dataset, measure)),
  });
  return [verdict(), overDatasets, overMeasures];
}

function startComparing() {
  const menus = [choiceMenu("Compare", "method"), choiceMenu("with", "rival")];
  explore("explore-head-to-head", menus, headToHeadParts);
}
