// Each label's precision, recall and F1 against its frequency.

const LABEL_SCORES = ["precision", "recall", "F1"];

/** The chosen method's scores on the chosen dataset, the most frequent label first. */
function labelScores() {
  const labels = data.labels[chosen.dataset];
  const counts = labels?.methods[chosen.labels];
  const scores = (name, label) => {
    const [predicted, correct] = [counts.predicted[label], counts.correct[label]];
    const [frequency, positives] = [labels.frequencies[label], labels.positives[label]];
    const [precision, recall] = [correct / predicted, correct / positives];
    const F1 = (2 * correct) / (predicted + positives);
    return { name, frequency, positives, precision, recall, F1 };
  };
  return counts && labels.names.map(scores).sort((a, b) => b.frequency - a.frequency);
}

const labelsAbout = () => [itemOf("dataset"), itemOf("labels")];

function labelAxes(x, y, lowestPower, score) {
  const middle = (PLOT.left + PLOT.right) / 2;
  const lines = [];
  const texts = [
    { x: middle, y: PLOT.bottom + 33, content: "share of training rows" },
    { x: middle, y: PLOT.bottom + 48, content: `(with ${names.labelView})` },
    { x: 12, y: y(0.5), content: score, upright: true },
  ];
  for (let power = lowestPower; power <= 0; power++) {
    const at = x(10 ** power);
    const percent = `${(10 ** (power + 2)).toFixed(Math.max(0, -power - 2))}%`;
    lines.push([[at, PLOT.top], [at, PLOT.bottom]]);
    texts.push({ x: at - (power ? 0 : 4), y: PLOT.bottom + 16, content: percent });
  }
  for (const value of [0, 0.5, 1]) {
    lines.push([[PLOT.left, y(value)], [PLOT.right, y(value)]]);
    texts.push({ x: PLOT.left - 14, y: y(value) + 4, content: `${value}` });
  }
  return { lines, texts };
}

function labelFigure(labels, score) {
  const seen = labels.filter(({ frequency }) => frequency > 0);
  const shown = seen.filter((label) => Number.isFinite(label[score]));
  const lowestPower = Math.min(-1, Math.floor(Math.log10(seen.at(-1)?.frequency ?? 1)));
  const x = (share) => PLOT.right - ((PLOT.right - PLOT.left) * Math.log10(share)) / lowestPower;
  const y = (value) => PLOT.bottom - (PLOT.bottom - PLOT.top) * value;
  const points = shown.map((label) => ({
    x: x(label.frequency).toFixed(1),
    y: y(label[score]).toFixed(1),
    hint: `${label.name}: ${label[score].toFixed(3)}`,
  }));
  const plot = { ...labelAxes(x, y, lowestPower, score), points };
  let caption =
    `Each label's ${score}, by ${nameOf("labels")} on ${nameOf("dataset")}, ` +
    `with ${names.labelView}.`;
  if (shown.length < labels.length) {
    const left = counted(labels.length - shown.length, "label");
    caption += ` Not shown: ${left} with 0/0 or with no training row.`;
  }
  const [svg, stem] = [scatterSvg(plot, score), fileStem(`label_${score.toLowerCase()}`, labelsAbout())];
  return element(
    "figure",
    {},
    svg,
    element("figcaption", { class: "note" }, caption),
    figureButtons(stem, svgUrl(new XMLSerializer().serializeToString(svg)), () => scatterPdf(plot)),
  );
}

function labelTable(labels) {
  const decimals = chosen.digits ? MORE_DECIMALS : 3;
  return computedTable({
    name: "labels",
    about: labelsAbout(),
    title: `Each label of ${nameOf("dataset")}, by ${nameOf("labels")}, with ${names.labelView}`,
    note:
      "Frequency is the share of training rows. Positives are test rows, summed over the splits. " +
      "n/a is 0/0.",
    columns: [
      { heading: "Label" },
      ...["Frequency", "Positives"].map((heading) => ({ heading, better: 0 })),
      ...["Precision", "Recall", "F1"].map((heading) => ({ heading, better: 1 })),
    ],
    rows: labels.map((label) => [
      { text: label.name },
      { text: `${(100 * label.frequency).toFixed(2)}%`, value: label.frequency },
      numberCell(label.positives, 0),
      ...LABEL_SCORES.map((score) => numberCell(label[score], decimals)),
    ]),
  });
}

function labelParts() {
  const labels = labelScores();
  if (!labels) {
    return [element("p", {}, `${nameOf("labels")} has no counts for ${nameOf("dataset")}.`)];
  }
  const figures = LABEL_SCORES.map((score) => labelFigure(labels, score));
  return [element("div", { class: "figures three" }, ...figures), labelTable(labels)];
}

function startLabels() {
  explore("explore-labels", [choiceMenu("Each label, by", "labels")], labelParts);
}
