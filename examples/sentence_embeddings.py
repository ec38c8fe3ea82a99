"""
Sentence embeddings beside TF-IDF
=================================

limo turns a text into TF-IDF features, which count its words. A pretrained network can also turn
it into an *embedding*: a short list of numbers that stands for its meaning. Here we give limo both,
and ask whether that helps on GoEmotions, a set of 54,263 comments with 28 emotions as labels
(Demszky et al., 2020).

This example needs the internet and two packages that limo does not need, so the manual shows the
results of an earlier run. It takes about twenty minutes on two cores.

.. code-block:: sh

   pip install torch sentence-transformers
   python examples/sentence_embeddings.py
"""

# %%
# The encoder is not trained on our rows or labels. So it is fair to embed the training rows and
# the test rows together.
import subprocess
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
from sentence_transformers import SentenceTransformer

from limo.datasets import load

# sphinx_gallery_thumbnail_path = "images/sentence_embeddings.png"

data = load("goemotions")
texts = data.texts["text"]
encoder = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
embeddings = encoder.encode(texts, show_progress_bar=True)

# %%
# To limo, the embeddings are ordinary columns of numbers. We save them beside the texts and the
# labels, and keep the dataset's own division into training and test rows.
table = pd.DataFrame(embeddings).add_prefix("embedding_")
table["text"] = texts
table[[f"emotion_{name}" for name in data.label_names]] = data.Y

folder = Path(__file__).parent
(folder / "data").mkdir(exist_ok=True)
table[~data.test_rows].to_parquet(folder / "data/train.parquet", index=False)
table[data.test_rows].to_parquet(folder / "data/test.parquet", index=False)

# %%
# The study has two datasets, which differ only in the embeddings. It takes AutoStack's results
# without them from a published study, and trains the rest.
#
# .. literalinclude:: ../../examples/sentence_embeddings.yaml
#    :language: yaml
config = folder / "sentence_embeddings.yaml"
subprocess.run([sys.executable, "-m", "limo", "run", config], check=True)

# %%
# Now we plot what each method gains from the embeddings.
summary = pd.read_csv(folder / "reports/embeddings/summary.csv")
means = summary.pivot(index="measure", columns=["dataset", "method"], values="mean")
means = means.loc[["precision_at_1", "ndcg_at_5", "instance_f1", "micro_f1", "macro_f1"]]
gains = means["with-embeddings"] - means["goemotions"]
axes = gains.plot.barh(figsize=(6, 3.5), xlabel="gain from the embeddings", ylabel="")
axes.invert_yaxis()
plt.tight_layout()
plt.show()

# %%
# .. image:: /images/sentence_embeddings.png
#    :alt: Both methods gain over 0.01 in precision at 1 and in nDCG at 5. In macro-F1, AutoStack
#          gains 0.003, and logistic regression loses 0.005.
#
# The embeddings help both methods to rank a comment's emotions. They do little for macro-F1, in
# which the rare emotions count as much as the common ones. AutoStack's macro-F1 goes from 0.488 to
# 0.491, so **it stays behind the 0.503 of a fine-tuned BERT** (see :doc:`/results/standard`).
# Each value comes from one run on one split, so a difference as small as that gain may be chance.
