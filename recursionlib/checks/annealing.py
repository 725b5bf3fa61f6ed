"""Annealed importance sampling with Hamiltonian moves, for the integral of a density on R^d.

A pilot run fits a Gaussian to the density. Chains then start from that Gaussian and are cooled toward the
density itself. Nothing adapts after the pilot, so the mean of the weights is unbiased whatever its shape.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from recursionlib.parser.native import Floats
from recursionlib.progress import progress

Density = Callable[
    [Floats], tuple[Floats, Floats]
]  # from points [chain, d] to log values and their gradients
_LEAPS = 8
_ACCEPTANCE = 0.75


class _Gaussian(NamedTuple):
    """Chains move in coordinates z where it is standard: x = mean + root z."""

    mean: Floats
    root: Floats

    def standardize(self, points: Floats) -> Floats:
        return np.linalg.solve(self.root, (points - self.mean).T).T.astype(np.float64)

    def points(self, z: Floats) -> Floats:
        return self.mean + _times(z, self.root.T)


class _Chains(NamedTuple):
    z: Floats
    log_ratio: Floats  # of the density to the Gaussian
    slope: Floats  # its gradient in z


def anneal(
    density: Density, modes: Floats, steps: int, chains: int, rng: np.random.Generator
) -> Floats:
    """Each chain's log weight. `modes` [mode, d] are maxima of the density, the highest first."""
    if not modes.shape[1]:
        return np.repeat(density(modes[:1])[0], chains)
    gaussian, stride = _pilot(density, modes, chains, max(steps // 8, 4), rng)
    evaluate = _evaluator(density, gaussian)
    state, weights = evaluate(rng.standard_normal((chains, modes.shape[1]))), np.zeros(chains)
    # Slow at first, while chains that began far from the density are drawn in.
    betas = np.linspace(0, 1, steps + 1) ** 3
    for step in progress(range(1, steps + 1), "annealing"):
        weights += (betas[step] - betas[step - 1]) * state.log_ratio
        state, _ = _move(evaluate, state, betas[step], stride, rng)
    return weights


def memory_needed(size: int, steps: int, chains: int) -> int:
    """About the peak in bytes: a dozen arrays for the curvature or for the chains, and copies of the pilot's draws."""
    return 8 * size * (12 * (size + 2 * chains) + 3 * chains * max(steps // 8, 4))


def _pilot(
    density: Density, modes: Floats, chains: int, moves: int, rng: np.random.Generator
) -> tuple[_Gaussian, float]:
    """The density's mean and covariance, and a stride that suits it. The curvature is only a first guess."""
    size = modes.shape[1]
    nudges = 1e-4 * np.eye(size)
    hessian = (density(modes[0] - nudges)[1] - density(modes[0] + nudges)[1]) / 2e-4
    values, vectors = np.linalg.eigh((hessian + hessian.T) / 2)
    covariance = vectors / np.maximum(values, 0.01) @ vectors.T
    gaussian, stride = _Gaussian(modes[0], np.linalg.cholesky(covariance)), 0.2
    points = modes[np.arange(chains) % len(modes)]
    for last in False, False, True:
        evaluate, seen = _evaluator(density, gaussian), []
        state = evaluate(gaussian.standardize(points))
        for _ in range(min(moves, 10) if last else moves):
            state, accepted = _move(evaluate, state, 1.0, stride, rng)
            stride *= np.exp(accepted - _ACCEPTANCE)
            seen.append(points := gaussian.points(state.z))
        if not last:
            draws = np.concatenate(seen[moves // 4 :])
            covariance += (np.cov(draws.T) - covariance) * len(draws) / (len(draws) + 2 * size)
            gaussian = _Gaussian(draws.mean(axis=0), np.linalg.cholesky(covariance))
    return gaussian, stride


def _evaluator(density: Density, gaussian: _Gaussian) -> Callable[[Floats], _Chains]:
    constant = np.log(gaussian.root.diagonal()).sum() + len(gaussian.mean) / 2 * np.log(2 * np.pi)

    def evaluate(z: Floats) -> _Chains:
        value, gradient = density(gaussian.points(z))
        return _Chains(
            z, value + constant + (z**2).sum(axis=1) / 2, _times(gradient, gaussian.root) + z
        )

    return evaluate


def _move(
    evaluate: Callable[[Floats], _Chains],
    old: _Chains,
    beta: float,
    stride: float,
    rng: np.random.Generator,
) -> tuple[_Chains, float]:
    """One Hamiltonian move that keeps Gaussian * ratio^beta, and the share of chains that took it."""

    def energy(state: _Chains, momentum: Floats) -> Floats:
        total: Floats = (momentum**2 + state.z**2).sum(axis=1) / 2 - beta * state.log_ratio
        return total

    momentum = rng.standard_normal(old.z.shape)
    before, new, h = energy(old, momentum), old, stride * rng.uniform(0.5, 1.5, (len(old.z), 1))
    for _ in range(_LEAPS):
        momentum = momentum + h / 2 * (beta * new.slope - new.z)
        new = evaluate(new.z + h * momentum)
        momentum = momentum + h / 2 * (beta * new.slope - new.z)
    take = before - energy(new, momentum) > -rng.standard_exponential(len(before))
    z, slope = (np.where(take[:, None], a, b) for a, b in ((new.z, old.z), (new.slope, old.slope)))
    return _Chains(z, np.where(take, new.log_ratio, old.log_ratio), slope), float(take.mean())


def _times(a: Floats, b: Floats) -> Floats:
    """A matrix product without BLAS, whose spinning threads would slow the engine's."""
    product: Floats = np.einsum("ij,jk->ik", a, b)
    return product
