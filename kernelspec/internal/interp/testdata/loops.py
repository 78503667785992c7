"""The loops of loops.go.txt in Python. Prints a job's best time in seconds, and its value."""

import math
import sys
import timeit
from collections.abc import Callable

Matrix = list[list[float]]


def points(n: int, d: int) -> Matrix:
    return [[math.sin(7 * i + 3 * k * k + i * k) + i % 3 for k in range(d)] for i in range(n)]


def gram(x: Matrix) -> Matrix:
    n = len(x)
    cov = [[0.0] * n for _ in range(n)]
    for i in range(n):
        for j in range(n):
            r2 = 0.0
            for k in range(len(x[i])):
                d = x[i][k] - x[j][k]
                r2 += d * d
            cov[i][j] = math.exp(-0.5 * r2)
        cov[i][i] += 0.1
    return cov


def cholesky(cov: Matrix) -> Matrix:
    n = len(cov)
    low = [[0.0] * n for _ in range(n)]
    for i in range(n):
        for j in range(i + 1):
            s = cov[i][j]
            for k in range(j):
                s -= low[i][k] * low[j][k]
            low[i][j] = math.sqrt(s) if i == j else s / low[j][j]
    return low


def normal(x: float, mean: float, variance: float) -> float:
    d = x - mean
    return math.exp(-d * d / (2 * variance)) / math.sqrt(2 * math.pi * variance)


def em(x: Matrix, rounds: int) -> list[float]:
    weight, mean, variance = [0.3, 0.3, 0.4], [-1.0, 1.0, 3.0], [1.0, 1.0, 1.0]
    r = [0.0] * 3
    for _ in range(rounds):
        s0, s1, s2 = [0.0] * 3, [0.0] * 3, [0.0] * 3
        for row in x:
            v, total = row[0], 0.0
            for k in range(3):
                r[k] = weight[k] * normal(v, mean[k], variance[k])
                total += r[k]
            for k in range(3):
                p = r[k] / total
                s0[k] += p
                s1[k] += p * v
                s2[k] += p * v * v
        for k in range(3):
            weight[k] = s0[k] / len(x)
            mean[k] = s1[k] / s0[k]
            variance[k] = s2[k] / s0[k] - mean[k] * mean[k]
    return mean


def fib(n: int) -> int:
    return n if n < 2 else fib(n - 1) + fib(n - 2)


X = points(300, 4)
K = gram(X)
JOBS: dict[str, Callable[[], float]] = {
    "gram": lambda: gram(X)[7][4],
    "cholesky": lambda: cholesky(K)[299][299],
    "em": lambda: em(X, 100)[1],
    "calls": lambda: fib(27),
}
job = JOBS[sys.argv[1]]
print(min(timeit.repeat(job, number=1, repeat=5)), job())
