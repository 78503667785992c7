"""Scores the peers on rows that `go run ./bench/long -write DIR NAME` has saved.

usage: python bench/long/peers.py celerite2
       python bench/long/peers.py DIR/NAME [boosting] [sgpr] [svgp]

Times are for fitting and predicting, on all cores. The sparse models have 500 inducing points, as in
GPyTorch's tutorials, and a length scale for each standardised input; a label is a column for each level.
"""

import sys
import time
import timeit
from collections.abc import Callable
from typing import Any

import celerite2  # type: ignore[import-not-found, import-untyped, unused-ignore]
import gpytorch
import numpy as np
import pandas as pd
import torch
from numpy.typing import NDArray
from sklearn.ensemble import HistGradientBoostingRegressor

Array = NDArray[np.float64]
Forecast = tuple[Array, Array | None]  # the mean, and the sd of a new value
INDUCING = 500


def likelihood() -> None:
    rng = np.random.default_rng(1)
    t, y = rng.exponential(0.1, 1_000_000).cumsum(), rng.normal(size=1_000_000)

    def run() -> None:
        process = celerite2.GaussianProcess(celerite2.terms.Matern32Term(sigma=1, rho=3))
        process.compute(t, yerr=0.3)
        process.log_likelihood(y)

    print(f"celerite2: {1000 * min(timeit.repeat(run, number=1, repeat=20)):.1f} ms")


def boosting(x: Array, y: Array, new: Array) -> Forecast:
    return HistGradientBoostingRegressor(random_state=0).fit(x, y).predict(new), None


def kernel(inputs: int) -> Any:
    return gpytorch.kernels.ScaleKernel(gpytorch.kernels.RBFKernel(ard_num_dims=inputs))


class Sparse(gpytorch.models.ExactGP):  # type: ignore[misc]
    def __init__(self, x: Any, y: Any) -> None:
        super().__init__(x, y, gpytorch.likelihoods.GaussianLikelihood())
        self.level = gpytorch.means.ConstantMean()
        self.kernel = gpytorch.kernels.InducingPointKernel(kernel(x.shape[1]), spread(x), self.likelihood)

    def forward(self, x: Any) -> Any:
        return gpytorch.distributions.MultivariateNormal(self.level(x), self.kernel(x))


class Stochastic(gpytorch.models.ApproximateGP):  # type: ignore[misc]
    def __init__(self, x: Any) -> None:
        belief = gpytorch.variational.CholeskyVariationalDistribution(INDUCING)
        super().__init__(gpytorch.variational.VariationalStrategy(self, spread(x), belief))
        self.level, self.kernel = gpytorch.means.ConstantMean(), kernel(x.shape[1])
        self.likelihood = gpytorch.likelihoods.GaussianLikelihood()

    def forward(self, x: Any) -> Any:
        return gpytorch.distributions.MultivariateNormal(self.level(x), self.kernel(x))


def spread(x: Any) -> Any:
    return x[torch.randperm(len(x))[:INDUCING]].clone()


def train(model: Any, bound: Any, rate: float, batches: list[tuple[Any, Any]], new: Array) -> Forecast:
    optimizer = torch.optim.Adam(model.parameters(), lr=rate)
    for x, y in batches:
        optimizer.zero_grad()
        (-bound(model(x), y)).backward()
        optimizer.step()
    with torch.no_grad():
        at = model.eval().likelihood(model(torch.tensor(new).float()))
        return at.mean.numpy(), at.stddev.numpy()


def sgpr(x: Array, y: Array, new: Array) -> Forecast:
    rows = torch.tensor(x).float(), torch.tensor(y).float()
    model = Sparse(*rows)
    return train(model, gpytorch.mlls.ExactMarginalLogLikelihood(model.likelihood, model), 0.2, [rows] * 25, new)


def svgp(x: Array, y: Array, new: Array) -> Forecast:
    inputs, values = torch.tensor(x).float(), torch.tensor(y).float()
    model = Stochastic(inputs)
    batches = [(inputs[rows], values[rows]) for _ in range(10) for rows in torch.randperm(len(y)).split(1024)]
    return train(model, gpytorch.mlls.VariationalELBO(model.likelihood, model, len(y)), 0.01, batches, new)


MODELS: dict[str, Callable[[Array, Array, Array], Forecast]] = {"boosting": boosting, "sgpr": sgpr, "svgp": svgp}


def score(stem: str, models: list[str]) -> None:
    fitted, held = pd.read_csv(f"{stem}-train.csv"), pd.read_csv(f"{stem}-test.csv")
    both, n = pd.concat([fitted, held]), len(fitted)
    x, y = pd.get_dummies(both.iloc[:, :-1]).to_numpy(float), both.iloc[:, -1].to_numpy(float)
    x, centre, size = (x - x[:n].mean(0)) / x[:n].std(0), y[:n].mean(), y[:n].std()
    for name in models:
        torch.manual_seed(0)
        began = time.perf_counter()
        mean, sd = MODELS[name](x[:n], (y[:n] - centre) / size, x[n:])
        seconds, miss = time.perf_counter() - began, y[n:] - centre - size * mean
        band = "" if sd is None else f", {np.mean(abs(miss) <= 1.96 * size * sd):.1%} in the band"
        print(f"{stem} {name}: RMSE {np.sqrt(np.mean(miss**2)):.5g}{band}; {seconds:.1f} s", flush=True)


if __name__ == "__main__":
    if sys.argv[1] == "celerite2":
        likelihood()
    else:
        score(sys.argv[1], sys.argv[2:] or list(MODELS))
