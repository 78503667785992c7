"""Write sklearn.json: what scikit-learn reaches from stated starts in a stated number of steps."""

import json
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import sklearn
from numpy.typing import NDArray
from sklearn.mixture import BayesianGaussianMixture, GaussianMixture

Array = NDArray[np.float64]

ROWS, COLUMNS, COMPONENTS, STEPS, FLOOR = 150, 3, 3, 12, 1e-3
PRIOR_MEAN = [0.2, -0.1, 0.3]
PRIOR_COV = np.array([[0.9, 0.2, 0.0], [0.2, 1.1, -0.3], [0.0, -0.3, 0.7]])


def standardised_rows() -> Array:
    rng = np.random.default_rng(4)
    centres = 1.5 * rng.normal(size=(COMPONENTS, COLUMNS))
    shapes = rng.normal(size=(COMPONENTS, COLUMNS, COLUMNS))
    label = rng.integers(COMPONENTS, size=ROWS)
    x = centres[label] + np.einsum("nij,nj->ni", shapes[label], rng.normal(size=(ROWS, COLUMNS)))
    return np.asarray((x - x.mean(axis=0)) / x.std(axis=0))


def result(model: Any) -> dict[str, Any]:
    """Return the parameters, with every kind of covariance written out in full."""
    covs = [model.covariances_] * COMPONENTS if model.covariance_type == "tied" else model.covariances_
    return {
        "weights": model.weights_.tolist(),
        "means": model.means_.tolist(),
        "covariances": [(c if c.ndim == 2 else c * np.eye(COLUMNS)).tolist() for c in covs],
    }


def em(x: Array, kind: str) -> dict[str, Any]:
    """Start from equal weights, unit covariances and the first rows."""
    unit = {
        "full": np.array([np.eye(COLUMNS)] * COMPONENTS),
        "tied": np.eye(COLUMNS),
        "diag": np.ones((COMPONENTS, COLUMNS)),
        "spherical": np.ones(COMPONENTS),
    }
    model = GaussianMixture(
        COMPONENTS,
        covariance_type=kind,
        tol=0,
        max_iter=STEPS,
        reg_covar=FLOOR,
        weights_init=np.full(COMPONENTS, 1 / COMPONENTS),
        means_init=x[:COMPONENTS],
        precisions_init=unit[kind],
    ).fit(x)
    return result(model) | {"bic": model.bic(x)}


def variational(x: Array, kind: str, labels: NDArray[np.intp]) -> dict[str, Any]:
    """Start from a hard assignment, for which scikit-learn has no option."""
    prior = {"full": PRIOR_COV, "diag": PRIOR_COV.diagonal(), "spherical": PRIOR_COV.diagonal().mean()}
    model = BayesianGaussianMixture(
        n_components=COMPONENTS,
        covariance_type=kind,
        tol=0,
        max_iter=STEPS,
        reg_covar=FLOOR,
        weight_concentration_prior_type="dirichlet_distribution",
        weight_concentration_prior=0.4,
        mean_precision_prior=0.7,
        mean_prior=PRIOR_MEAN,
        degrees_of_freedom_prior=4.5,
        covariance_prior=prior[kind],
    )
    model._initialize_parameters = lambda *_, **__: model._initialize(x, np.eye(COMPONENTS)[labels])
    return result(model.fit(x))


def main() -> None:
    warnings.simplefilter("ignore")  # the steps are cut short on purpose
    x = standardised_rows()
    labels = np.digitize(x[:, 0], [-0.5, 0.5])
    values = {
        "version": sklearn.__version__,
        "columns": x.T.tolist(),
        "labels": labels.tolist(),
        "em": {kind: em(x, kind) for kind in ("full", "tied", "diag", "spherical")},
        "variational": {kind: variational(x, kind, labels) for kind in ("full", "diag", "spherical")},
    }
    Path(__file__).with_name("sklearn.json").write_text(json.dumps(values) + "\n")


if __name__ == "__main__":
    main()
