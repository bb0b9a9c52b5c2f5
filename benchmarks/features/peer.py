"""Each command as the script that a researcher would write with pandas, scikit-learn, matplotlib and FastAPI.

python peer.py COMMAND FOLDER

FOLDER holds table.csv, folds.csv and models.json. Each command imports only what it needs.
"""

import io
import json
import sys
from pathlib import Path

import pandas as pd

FOLDER = Path(sys.argv[2])


def read():
    table = pd.read_csv(FOLDER / "table.csv")
    return table, table.filter(regex="^x").to_numpy(), table["label"].to_numpy()


def pipelines():
    from imblearn.over_sampling import SMOTE
    from imblearn.pipeline import make_pipeline
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.linear_model import LogisticRegression
    from sklearn.preprocessing import StandardScaler

    models = {"logistic": LogisticRegression(max_iter=1000), "random_forest": RandomForestClassifier()}
    for name in json.loads((FOLDER / "models.json").read_text()):
        yield make_pipeline(StandardScaler(), SMOTE(), models[name])


def show():
    table, _, _ = read()
    print(table.groupby("label")["subject"].agg(["nunique", "size"]))
    print(table.isna().sum().sum(), table.filter(regex="^x").duplicated().sum())
    print(table.filter(regex="^x").corrwith(table["label"]).abs().max())


def audit():
    import numpy as np
    from sklearn.model_selection import GroupShuffleSplit, StratifiedShuffleSplit, cross_val_score

    table, X, y = read()
    labels = table.groupby("subject")["label"].first()
    shuffled = table["subject"].map(
        dict(zip(labels.index, np.random.default_rng(0).permutation(labels), strict=True))
    )
    rows = StratifiedShuffleSplit(5, test_size=0.2, random_state=0)
    subjects = list(GroupShuffleSplit(5, test_size=0.2, random_state=0).split(X, y, table["subject"]))
    for pipeline in pipelines():
        first = pipeline[-1], *pipeline[:-1].fit_resample(X, y), rows
        for *work, cv in (
            first,
            (pipeline, X, y, rows),
            (pipeline, X, shuffled, rows),
            (pipeline, X, y, subjects),
        ):
            print(cross_val_score(*work, cv=cv, n_jobs=-1, error_score="raise").mean())


def train():
    import joblib
    import numpy as np
    from sklearn.model_selection import cross_val_score

    _, X, y = read()
    folds = pd.read_csv(FOLDER / "folds.csv").to_numpy().T
    cv = [(np.flatnonzero(own != fold), np.flatnonzero(own == fold)) for own in folds for fold in set(own)]
    *_, pipeline = pipelines()
    print(cross_val_score(pipeline, X, y, cv=cv, scoring="roc_auc", n_jobs=-1, error_score="raise").mean())
    joblib.dump(pipeline.fit(X, y), FOLDER / "model.joblib")


def predictions():
    pd.read_parquet(FOLDER / "predictions.parquet").to_csv(sys.stdout, index=False)


def by_subject():
    stored = pd.read_parquet(FOLDER / "predictions.parquet")
    return stored.groupby(["entry", "repeat", "subject"])[["label", "probability"]].mean()


def scores(subjects):
    from sklearn import metrics

    def one(own):
        y, p = own["label"], own["probability"]
        called = (
            "accuracy_score",
            "balanced_accuracy_score",
            "recall_score",
            "f1_score",
            "matthews_corrcoef",
        )
        ranked = {"auc": metrics.roc_auc_score(y, p), "brier": metrics.brier_score_loss(y, p)}
        return pd.Series(ranked | {name: getattr(metrics, name)(y, p > 0.5) for name in called})

    return subjects.groupby(["entry", "repeat"]).apply(one).groupby("entry").mean()


def leaderboard():
    print(scores(by_subject()).to_string())


def report():
    from matplotlib.figure import Figure
    from sklearn.calibration import CalibrationDisplay
    from sklearn.metrics import ConfusionMatrixDisplay, RocCurveDisplay

    subjects, page = by_subject(), io.StringIO()
    page.write(scores(subjects).to_html())
    for _, own in subjects.groupby("entry"):
        figure, y, p = Figure(), own["label"], own["probability"]
        roc, calibration, confusion = figure.subplots(1, 3)
        RocCurveDisplay.from_predictions(y, p, ax=roc)
        CalibrationDisplay.from_predictions(y, p, ax=calibration)
        ConfusionMatrixDisplay.from_predictions(y, p > 0.5, ax=confusion)
        figure.savefig(page, format="svg")
    (FOLDER / "peer.html").write_text(page.getvalue())


def scored(model, table):
    result = table[["subject"]].assign(
        probability=model.predict_proba(table.filter(regex="^x").to_numpy())[:, 1]
    )
    return result.assign(subject_probability=result.groupby("subject")["probability"].transform("mean"))


def predict():
    import joblib

    scored(joblib.load(FOLDER / "model.joblib"), read()[0]).to_csv(sys.stdout)


def serve():
    import socket

    import joblib
    import uvicorn
    from fastapi import FastAPI, Request, Response

    app, model = FastAPI(), joblib.load(FOLDER / "model.joblib")
    app.get("/health")(lambda: "ok")

    @app.post("/predict")
    async def row(request: Request):
        return {"probability": model.predict_proba([list((await request.json())["features"].values())])[0, 1]}

    @app.post("/predict/table")
    async def table(request: Request):
        return Response(
            scored(model, pd.read_csv(io.BytesIO(await request.body()))).to_json(orient="records")
        )

    listener = socket.socket(proto=socket.IPPROTO_TCP)  # only so does asyncio turn off Nagle's delay
    listener.bind(("127.0.0.1", 0))
    listener.listen()
    print(f"Serving at http://127.0.0.1:{listener.getsockname()[1]}/", flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="error")).run([listener])


if __name__ == "__main__":
    globals()[sys.argv[1]]()
