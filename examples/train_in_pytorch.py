"""Train a small PyTorch network on pdbench's folds, and write its predictions. It does not import pdbench.

pdbench folds oxford --rows > folds.csv
python examples/train_in_pytorch.py datasets/oxford.csv folds.csv predictions.csv
pdbench score classical predictions.csv --name pytorch
"""

import sys

import pandas as pd
import torch

table_file, folds_file, output_file = sys.argv[1:]
features = torch.tensor(pd.read_csv(table_file).drop(columns=["subject", "status"]).to_numpy("float32"))
plan = pd.read_csv(folds_file)

for (repeat, fold), test in plan.groupby(["repeat", "fold"]):
    training = plan[(plan["repeat"] == repeat) & (plan["fold"] != fold)]
    X, y = features[training["row"].tolist()], torch.tensor(training["label"].to_numpy("float32"))
    mean, spread = X.mean(0), X.std(0)  # of the training subjects only

    torch.manual_seed(0)
    network = torch.nn.Sequential(torch.nn.Linear(X.shape[1], 16), torch.nn.ReLU(), torch.nn.Linear(16, 1))
    optimizer = torch.optim.AdamW(network.parameters(), lr=0.01)
    for _ in range(50):
        optimizer.zero_grad()
        torch.nn.functional.binary_cross_entropy_with_logits(network((X - mean) / spread)[:, 0], y).backward()
        optimizer.step()

    logits = network((features[test["row"].tolist()] - mean) / spread)[:, 0]
    plan.loc[test.index, "probability"] = logits.sigmoid().tolist()

plan.to_csv(output_file, index=False)
