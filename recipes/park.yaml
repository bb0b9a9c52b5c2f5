description: Is it the disease, or age, sex and the clinic? The voice among comparable people, and what it adds.
dataset: park
primary: auto
pipelines:
  - models: [auto]
  - steps:
      - one_of: [none, residualize]
      - standard
    models: [logistic, svm, extra_trees]
  - with_covariates: true
    steps: [standard]
    models: [logistic]
# With 1,244 subjects one repeat is exact enough. `--set cv.folds=site` tests on whole unseen studies.
cv: {folds: 5, repeats: 1}
