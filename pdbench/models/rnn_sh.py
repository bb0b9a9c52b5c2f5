"""RNN-SH on a table."""

from typing import Literal

from pdbench.methods.estimator import parameters
from pdbench.methods.papers import FUJITA
from pdbench.methods.registry import register_model
from pdbench.models.network import DROPOUT
from pdbench.models.recurrent import Recurrent
from pdbench.neural.plan import Block, Layout


@register_model("rnn_sh", paper=FUJITA)
@parameters
class RNNSH(Recurrent):
    """A recurrent network whose only gate is a hyperbolic secant.

        hₜ = (W xₜ + b) + sech(a · hₜ₋₁) ⊙ hₜ₋₁        output = activation(hₜ)

    `a` is one learned number. The gate does nothing in a single step, so the default layout is `sequence`.

    Parameters
    ----------
    activation : {"tanh", "relu"}
        The function that turns the state into the output.

    Examples
    --------
    >>> from sklearn.pipeline import make_pipeline
    >>> from sklearn.preprocessing import MinMaxScaler
    >>> model = make_pipeline(MinMaxScaler(), RNNSH(units=16, activation="relu"))
    >>> model[-1]
    RNNSH(activation='relu', units=16)
    """

    layout: Layout = "sequence"
    activation: Literal["tanh", "relu"] = "tanh"

    def _blocks(self) -> list[Block]:
        return [Block("rnn_sh", self.units, self.activation)] * self.layers + [DROPOUT]
