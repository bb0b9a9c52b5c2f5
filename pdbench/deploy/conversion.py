"""From a fitted pipeline to a bundle's parts. Only this module knows how the libraries lay out a fit."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from scipy.special import logit
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.feature_selection import SelectorMixin
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from pdbench.data import Dataset
from pdbench.deploy.stored import Blend, Scorer, Step, StoredPipeline
from pdbench.errors import InputError
from pdbench.fitting.auto import Ensemble
from pdbench.fitting.pipeline import Pipeline
from pdbench.fitting.portfolio import Boosted, Squash
from pdbench.methods.network_estimator import NetworkEstimator
from pdbench.methods.registry import Kind
from pdbench.models.platt import PlattClassifier
from pdbench.models.pso_mlp import SwarmMLP
from pdbench.parts.models import Constant, Kernel, Linear, Neighbours, Trees
from pdbench.parts.network import Network
from pdbench.parts.plugin import Plugin
from pdbench.parts.steps import Fill, Project, Rescale, Select, Standardize
from pdbench.steps.projections import ICA

TOLERANCE = 1e-5  # XGBoost adds up its trees in float32
_FIX = "A bundle holds no pickle: use a built-in method, or register one whose fitted attributes are arrays."


def convert(pipeline: Pipeline, checks: Iterable[Dataset], names: Mapping[type, str]) -> StoredPipeline:
    """The pipeline's stored form, once that has predicted the same on each of `checks`.

    `names` holds the registered name of each class that has one.
    """
    stored = _stored(pipeline, names)
    for data in checks:
        expected = pipeline.probability(data)
        try:
            same = np.abs(stored.pipeline.probability(data) - expected).max() <= TOLERANCE
        except (ValueError, TypeError, LookupError, AttributeError):
            same = False
        if not same:
            raise InputError(
                "once stored, it would not predict as it does now: it has a parameter or a method of its own "
                f"that a bundle cannot hold. {_FIX}"
            )
    return stored


def _stored(pipeline: Pipeline, names: Mapping[type, str]) -> StoredPipeline:
    fitted = pipeline.model
    if isinstance(fitted, Ensemble):
        members = [[_stored(own, names) for own in member] for member in fitted.members]
        model = Blend(members=members, weights=fitted.weights, slope=fitted.slope, intercept=fitted.intercept)
    else:
        (model,) = _parts(fitted, "model", names)
    steps = [part for step in pipeline.steps for part in _parts(step, "step", names)]
    copied = {name: getattr(pipeline, name) for name in ("inputs", "calibration", "most_recordings")}
    return StoredPipeline.model_validate({"steps": steps, "model": model, **copied})


def _parts(estimator: Any, kind: Kind, names: Mapping[type, str]) -> list[Any]:
    cause = f"a bundle has no form for it, and it is not registered with @register_{kind}"
    try:
        parts: list[Any] = _steps(estimator) if kind == "step" else list(filter(None, [_model(estimator)]))
        if parts:
            return parts
        if type(estimator) in names:
            return [Plugin.of(estimator, kind, names[type(estimator)])]
    except TypeError as error:
        cause = str(error)
    except (ValueError, LookupError, AttributeError):
        cause = "a bundle cannot hold it with these parameters"
    raise InputError(f"the {kind} {type(estimator).__name__} cannot be stored: {cause}. {_FIX}")


def _steps(step: Any) -> list[Step]:
    zeros = np.zeros(getattr(step, "n_features_in_", 0))
    match step:
        case SimpleImputer():
            flagged = step.indicator_.features_ if step.add_indicator else np.zeros(0, int)
            values = step.statistics_.astype(float)
            kept = np.flatnonzero(np.append(~np.isnan(values), np.ones(len(flagged), bool)))
            return [
                Fill(values=values, flagged=flagged),
                *[Select(columns=kept)] * int(np.isnan(values).any()),
            ]
        case MinMaxScaler():
            return [
                Rescale(factor=step.scale_, offset=step.min_, clip=step.feature_range if step.clip else None)
            ]
        case StandardScaler():
            centre = step.mean_ if step.with_mean else zeros
            return [Standardize(centre=centre, spread=step.scale_ if step.with_std else zeros + 1)]
        case Squash():
            return [Standardize(centre=step.median_, spread=step.spread_, asinh=True)]
        case SelectorMixin():
            return [Select(columns=step.get_support(indices=True))]
        case PCA():
            spread = np.maximum(np.sqrt(step.explained_variance_), np.finfo(float).eps) if step.whiten else 1
            return [Project(centre=step.mean_, matrix=step.components_.T / spread)]
        case LinearDiscriminantAnalysis():
            return [Project(centre=getattr(step, "xbar_", zeros), matrix=step.scalings_[:, :1])]
        case ICA():
            return [Project(centre=step.ica_.mean_, matrix=step.ica_.components_.T)]
        case NetworkEstimator():
            return [Network.of(step.network_)]
    return []


def _model(model: Any) -> Scorer | None:
    match model:
        case DummyClassifier():
            return Constant(probability=model.predict_proba([[0]])[0, 1])
        case LogisticRegression() | LinearDiscriminantAnalysis():
            return Linear(weights=model.coef_[0], intercept=model.intercept_[0])
        case PlattClassifier():
            return _with_sigmoid(model.scorer_, model.slope_)
        case KNeighborsClassifier():
            settings = {
                name: value for name, value in model.get_params().items() if name in Neighbours.model_fields
            }
            return Neighbours(rows=model._fit_X, labels=model._y, **settings)
        case DecisionTreeClassifier() | RandomForestClassifier() | ExtraTreesClassifier():
            return _joined([_tree(own.tree_) for own in getattr(model, "estimators_", [model])])
        case Boosted():
            return _boosted(model.trees_)
        case _ if hasattr(model, "get_booster"):  # so that only an XGBoost model imports XGBoost
            return _boosted(model)
        case SwarmMLP():
            kernel, bias, weights, intercept = model.weights_
            return Linear(weights=weights[:, 0], intercept=intercept[0], hidden=(kernel, bias))
        case NetworkEstimator():
            return Network.of(model.network_)
    return None


def _with_sigmoid(scorer: Any, slope: float) -> Linear | Kernel:
    """Platt's sigmoid is folded into the weights. A linear SVM then needs none of its training rows."""
    if not hasattr(scorer, "coef_") and not isinstance(scorer, SVC):
        raise TypeError(f"{type(scorer).__name__} is neither linear nor an SVC")
    intercept = slope * np.ravel(scorer.intercept_)[0]
    if hasattr(scorer, "coef_"):
        return Linear(weights=slope * np.ravel(scorer.coef_), intercept=intercept)
    return Kernel(
        kernel=scorer.kernel,
        gamma=scorer._gamma,
        degree=scorer.degree,
        coef0=scorer.coef0,
        rows=scorer.support_vectors_,
        weights=slope * scorer.dual_coef_[0],
        intercept=intercept,
    )


def _tree(tree: Any) -> tuple[np.ndarray, ...]:
    share = tree.value[:, 0, 1] / tree.value[:, 0].sum(axis=1)
    return tree.children_left, tree.children_right, tree.feature, tree.threshold, share


def _boosted(model: Any) -> Trees:
    learner, trees = json.loads(model.get_booster().save_raw("json"))["learner"], []
    for tree in learner["gradient_booster"]["model"]["trees"]:
        # XGBoost goes left strictly below a split, and keeps a leaf's value in the split's place.
        splits = np.array(tree["split_conditions"], np.float32)
        links = (np.array(tree[name]) for name in ("left_children", "right_children", "split_indices"))
        trees.append((*links, np.nextafter(splits, np.float32(-np.inf)), splits))
    return _joined(trees, logit(float(learner["learner_model_param"]["base_score"].strip("[]"))))


def _joined(trees: list[tuple[np.ndarray, ...]], intercept: float | None = None) -> Trees:
    """From each tree's left and right children (−1 at a leaf), features, thresholds and values."""
    sizes = np.array([len(tree[0]) for tree in trees])
    roots = np.cumsum(sizes) - sizes
    left, right, feature, threshold, value = map(np.concatenate, zip(*trees, strict=True))
    leaf, own, start = left < 0, np.arange(len(left)), np.repeat(roots, sizes)
    return Trees(
        roots=roots,
        left=np.where(leaf, own, left + start),
        right=np.where(leaf, own, right + start),
        feature=np.where(leaf, 0, feature),
        threshold=np.where(leaf, 0, threshold),
        value=np.where(leaf, value, 0),
        intercept=intercept,
    )
