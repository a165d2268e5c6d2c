"""Checks that calls on long vectors and thin matrices take no memory to match.

Usage: workspace.py LIBRARY
"""

import ctypes
import os
import resource
import sys

os.environ.update(OMP_NUM_THREADS="2", SPANWISE_BLAS_DEVICE="cpu")
library = ctypes.CDLL(sys.argv[1])
N, LIMIT_KIB = 3_000_000, 8 << 10
memory = [bytearray(b"\x3f") * (16 * N) for _ in range(3)]
a, x, y = (ctypes.c_double.from_buffer(each) for each in memory)
beside_x = ctypes.c_double.from_buffer(memory[1], 8)


def by_reference(value):
    if isinstance(value, str):
        return value.encode()
    kind = {int: ctypes.c_int, float: ctypes.c_double}.get(type(value))
    return ctypes.byref(kind(value) if kind else value)


start = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
for name, *arguments in (
    ("dgbmv", "N", N, N, 1, 0, 1.0, a, 2, x, 2, 0.0, y, 1),
    ("dgbmv", "T", N, N, 0, 1, 1.0, a, 2, x, 1, 0.0, y, -2),
    ("dsbmv", "U", N, 1, 1.0, a, 2, x, 1, 0.0, y, 1),
    ("dtbmv", "L", "N", "U", N, 1, a, 2, y, 1),
    ("dtbsv", "U", "T", "U", N, 1, a, 2, y, 2),
    ("dger", N, 2, 1.0, x, 2, y, 1, a, N),
    ("dger", 2, N, 1.0, x, 1, y, 2, a, 2),
    ("dgemv", "N", 2, N, 1.0, a, 2, x, 2, 0.0, beside_x, 2),
    ("dgemv", "N", N, 2, 1.0, a, N, x, 2, 0.0, beside_x, 2),
    ("ddot", N, x, 2, y, -2),
    ("dgemm", "T", "N", 2, 2, N, 1.0, a, N, x, N, 0.0, y, 2),
    ("dtrsm", "R", "L", "N", "U", N, 2, 1.0, a, 2, y, N),
):
    getattr(library, name + "_")(*map(by_reference, arguments))
    grown = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - start
    if grown > LIMIT_KIB:
        sys.exit(f"{name} took {grown} KiB")
