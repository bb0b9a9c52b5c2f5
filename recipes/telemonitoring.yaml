description: Tsanas's estimate of total UPDRS from vowels recorded at home, on patients that the model has not heard.
dataset: telemonitoring
pipelines:
  - models: [{random_forest: {name: random_forest, n_estimators: 20}}]  # few trees, to keep the run short
  - {steps: [standard], models: [ridge]}
cv: {repeats: 2}

paper:
  citation: Tsanas et al. 2010, IEEE Transactions on Biomedical Engineering 57(4):884
  # The model and the splits are ours. Only the figure is the paper's.
  claims:
    - {model: random_forest, same_model: false, scores: {mae: 7.5}, source: the error that the paper reports}
