"""What a benchmark job is, on the peers' side."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Agreement = Callable[[float, float], bool]


def equal(ours: float, theirs: float) -> bool:
    return abs(ours - theirs) <= 1e-6 * abs(theirs)


def no_lower(ours: float, theirs: float) -> bool:
    return ours >= theirs - 0.01


def within(share: float) -> Agreement:
    """For results that rest on random numbers, which the two sides do not share."""
    return lambda ours, theirs: abs(ours - theirs) <= share * abs(theirs)


@dataclass
class Setup:
    """The inputs that both sides read, and for each peer a function from them to the check value."""

    files: dict[str, Array]
    peers: dict[str, Callable[[], float]]
    agrees: Agreement = equal


@dataclass
class Job:
    make: Callable[[np.random.Generator], Setup]
    size: tuple[int, ...]
    target: float = 1  # the least ratio of the fastest peer's time to ours


def sized(make: Callable[..., Setup], *size: int, target: float = 1) -> Job:
    return Job(lambda rng: make(rng, *size), size, target)


def two_sizes(
    name: str, make: Callable[..., Setup], small: tuple[int, ...], large: tuple[int, ...], **options: object
) -> dict[str, Job]:
    make = partial(make, **options)
    return {f"{name}-small": sized(make, *small), f"{name}-large": sized(make, *large)}
