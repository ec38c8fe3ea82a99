study: embeddings
reuse: ../reports/published/standard
datasets:
  - {name: goemotions, label: TF-IDF}
  - name: with-embeddings
    label: TF-IDF and embeddings
    path: data/train.parquet
    test_path: data/test.parquet
    labels: emotion_*
    options: {text: text}
methods: [auto-stack, logistic]
