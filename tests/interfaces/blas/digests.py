"""Prints a digest of each of some everyday results, having checked that it is right.

Usage: digests.py FOLDER_OF_LIBBLAS
"""

import hashlib
import sys
from pathlib import Path

import numpy as np
from scipy import linalg

loaded = {line.split(maxsplit=5)[-1] for line in Path("/proc/self/maps").read_text().splitlines()}
assert {path for path in loaded if "/libblas" in path or "/libopenblas" in path} == {
    str(Path(sys.argv[1]).resolve() / "libblas.so.3")
}, "another BLAS is loaded"

random = np.random.default_rng(1)


def values(kind, *shape):
    parts = random.random((2, *shape)) - 0.5
    return (parts[0] + 1j * parts[1] if np.dtype(kind).kind == "c" else parts[0]).astype(kind)


def show(name, results, found, wanted):
    error = np.abs(found - wanted).max() / np.abs(wanted).max()
    assert error < 2000 * np.finfo(found.dtype).eps, (name, found.dtype, error)
    digest = hashlib.sha256(b"".join(np.ascontiguousarray(each).tobytes() for each in results))
    print(found.dtype, name, digest.hexdigest()[:16])


# The sizes are large enough for threads, and for LAPACK's blocked algorithms.
for kind, n in ((np.float64, 203), (np.float32, 141), (np.complex128, 135), (np.complex64, 71)):
    a, b, x = values(kind, n, n), values(kind, n, 37), values(kind, n)
    tall, long = values(kind, 1501, n), values(kind, 100_003)
    for name, found, wanted in (
        ("a @ b", a @ b, np.einsum("il,lj", a, b)),
        ("a @ a.T", a @ a.T, np.einsum("il,jl", a, a)),
        ("a @ x", tall @ x, np.einsum("il,l", tall, x)),
        ("x @ a", long[:1501] @ tall, np.einsum("l,lj", long[:1501], tall)),
        ("vdot", np.vdot(long, long), (long.conj() * long).sum()),
        ("norm", long.real.dtype.type(linalg.norm(long)), np.sqrt((abs(long) ** 2).sum())),
    ):
        show(name, [found], found, wanted)

    positive = a @ a.conj().T + n * np.eye(n, dtype=kind)
    dominant = a + n**0.5 * np.eye(n, dtype=kind)
    for name, matrix, solution in (
        ("solve", dominant, np.linalg.solve(dominant, b)),
        ("solve hermitian", positive, linalg.solve(positive, b, assume_a="her")),
        ("solve triangular", np.triu(dominant), linalg.solve_triangular(dominant, b)),
        ("least squares", dominant, linalg.lstsq(dominant, b)[0]),
    ):
        show(name, [solution], matrix @ solution, b)
    inverse = linalg.inv(dominant)
    show("inverse", [inverse], inverse @ dominant, np.eye(n))
    p, lower, upper = linalg.lu(a)
    show("lu", [p, lower, upper], p @ lower @ upper, a)
    lower = linalg.cholesky(positive, lower=True)
    show("cholesky", [lower], lower @ lower.conj().T, positive)
    q, r = linalg.qr(a)
    show("qr", [q, r], q @ r, a)
    u, s, vh = linalg.svd(a)
    show("svd", [u, s, vh], u * s @ vh, a)
    w, v = linalg.eigh(positive)
    show("eigh", [w, v], positive @ v, v * w)
    w, v = linalg.eig(a[:90, :90])
    show("eig", [w, v], a[:90, :90] @ v, v * w)
