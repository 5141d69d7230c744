"""Interpolation and Gaussian quadrature, which spare work on the grid of chapter 8 (counts)."""

import numpy as np

from course_lib._types import Array


def interpolate(x: Array, nodes: Array, values: Array, points: int) -> Array:
    """Lagrange's polynomial through the ``points`` nodes around each x, along the first axis."""
    first = np.clip(np.searchsorted(nodes, x) - points // 2, 0, len(nodes) - points)
    near = first[:, None] + np.arange(points)
    t, same = nodes[near], np.eye(points, dtype=bool)
    factors = (x[:, None] - t)[:, None] / (t[..., None] - t[:, None] + same)
    return np.einsum("ij,ij...->i...", factors.prod(-1, where=~same), values[near])


def gauss_nodes(x: Array, p: Array, count: int) -> tuple[Array, Array]:
    """``count`` points, and their weights, with the same first 2 count − 1 moments as x under p.

    They come from the Jacobi matrix of the orthogonal polynomials, as Golub and Welsch showed.
    """
    polynomials = np.polynomial.chebyshev.chebvander(2 * (x - x.min()) / np.ptp(x) - 1, count - 1)
    basis = np.linalg.qr(np.sqrt(p)[:, None] * polynomials)[0]
    nodes, vectors = np.linalg.eigh(basis.T * x @ basis)
    return nodes, np.maximum(vectors[0] ** 2, 1e-300)
