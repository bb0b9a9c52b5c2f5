description: Whether experts rate a phonation acceptable, in patients that the model has not heard.
dataset: lsvt
steps: [standard]
models: [logistic, svm, random_forest]
