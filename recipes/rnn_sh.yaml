description: Fujita et al.'s RNN-SH against LSTM and GRU, reading a table's row as a sequence.
dataset: oxford
steps: [minmax, ros]
models:
  # As in the paper: 50 epochs, of which the best on held-out subjects is kept.
  - lstm: &training
      name: lstm_sequence
      layout: sequence
      layers: {one_of: [1, 2]}
      epochs: 50
      patience: 50
      batch_size: 27
      dropout: 0.5
  - gru: {<<: *training, name: gru_sequence}
  - rnn_sh: {<<: *training, name: rnn_sh, activation: {one_of: [tanh, relu]}}
  # The model that the paper puts forward.
  - rnn_sh: {<<: *training, name: rnn_sh_256, activation: tanh, layers: 1, units: 256}

paper:
  citation: Fujita et al. 2021, Applied Sciences 11(10):4361, doi:10.3390/app11104361
  dataset: their own recordings, which are not public
  test_share: 0.23
  metric: accuracy
  claims:  # the test sets' means: of the paper's main model, then of each cell with 64 units
    - {steps: [minmax, ros], model: {rnn_sh: {layers: 1, activation: tanh, units: 256}}, protocol: subjects,
       scores: {accuracy: 0.700, macro_f1: 0.693, mcc: 0.417}, source: Table 1}
    - {steps: [minmax, ros], model: {lstm: {layers: 1}}, protocol: subjects,
       scores: {accuracy: 0.661, macro_f1: 0.655, mcc: 0.334}, source: Table 1}
    - {steps: [minmax, ros], model: {lstm: {layers: 2}}, protocol: subjects,
       scores: {accuracy: 0.667, macro_f1: 0.660, mcc: 0.343}, source: Table 1}
    - {steps: [minmax, ros], model: {gru: {layers: 1}}, protocol: subjects,
       scores: {accuracy: 0.661, macro_f1: 0.653, mcc: 0.337}, source: Table 1}
    - {steps: [minmax, ros], model: {gru: {layers: 2}}, protocol: subjects,
       scores: {accuracy: 0.656, macro_f1: 0.650, mcc: 0.316}, source: Table 1}
    - {steps: [minmax, ros], model: {rnn_sh: {layers: 1, activation: tanh, units: 64}}, protocol: subjects,
       scores: {accuracy: 0.633, macro_f1: 0.618, mcc: 0.282}, source: Table 1}
    - {steps: [minmax, ros], model: {rnn_sh: {layers: 2, activation: tanh, units: 64}}, protocol: subjects,
       scores: {accuracy: 0.561, macro_f1: 0.523, mcc: 0.163}, source: Table 1}
    - {steps: [minmax, ros], model: {rnn_sh: {layers: 1, activation: relu, units: 64}}, protocol: subjects,
       scores: {accuracy: 0.678, macro_f1: 0.652, mcc: 0.358}, source: Table 1}
    - {steps: [minmax, ros], model: {rnn_sh: {layers: 2, activation: relu, units: 64}}, protocol: subjects,
       scores: {accuracy: 0.667, macro_f1: 0.653, mcc: 0.354}, source: Table 1}
