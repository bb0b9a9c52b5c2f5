description: Haldar's swarm-trained network, against the same network trained by gradient.
dataset: oxford
steps: [minmax]  # to between 0 and 1, as in section II
models:
  - pso_mlp
  - pso_mlp: {finetune: 100}
  - mlp: {name: gradient_mlp, units: 10, layers: 1, activation: tanh, learning_rate: 0.01, epochs: 200, patience: 20}

paper:
  citation: Haldar 2016, IOSR Journal of Computer Engineering 18(5) VI
  test_share: 0.3
  splits: 10
  metric: accuracy
  claims:
    - {steps: [minmax], model: mlp, scores: {accuracy: 0.897}, source: section IV}
    # The copy of the paper that we could get lacks the figures of this table.
    - {steps: [minmax], model: pso_mlp, scores: {accuracy: null}, source: Table III}
