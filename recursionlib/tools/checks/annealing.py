"""Annealed importance sampling (Neal 2001), for the integral of a density over many dimensions.

Chains are drawn from a Gaussian, whose integral is 1, and led to the density through the tempered
distributions

    gaussian(x) * ratio(x) ** beta,    where ratio(x) = density(x) / gaussian(x),

as beta, the inverse temperature, rises from 0 to 1. Each step multiplies a chain's weight by its
ratio to the power of the rise in beta, and then moves the chain by Hamiltonian Monte Carlo.

A pilot run chooses the Gaussian and the step size. Nothing adapts after it, so the mean of the
weights is an unbiased estimate of the integral, whatever the shape of the density.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from recursionlib.parser.native import Floats, kernel
from recursionlib.plumbing.progress import progress

# From points [chain, dimension] to the log density at each, and its gradient there.
Density = Callable[[Floats], tuple[Floats, Floats]]

SCHEDULE_POWER = 3  # beta rises slowly at first, while chains that began far away are drawn in
LEAPFROG_STEPS = 8  # in each Hamiltonian move
JITTER = (0.5, 1.5)  # the range of a random factor on the step size, lest a path come full circle

FIRST_STEP_SIZE = 0.2
TARGET_ACCEPTANCE = 0.75  # the pilot tunes the step size until this share of moves is accepted
PILOT_ROUNDS = 2  # each fits the Gaussian again
TUNING_MOVES = 10  # at most, to suit the step size to the last Gaussian
FINITE_DIFFERENCE = 1e-4
LEAST_CURVATURE = 0.01  # so that a flat direction gets a finite variance


class Chains(NamedTuple):
    """The state of all the chains, with a row for each."""

    position: Floats  # in whitened coordinates
    log_ratio: Floats  # of the density to the Gaussian
    gradient: Floats  # of the log ratio, with respect to the position


def anneal(
    density: Density, modes: Floats, steps: int, chains: int, rng: np.random.Generator
) -> Floats:
    """Return each chain's log weight. The mean of the weights estimates the integral.

    `modes` has a row for each known maximum of the density, the highest first.
    """
    dimensions = modes.shape[1]
    if dimensions == 0:  # the space is a single point
        log_density, _ = density(modes[:1])
        return np.repeat(log_density, chains)

    sampler, step_size = _pilot(density, modes, chains, _pilot_moves(steps), rng)
    betas = np.linspace(0, 1, steps + 1) ** SCHEDULE_POWER

    state = sampler.chains_at(rng.standard_normal((chains, dimensions)))
    log_weights = np.zeros(chains)
    for step in progress(range(1, steps + 1), "annealing"):
        log_weights += (betas[step] - betas[step - 1]) * state.log_ratio
        state, _ = sampler.move(state, betas[step], step_size)
    return log_weights


class Hamiltonian:
    """Hamiltonian Monte Carlo on the tempered distributions between a Gaussian and a density.

    It works in *whitened* coordinates, in which the Gaussian is the standard one, so that one step
    size suits every direction.
    """

    def __init__(
        self, density: Density, mean: Floats, covariance: Floats, rng: np.random.Generator
    ) -> None:
        self.density = density
        self.mean = mean
        self.cholesky = np.asarray(np.linalg.cholesky(covariance), np.float64)
        self.rng = rng
        log_determinant = np.log(self.cholesky.diagonal()).sum()
        self.log_normalizer = log_determinant + len(mean) / 2 * np.log(2 * np.pi)

    def whiten(self, points: Floats) -> Floats:
        position = np.linalg.solve(self.cholesky, (points - self.mean).T).T
        return position.astype(np.float64)

    def unwhiten(self, position: Floats) -> Floats:
        return self.mean + _matmul(position, self.cholesky.T)

    def chains_at(self, position: Floats) -> Chains:
        log_density, gradient = self.density(self.unwhiten(position))
        # The Gaussian's own log density is -log_normalizer - |position|^2 / 2.
        return Chains(
            position,
            log_ratio=log_density + self.log_normalizer + (position**2).sum(axis=1) / 2,
            gradient=_matmul(gradient, self.cholesky) + position,
        )

    def move(self, current: Chains, beta: float, step_size: float) -> tuple[Chains, float]:
        """Propose a move for each chain. Return the new state, and the share that was accepted."""
        chains = len(current.position)
        momentum = self.rng.standard_normal(current.position.shape)
        step_sizes = step_size * self.rng.uniform(*JITTER, (chains, 1))

        energy_before = _energy(current, momentum, beta)
        proposal, momentum = self.leapfrog(current, momentum, beta, step_sizes)
        energy_after = _energy(proposal, momentum, beta)

        # The Metropolis test: accept with probability exp(energy_before - energy_after).
        log_uniform = -self.rng.standard_exponential(chains)
        accepted = energy_before - energy_after > log_uniform
        state = Chains(
            np.where(accepted[:, None], proposal.position, current.position),
            np.where(accepted, proposal.log_ratio, current.log_ratio),
            np.where(accepted[:, None], proposal.gradient, current.gradient),
        )
        return state, float(accepted.mean())

    def leapfrog(
        self, state: Chains, momentum: Floats, beta: float, step_size: Floats
    ) -> tuple[Chains, Floats]:
        """Follow Hamilton's equations, with half a step in momentum on each side of a whole one."""
        for _ in range(LEAPFROG_STEPS):
            momentum = momentum + step_size / 2 * _force(state, beta)
            state = self.chains_at(state.position + step_size * momentum)
            momentum = momentum + step_size / 2 * _force(state, beta)
        return state, momentum


def _energy(state: Chains, momentum: Floats, beta: float) -> Floats:
    """The Hamiltonian: the kinetic energy, less the log of the tempered density."""
    energy: Floats = (momentum**2 + state.position**2).sum(axis=1) / 2 - beta * state.log_ratio
    return energy


def _force(state: Chains, beta: float) -> Floats:
    """The gradient of the log of the tempered density."""
    return beta * state.gradient - state.position


def _pilot(
    density: Density, modes: Floats, chains: int, moves: int, rng: np.random.Generator
) -> tuple[Hamiltonian, float]:
    """Find a sampler whose Gaussian has about the density's moments, and a step size for it."""
    covariance = _laplace_covariance(density, modes[0])  # only a first guess
    sampler = Hamiltonian(density, modes[0], covariance, rng)
    step_size = FIRST_STEP_SIZE
    points = modes[np.arange(chains) % len(modes)]  # the chains are dealt out among the modes
    burn_in = moves // 4
    guess_weight = 2 * len(covariance)  # the covariance so far counts as this many draws

    for _ in range(PILOT_ROUNDS):
        visited, step_size = _explore(sampler, points, moves, step_size)
        points = visited[-1]
        draws = np.concatenate(visited[burn_in:])
        # Shrinkage: go toward the draws' covariance only by their share of the total weight.
        total_weight = len(draws) + guess_weight
        gap = np.cov(draws.T) - covariance
        covariance += gap * len(draws) / total_weight
        sampler = Hamiltonian(density, draws.mean(axis=0), covariance, rng)

    _, step_size = _explore(sampler, points, min(moves, TUNING_MOVES), step_size)
    return sampler, step_size


def _explore(
    sampler: Hamiltonian, points: Floats, moves: int, step_size: float
) -> tuple[list[Floats], float]:
    """Sample the density itself. Return the points after each move, and the tuned step size."""
    state = sampler.chains_at(sampler.whiten(points))
    visited = []
    for _ in range(moves):
        state, acceptance = sampler.move(state, beta=1.0, step_size=step_size)
        step_size *= np.exp(acceptance - TARGET_ACCEPTANCE)
        visited.append(sampler.unwhiten(state.position))
    return visited, step_size


def _laplace_covariance(density: Density, mode: Floats) -> Floats:
    """The inverse of the curvature at a mode, found by central differences of the gradient."""
    offsets = FINITE_DIFFERENCE * np.eye(len(mode))
    _, gradient_below = density(mode - offsets)
    _, gradient_above = density(mode + offsets)
    curvature = (gradient_below - gradient_above) / (2 * FINITE_DIFFERENCE)
    eigenvalues, eigenvectors = np.linalg.eigh((curvature + curvature.T) / 2)
    covariance: Floats = (eigenvectors / np.maximum(eigenvalues, LEAST_CURVATURE)) @ eigenvectors.T
    return covariance


def _pilot_moves(steps: int) -> int:
    """Each round of the pilot is an eighth as long as the annealing, but at least four moves."""
    return max(steps // 8, 4)


def memory_needed(size: int, steps: int, chains: int) -> int:
    """Estimate the peak memory of `anneal` in bytes, for a density of `size` dimensions."""
    working_rows = 12 * (size + 2 * chains)  # a dozen arrays, for the curvature or for the chains
    pilot_rows = 3 * chains * _pilot_moves(steps)  # three copies of its draws
    bytes_per_row = 8 * size
    return bytes_per_row * (working_rows + pilot_rows)


def _matmul(a: Floats, b: Floats) -> Floats:
    """A matrix product without BLAS, whose spinning threads would slow the parser's."""
    return _product(np.ascontiguousarray(a), np.ascontiguousarray(b))


@kernel
def _product(a: Floats, b: Floats) -> Floats:
    product = np.zeros((len(a), b.shape[1]))
    for i in range(len(a)):
        for j in range(len(b)):
            factor = a[i, j]
            for k in range(b.shape[1]):
                product[i, k] += factor * b[j, k]
    return product
