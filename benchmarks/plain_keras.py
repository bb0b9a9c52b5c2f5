"""The script that a researcher would write: stock Keras layers, `fit` on each fold, all cores.

python benchmarks/plain_keras.py TABLE.csv MODEL LAYOUT EPOCHS [TARGET]
"""

import sys

import keras
import numpy as np
from keras import layers

HEADS = {
    "binary": ("sigmoid", "binary_crossentropy"),
    "multiclass": ("softmax", "sparse_categorical_crossentropy"),
    "continuous": ("linear", "mse"),
}


class SechCell(layers.Layer):
    def __init__(self, units):
        super().__init__()
        self.state_size, self.dense = units, layers.Dense(units)
        self.a = self.add_weight((), "ones")

    def build(self, shape):
        self.dense.build(shape)

    def call(self, x, states):
        state = self.dense(x) + states[0] / keras.ops.cosh(self.a * states[0])
        return keras.ops.tanh(state), [state]


def hidden_layers(model):
    if model == "lstm":
        return [layers.LSTM(64)]
    if model == "rnn_sh":
        return [layers.RNN(SechCell(64))]
    return [
        layers.LSTM(1000, activation="relu", return_sequences=True),
        layers.LSTM(1000, activation="relu", return_sequences=True),
        layers.Dropout(0.1),
        layers.GRU(256, reset_after=False),
        layers.Dense(128, "relu"),
        layers.Dense(128, "relu"),
    ]


def fit_and_predict(model, layout, epochs, X, y, test, target="binary"):
    X, test = (np.expand_dims(rows, 1 if layout == "vector" else 2).astype("float32") for rows in (X, test))
    activation, loss = HEADS[target]
    head = layers.Dense(int(y.max()) + 1 if target == "multiclass" else 1, activation)
    network = keras.Sequential([keras.Input(X.shape[1:]), *hidden_layers(model), head])
    network.compile("adam", loss)
    network.fit(X, y, epochs=epochs, batch_size=32, verbose=0)
    output = network.predict(test, verbose=0)
    return output if target == "multiclass" else output[:, 0]


def main(path, model, layout, epochs, target="binary"):
    """Prints the accuracy, or for a score the mean absolute error."""
    import pandas as pd
    from imblearn.over_sampling import RandomOverSampler
    from sklearn.preprocessing import MinMaxScaler

    table = pd.read_csv(path)
    X, y, figures = table.filter(regex="^x").to_numpy(), table["label"].to_numpy(), []
    for _, folds in table.filter(regex="^fold_").items():
        for fold in sorted(set(folds)):
            test = (folds == fold).to_numpy()
            scaler = MinMaxScaler().fit(X[~test])
            rows, labels = scaler.transform(X[~test]), y[~test]
            centre, spread = labels.mean(), labels.std()
            if target == "continuous":
                labels = (labels - centre) / spread
            else:
                rows, labels = RandomOverSampler(random_state=0).fit_resample(rows, labels)
            output = fit_and_predict(
                model, layout, int(epochs), rows, labels, scaler.transform(X[test]), target
            )
            if target == "continuous":
                figures.extend(np.abs(output * spread + centre - y[test]))
            else:
                figures.extend((output > 0.5 if target == "binary" else output.argmax(1)) == y[test])
    print(np.mean(figures))


if __name__ == "__main__":
    main(*sys.argv[1:])
