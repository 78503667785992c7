"""The peers' side of the Gaussian process jobs. jobs/gp.go is ours."""

import importlib
import math
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

import numpy as np
from job import Array, Setup, no_lower, sized, two_sizes, within
from numpy.random import Generator
from scipy import linalg, optimize, spatial, special
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process import kernels as sk

NOISE = 0.1


def regression_data(rng: Generator, n: int, d: int) -> tuple[Array, Array]:
    x = rng.uniform(-2, 2, (n, d))
    y = np.sin(2 * x[:, 0]) + np.cos(x @ rng.normal(size=d) / d**0.5) + 0.2 * rng.normal(size=n)
    return x, y


def cauchy(a: Array, b: Array, gamma: float) -> float:
    """A user's own kernel, written for one pair of points."""
    return 1 / (1 + math.dist(a.tolist(), b.tolist()) ** 2)


KERNELS: dict[str, Callable[[int], Any]] = {
    "se": lambda d: sk.RBF(np.ones(d)),
    "matern12": lambda d: sk.Matern(np.ones(d), nu=0.5),
    "matern32": lambda d: sk.Matern(np.ones(d), nu=1.5),
    "matern52": lambda d: sk.Matern(np.ones(d), nu=2.5),
    "rq": lambda d: sk.RationalQuadratic(1, alpha=2),
    "periodic": lambda d: sk.ExpSineSquared(1, periodicity=3),
    "linear": lambda d: sk.DotProduct(0, "fixed"),
    "polynomial": lambda d: sk.DotProduct(1) ** 3,
    "composite": lambda d: sk.RBF(5) + sk.RBF(3) * sk.ExpSineSquared(1, 3) + sk.RationalQuadratic(1, 2),
    "custom": lambda d: sk.PairwiseKernel(gamma_bounds="fixed", metric=cauchy),
}


def noisy(kernel: str, d: int) -> Any:
    return sk.ConstantKernel(1.0) * KERNELS[kernel](d) + sk.WhiteKernel(NOISE)


def with_torch(peers: dict[str, Callable[[], float]], run: Callable[[Any], float]) -> dict[str, Callable[[], float]]:
    """Adds GPyTorch to the peers, where it is installed."""
    if not find_spec("gpytorch"):
        return peers
    module = importlib.import_module("torch_peer")
    return peers | {"gpytorch": lambda: run(module)}


def gram(a: Array, b: Array) -> Array:
    k: Array = spatial.distance.cdist(a, b, "sqeuclidean")
    k *= -0.5
    return np.exp(k, out=k)


def factor(k: Array, noise: float = NOISE) -> Array:
    k.flat[:: len(k) + 1] += noise
    low: Array = linalg.cholesky(k.T, lower=True, overwrite_a=True, check_finite=False)
    return low


def whiten(low: Array, b: Array) -> Array:
    """Overwrites b if it is a matrix."""
    z: Array = linalg.solve_triangular(low, b, lower=True, overwrite_b=b.ndim == 2, check_finite=False)
    return z


def moments(low: Array, cross: Array, y: Array) -> tuple[Array, Array]:
    """The posterior mean and sd of points of unit variance, given a row of covariances for each."""
    v = whiten(low, cross.T)
    return whiten(low, y) @ v, np.sqrt(1 - np.einsum("ij,ij->j", v, v))


def total(*arrays: Array) -> float:
    return float(sum(a.sum() for a in arrays))


def predict(rng: Generator, n: int, d: int, m: int, kernel: str = "se") -> Setup:
    """Condition on n points, then latent mean and sd at m. Check: sum of means + sum of sds."""
    x, y = regression_data(rng, n, d)
    q = rng.uniform(-2, 2, (m, d))

    def sklearn() -> float:
        k = sk.RBF(1.0) if kernel == "se" else KERNELS[kernel](d)
        return total(*GaussianProcessRegressor(k, alpha=NOISE, optimizer=None).fit(x, y).predict(q, return_std=True))

    peers: dict[str, Callable[[], float]] = {"sklearn": sklearn}
    if kernel == "se":
        peers["scipy"] = lambda: total(*moments(factor(gram(x, x)), gram(q, x), y))
        peers = with_torch(peers, lambda t: t.predict(x, y, q, NOISE))
    return Setup({"x": x, "y": y, "q": q}, peers)


def gradient(rng: Generator, n: int, d: int, kernel: str = "se") -> Setup:
    """Log marginal likelihood and its gradient. Check: the likelihood."""
    x, y = regression_data(rng, n, d)
    gp = GaussianProcessRegressor(noisy(kernel, d), alpha=0, optimizer=None).fit(x, y)
    peers: dict[str, Callable[[], float]] = {
        "sklearn": lambda: gp.log_marginal_likelihood(gp.kernel_.theta, eval_gradient=True)[0]
    }
    if kernel == "se" or kernel.startswith("matern"):
        peers = with_torch(peers, lambda t: t.gradient(x, y, NOISE, kernel))
    return Setup({"x": x, "y": y}, peers)


def fit(rng: Generator, n: int, d: int, kernel: str = "se") -> Setup:
    """Maximise the likelihood from one start. Check: the likelihood reached."""
    x, y = regression_data(rng, n, d)

    def sklearn() -> float:
        return float(GaussianProcessRegressor(noisy(kernel, d), alpha=0).fit(x, y).log_marginal_likelihood_value_)

    return Setup({"x": x, "y": y}, {"sklearn": sklearn}, no_lower)


def joint(rng: Generator, n: int, d: int, m: int) -> Setup:
    """Two outputs with correlation 0.7, each seen at n points of its own; predict the first. Check: as predict."""
    (x, y), (x2, y2), q = regression_data(rng, n, d), regression_data(rng, n, d), rng.uniform(-2, 2, (m, d))

    def scipy() -> float:
        both = np.vstack([x, x2])
        k, cross = gram(both, both), gram(q, both)
        for between in k[:n, n:], k[n:, :n], cross[:, n:]:
            between *= 0.7
        return total(*moments(factor(k), cross, np.concatenate([y, y2])))

    return Setup({"x": x, "y": y, "x2": x2, "y2": y2, "q": q}, {"scipy": scipy})


def slopes(rng: Generator, n: int, d: int, m: int) -> Setup:
    """See n values and n slopes along the first input; predict that slope. Check: as predict."""
    (x, y), (x2, y2), q = regression_data(rng, n, d), regression_data(rng, n, d), rng.uniform(-2, 2, (m, d))

    def slope_value(a: Array, b: Array) -> Array:
        return (b[:, 0] - a[:, :1]) * gram(a, b)

    def slope_slope(a: Array, b: Array) -> Array:
        return (1 - (b[:, 0] - a[:, :1]) ** 2) * gram(a, b)

    def scipy() -> float:
        mixed = slope_value(x2, x)
        k = np.block([[gram(x, x), mixed.T], [mixed, slope_slope(x2, x2)]])
        return total(*moments(factor(k), np.hstack([slope_value(q, x), slope_slope(q, x2)]), np.concatenate([y, y2])))

    return Setup({"x": x, "y": y, "x2": x2, "y2": y2, "q": q}, {"scipy": scipy})


def sample(rng: Generator, n: int, d: int, m: int) -> Setup:
    """200 posterior paths at m points. Check: their mean square."""
    x, y = regression_data(rng, n, d)
    q = rng.uniform(-2, 2, (m, d))

    def scipy() -> float:
        low = factor(gram(x, x))
        v = whiten(low, gram(q, x).T)
        root = factor(gram(q, q) - v.T @ v, 1e-9)
        return float(np.mean(np.square(whiten(low, y) @ v + rng.normal(size=(200, m)) @ root.T)))

    return Setup({"x": x, "y": y, "q": q}, {"scipy": scipy}, within(0.05))


def dense_paths(rng: Generator, m: int) -> Setup:
    """20 prior paths of Matérn 3/2 on a nearly singular grid. Check: the mean square of their second differences."""
    x = np.linspace(0, m / 2000, m)[:, None]

    def scipy() -> float:
        paths = rng.normal(size=(20, m)) @ factor(KERNELS["matern32"](1)(x), 1e-12).T
        return float(np.mean(np.square(np.diff(paths, 2))))

    return Setup({"x": x}, {"scipy": scipy}, within(0.15))


def leave_one_out(rng: Generator, n: int, d: int) -> Setup:
    """Condition, then predict each row from the others in closed form. Check: the RMSE."""
    x, y = regression_data(rng, n, d)

    def scipy() -> float:
        w, _ = linalg.lapack.dtrtri(factor(gram(x, x)), lower=True, overwrite_c=True)
        return float(np.sqrt(np.mean((w @ y @ w / np.einsum("ij,ij->j", w, w)) ** 2)))

    return Setup({"x": x, "y": y}, {"scipy": scipy})


def update(rng: Generator, n: int, d: int, m: int) -> Setup:
    """Add m rows to a posterior of n, extending its factor. Check: the likelihood."""
    (x, y), (x2, y2) = regression_data(rng, n, d), regression_data(rng, m, d)
    low = factor(gram(x, x))

    def scipy() -> float:
        v, grown = whiten(low, gram(x2, x).T), np.zeros((n + m, n + m), order="F")
        grown[:n, :n], grown[n:, :n], grown[n:, n:] = low, v.T, factor(gram(x2, x2) - v.T @ v)
        z = whiten(grown, np.concatenate([y, y2]))
        return float(-(z @ z + (n + m) * np.log(2 * np.pi)) / 2 - np.log(grown.diagonal()).sum())

    return Setup({"x": x, "y": y, "x2": x2, "y2": y2}, {"scipy": scipy})


def inducing(rng: Generator, n: int, d: int, m: int) -> Setup:
    """Titsias's bound for n rows and m given inducing points. Check: the bound."""
    x, y = regression_data(rng, n, d)
    z = rng.uniform(-2, 2, (m, d))

    def scipy() -> float:
        v = whiten(factor(gram(z, z), 1e-9), gram(x, z).T)
        b = v @ v.T / NOISE
        lost = n / NOISE - b.trace()
        low = factor(b, 1)
        c = whiten(low, v @ y / NOISE)
        return float(-(n * np.log(2 * np.pi * NOISE) + y @ y / NOISE - c @ c + lost) / 2 - np.log(low.diagonal()).sum())

    return Setup({"x": x, "y": y, "z": z}, {"scipy": scipy})


def inducing_gradient(rng: Generator, n: int, d: int, m: int) -> Setup:
    """That bound and its gradient. Check: the bound."""
    files = inducing(rng, n, d, m).files
    return Setup(files, with_torch({}, lambda t: t.gradient(files["x"], files["y"], NOISE, "se", files["z"])))


def improvement(x: Array, y: Array) -> Callable[[Array], Array]:
    """The expected improvement on the best posterior mean at x."""
    low = factor(gram(x, x))
    best = (y - NOISE * linalg.cho_solve((low, True), y, check_finite=False)).max()

    def at(q: Array) -> Array:
        mean, sd = moments(low, gram(q, x), y)
        z = (mean - best) / sd
        value: Array = sd * (np.exp(-z * z / 2) / np.sqrt(2 * np.pi) + z * special.ndtr(z))
        return value

    return at


def acquisition(rng: Generator, n: int, d: int, m: int) -> Setup:
    """Condition, then choose among m candidates. Check: the best expected improvement."""
    x, y = regression_data(rng, n, d)
    q = rng.uniform(-2, 2, (m, d))
    return Setup({"x": x, "y": y, "q": q}, {"scipy": lambda: improvement(x, y)(q).max()})


def suggest(rng: Generator, n: int, d: int) -> Setup:
    """The same anywhere in a box: L-BFGS-B from the best 5 of 2,000 random points."""
    x, y = regression_data(rng, n, d)

    def scipy() -> float:
        at, q = improvement(x, y), np.random.default_rng(0).uniform(-2, 2, (2000, d))
        ends = [optimize.minimize(lambda p: -at(p[None])[0], s, bounds=[(-2, 2)] * d) for s in q[at(q).argsort()[-5:]]]
        return float(max(-end.fun for end in ends))

    return Setup({"x": x, "y": y}, {"scipy": scipy}, lambda ours, theirs: ours >= 0.99 * theirs)


MAIN = {
    "predict-small": sized(predict, 30, 1, 500, target=2),
    "predict-medium": sized(predict, 500, 4, 1000, target=2),
    "predict-large": sized(predict, 4000, 8, 2000, target=1.4),
    "gradient-small": sized(gradient, 100, 2, target=5),
    "gradient-large": sized(gradient, 2000, 8, target=6),
    "fit-small": sized(fit, 100, 2, target=5),
    "fit-large": sized(fit, 1000, 8, target=6),
}

FEATURES = (
    two_sizes("predict-custom", predict, (20, 2, 50), (170, 3, 300), kernel="custom")
    | two_sizes("fit-matern52", fit, (60, 3), (450, 5), kernel="matern52")
    | two_sizes("joint", joint, (15, 1, 200), (900, 5, 1500))
    | two_sizes("slopes", slopes, (15, 1, 200), (900, 5, 1500))
    | two_sizes("sample", sample, (20, 1, 150), (700, 4, 1500))
    | two_sizes("dense-paths", dense_paths, (250,), (2100,))
    | two_sizes("leave-one-out", leave_one_out, (70, 3), (2300, 6))
    | two_sizes("update", update, (70, 3, 1), (2300, 6, 10))
    | two_sizes("inducing", inducing, (700, 3, 20), (50000, 7, 300))
    | two_sizes("inducing-gradient", inducing_gradient, (700, 3, 20), (20000, 7, 300))
    | two_sizes("acquisition", acquisition, (20, 2, 1000), (350, 6, 30000))
    | two_sizes("suggest", suggest, (20, 2), (350, 6))
)
for name in "matern12", "matern32", "matern52", "rq", "periodic", "linear", "polynomial", "composite":
    few, many = (1, 1) if name in ("periodic", "composite") else (3, 6)  # where the periodic kernels are the same
    FEATURES |= two_sizes(f"predict-{name}", predict, (45, few, 300), (1700, many, 1300), kernel=name)
    FEATURES |= two_sizes(f"gradient-{name}", gradient, (70, few), (1100, many), kernel=name)
