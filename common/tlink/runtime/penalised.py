"""Fits small linear corrections, whose weights are held near zero."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from tlink.runtime.stopping import checkpoint

Floats = NDArray[np.float32]


def fit_penalised(loss: Callable[[Floats], tuple[float, Floats]], size: int) -> Floats:
    """The weights that minimise the loss plus half their squares. `loss` gives its gradient too."""

    def penalised(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        checkpoint()
        value, gradient = loss(weights.astype(np.float32))
        return value + float(weights @ weights) / 2, gradient.ravel() + weights

    options = {"maxiter": 50, "ftol": 1e-4}
    found = minimize(penalised, np.zeros(size), jac=True, method="L-BFGS-B", options=options)
    return np.asarray(found.x, np.float32)
