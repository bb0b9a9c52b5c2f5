import numpy as np
import pytest
from imblearn.over_sampling import SMOTE
from sklearn.preprocessing import minmax_scale

import pdbench
from pdbench.steps.projections import ICA
from pdbench.steps.sampling import SmallClassSMOTE
from pdbench.steps.sparse_autoencoder import SparseAutoencoder

X = minmax_scale(pdbench.load("oxford").X)


@pytest.mark.parametrize("layers", [1, 3])
def test_the_autoencoders_mean_activation_approaches_rho(layers):
    for rho in (0.05, 0.3):
        step = SparseAutoencoder(layers=layers, sparsity=rho, sparsity_weight=1.0, random_state=0)
        np.testing.assert_allclose(step.fit_transform(X).mean(axis=0), rho, atol=0.02)


def test_its_code_reconstructs_the_input_and_l1_shrinks_its_weights():
    free, shrunk = (SparseAutoencoder(l1=l1, random_state=0).fit(X) for l1 in (0.0, 0.01))
    kernel, bias = free.network_.weights[2:]
    assert np.mean((free.transform(X) @ kernel + bias - X) ** 2) < X.var(axis=0).mean() / 3
    assert np.abs(shrunk.network_.weights[0]).sum() < np.abs(free.network_.weights[0]).sum() / 5


def test_ica_finds_no_more_components_than_the_rank():
    sources = np.random.default_rng(0).laplace(size=(400, 2))
    found = ICA(random_state=0).fit_transform(sources @ [[1, 2, 3], [1, -1, 0]])
    assert found.shape[1] == 2
    assert (np.abs(np.corrcoef(found.T, sources.T)[:2, 2:]).max(axis=1) > 0.98).all()


def test_smote_works_with_fewer_rows_than_neighbours():
    y = (np.arange(30) < 3).astype(int)
    assert np.bincount(SmallClassSMOTE(random_state=0).fit_resample(X[:30], y)[1]).tolist() == [27, 27]


@pytest.mark.parametrize("features", [2, 11])
def test_smote_on_many_rows_gives_those_of_imbalanced_learn(features):
    X, y = np.random.default_rng(0).normal(size=(7000, features)), np.arange(7000) % 3 > 0
    found, expected = (cls(random_state=0).fit_resample(X, y)[0] for cls in (SmallClassSMOTE, SMOTE))
    np.testing.assert_array_equal(found, expected)


def test_smote_repeats_a_class_of_one_row():
    X, y = np.arange(10.0).reshape(5, 2), np.array([0, 0, 0, 0, 1])
    more, labels = SmallClassSMOTE(random_state=0).fit_resample(X, y)
    assert more[labels == 1].tolist() == [[8, 9]] * 4
