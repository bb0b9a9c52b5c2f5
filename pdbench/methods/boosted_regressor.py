"""XGBoost's regressor. It is not among the models' files, which are all imported whenever a name is looked up."""

from xgboost import XGBRegressor

from pdbench.methods.label_scale import StandardLabel


class BoostedRegressor(StandardLabel, XGBRegressor):
    """Gradient-boosted trees on the standardised score, to which `gamma` and `reg_alpha` therefore refer."""
