"""The traits that all of scikit-learn's feature selectors share."""

from typing import Any

from sklearn.feature_selection import SelectorMixin, chi2, f_classif, mutual_info_classif

from pdbench.methods.traits import CLASSES, Traits, declare_traits


def _stored(selector: SelectorMixin) -> list[Any]:
    from pdbench.parts import Select

    return [Select(columns=selector.get_support(indices=True))]


def _traits(selector: SelectorMixin) -> Traits:
    compares_classes = getattr(selector, "score_func", None) in (chi2, f_classif, mutual_info_classif)
    return Traits(targets=CLASSES if compares_classes else (), stored_step=_stored)


declare_traits(SelectorMixin, _traits)
