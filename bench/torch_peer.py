"""GPyTorch as a peer, with exact Cholesky factors in double precision."""

from typing import Any

import gpytorch
import torch
from job import Array


class Model(gpytorch.models.ExactGP):  # type: ignore[misc]
    def __init__(self, x: Array, y: Array, noise: float, kernel: str = "se", z: Array | None = None) -> None:
        super().__init__(torch.tensor(x), torch.tensor(y), gpytorch.likelihoods.GaussianLikelihood())
        kernels, d = gpytorch.kernels, x.shape[1]
        if kernel == "se":
            self.k = kernels.ScaleKernel(kernels.RBFKernel(ard_num_dims=d))
        else:
            self.k = kernels.ScaleKernel(kernels.MaternKernel(int(kernel[-2]) / 2, ard_num_dims=d))
        self.double()
        self.k.outputscale, self.k.base_kernel.lengthscale, self.likelihood.noise = 1.0, 1.0, noise
        if z is not None:
            self.k = kernels.InducingPointKernel(self.k, torch.tensor(z), self.likelihood)
            self.k.inducing_points.requires_grad_(False)

    def forward(self, a: Any) -> Any:
        return gpytorch.distributions.MultivariateNormal(torch.zeros(len(a), dtype=a.dtype), self.k(a))


def predict(x: Array, y: Array, q: Array, noise: float) -> float:
    with torch.no_grad(), gpytorch.settings.max_cholesky_size(10**6):
        p = Model(x, y, noise).eval()(torch.tensor(q))
        return float(p.mean.sum() + p.stddev.sum())


def gradient(x: Array, y: Array, noise: float, kernel: str, z: Array | None = None) -> float:
    m = Model(x, y, noise, kernel, z).train()
    with gpytorch.settings.max_cholesky_size(10**6):
        likelihood = gpytorch.mlls.ExactMarginalLogLikelihood(m.likelihood, m)(m(*m.train_inputs), m.train_targets)
        likelihood.backward()
    return float(likelihood) * len(y)
