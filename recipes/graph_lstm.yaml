description: Almasoud et al.'s LDA, sparse autoencoder and graph LSTM, with their comparisons.
dataset: oxford
pipelines:
  # The paper's pipeline; with PCA for LDA; and with neither, since LDA leaves the rest one number to work with.
  - steps: [minmax, {one_of: [lda, pca, none]}, sparse_autoencoder]
    models: [graph_lstm]
  - steps: [minmax, lda, ica]
    models: [graph_lstm]
  - steps: [minmax]
    models: [mlp, knn, random_forest]
  - steps: [minmax, pca]
    models: [svm]

paper:
  citation: Almasoud et al. 2022, CMC 72(1):871, doi:10.32604/cmc.2022.024596
  test_share: 0.2
  splits: 10
  metric: accuracy
  claims:
    - steps: [minmax, lda, sparse_autoencoder]
      model: graph_lstm
      scores: {accuracy: 0.954, f1: 0.934, mcc: 0.865}
      source: section 6
    - steps: [minmax, lda, sparse_autoencoder]
      model: graph_lstm
      scores: {accuracy: 0.912, f1: 0.850, mcc: 0.352}
      source: section 5.3
    - steps: [minmax, lda, sparse_autoencoder]
      model: graph_lstm
      scores: {accuracy: 0.935}
      source: section 5.3, in the comparison with PCA
