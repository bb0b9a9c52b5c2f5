"""The traits that all of scikit-learn's feature selectors share."""

from typing import Any

from sklearn.feature_selection import SelectorMixin

from pdbench.methods.traits import Traits, declare_traits


def _stored(selector: SelectorMixin) -> list[Any]:
    from pdbench.parts import Select

    return [Select(columns=selector.get_support(indices=True))]


declare_traits(SelectorMixin, Traits(stored_step=_stored))
