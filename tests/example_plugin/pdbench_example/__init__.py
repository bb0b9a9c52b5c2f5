"""A package that adds steps and models to pdbench. This file is all of its code."""

import numpy as np
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.naive_bayes import GaussianNB

from pdbench import Extractor
from pdbench.methods.traits import Traits


def stored_centroids(model):
    from pdbench.parts import Linear, Standardize

    return [
        Standardize(centre=model.midpoint_, spread=model.spread_),
        Linear(weights=model.difference_, intercept=0),
    ]


class ShrunkenCentroids(ClassifierMixin, BaseEstimator):
    """The nearer class mean, after small differences between the means are shrunk to zero.

    It has a stored form, so its bundle loads where this package is not installed.

    Parameters
    ----------
    shrinkage : float, default=0.1
        How much to take off each difference, in standard deviations.
    """

    traits = Traits(targets=("binary",), libraries=("pdbench-example",), stored_model=stored_centroids)
    search_space = {"shrinkage": {"float": [0, 1]}}  # noqa: RUF012

    def __init__(self, shrinkage=0.1):
        self.shrinkage = shrinkage

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        negative, positive = (X[y == label].mean(axis=0) for label in self.classes_)
        self.midpoint_, self.spread_ = (negative + positive) / 2, X.std(axis=0) + 1e-12
        difference = (positive - negative) / self.spread_
        self.difference_ = np.sign(difference) * np.maximum(np.abs(difference) - self.shrinkage, 0)
        return self

    def predict_proba(self, X):
        positive = expit((X - self.midpoint_) / self.spread_ @ self.difference_)
        return np.column_stack([1 - positive, positive])


class NaiveBayes(GaussianNB):
    """Gaussian naive Bayes.

    It has no stored form. A bundle holds its fitted attributes, and needs this package to load.
    """


class SignedLog(TransformerMixin, BaseEstimator):
    """Shorten long tails."""

    traits = Traits(features_out="same")

    def fit(self, X, y=None):
        return self

    def transform(self, X):
        return np.sign(X) * np.log1p(np.abs(X))


class Crest(Extractor):
    """The peak over the root mean square."""

    def extract(self, take):
        return {"factor": 1 / take.samples.std()}
