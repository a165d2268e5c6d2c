"""Compares a BLAS with the reference on data that are full of zeros, infinities and NaN.

Usage: special_values.py LIBRARY
"""

import cmath
import ctypes
import glob
import random
import sys

references = glob.glob("/usr/lib/*/blas/libblas.so.3")
if not references:
    print("skipped: needs the reference BLAS (on Debian: libblas3)")
    sys.exit(77)
libraries = ctypes.CDLL(sys.argv[1]), ctypes.CDLL(references[0])

# The CBLAS arguments of each routine, under its real and its complex name. A capital is an array,
# `ralpha` and `rbeta` are real, and `half` is a transposition that suits the routine's symmetry.
ROUTINES = {
    "axpy axpy": "n alpha X inc Y inc",
    "scal scal": "n alpha X one",
    "gemv gemv": "layout trans m n alpha A ld X inc beta Y inc",
    "gbmv gbmv": "layout trans m n one one alpha A ld X inc beta Y inc",
    "symv hemv": "layout uplo n alpha A ld X inc beta Y inc",
    "sbmv hbmv": "layout uplo n k alpha A ld X inc beta Y inc",
    "spmv hpmv": "layout uplo n alpha A X inc beta Y inc",
    "trmv trmv trsv trsv": "layout uplo trans diag n A ld X inc",
    "tbmv tbmv tbsv tbsv": "layout uplo trans diag n k A ld X inc",
    "tpmv tpmv tpsv tpsv": "layout uplo trans diag n A X inc",
    "ger geru ger gerc": "layout m n alpha X inc Y inc A ld",
    "syr her": "layout uplo n ralpha X inc A ld",
    "spr hpr": "layout uplo n ralpha X inc A",
    "syr2 her2": "layout uplo n alpha X inc Y inc A ld",
    "spr2 hpr2": "layout uplo n alpha X inc Y inc A",
    "gemm gemm": "layout trans trans m n k alpha A ld B ld beta C ld",
    "symm symm symm hemm": "layout side uplo m n alpha A ld B ld beta C ld",
    "syrk syrk": "layout uplo half n k alpha A ld beta C ld",
    "syrk herk": "layout uplo half n k ralpha A ld rbeta C ld",
    "syr2k syr2k": "layout uplo half n k alpha A ld B ld beta C ld",
    "syr2k her2k": "layout uplo half n k alpha A ld B ld rbeta C ld",
    "trmm trmm trsm trsm": "layout side uplo trans diag m n alpha A ld B ld",
}
# These skip no zero factor, unlike the reference, so only alpha = 0 is compared.
OVER_GEMM = ("syrk", "herk", "syr2k", "her2k", "trmm", "trsm")
SIDE = 6
CHOICES = {
    "layout": [101, 102], "trans": [111, 112, 113], "uplo": [121, 122], "diag": [131, 132],
    "side": [141, 142], "m": [1, 3, SIDE], "n": [1, 3, SIDE], "k": [0, 2], "ld": [SIDE],
    "inc": [1, 1, -2], "one": [1],
}  # fmt: skip
# Sums and quotients of these are exact, so the order of operations cannot show.
VALUES = [0, 0, 0, 1, -1, 2, 1, -1] * 3 + [cmath.inf, -cmath.inf, cmath.nan]


def argument(word, name, real, parts):
    if word in CHOICES:
        return random.choice(CHOICES[word])
    if word == "half":
        return random.choice([111, 113 if "her" in name else 112])
    if word.isupper():
        return (real * (SIDE * SIDE * parts))(*random.choices(VALUES, k=SIDE * SIDE * parts))
    factor = 0 if "alpha" in word and name in OVER_GEMM else random.choice([0, 1, -2])
    return real(factor) if parts == 1 or word[0] == "r" else (real * 2)(factor, 0)


def agree(one, other, parts):
    """Which part of a complex number is infinite, and which NaN, depends on the compiler."""
    if parts == 2 and not (cmath.isfinite(one) or cmath.isfinite(other)):
        return True
    return abs(one - other) <= 1e-4 * abs(other) < cmath.inf or str(one) == str(other)


def outcome(library, name, result, arguments, parts):
    routine = getattr(library, "cblas_" + name)
    routine.restype = result
    own = [type(each)(*each) if isinstance(each, ctypes.Array) else each for each in arguments]
    found = [routine(*own) or 0]
    for each in own:
        if isinstance(each, ctypes.Array):
            found += each[:] if parts == 1 else map(complex, each[::2], each[1::2])
    return found


def differs(name, result, arguments, parts):
    found, wanted = (outcome(each, name, result, arguments, parts) for each in libraries)
    return not agree(found[0], wanted[0], 1) or not all(
        one == other or agree(one, other, parts) for one, other in zip(found, wanted)
    )


random.seed(1)
failed = set()
for letter in "sdcz":
    real, parts = ctypes.c_float if letter in "sc" else ctypes.c_double, 1 + (letter in "cz")
    for names, words in ROUTINES.items():
        for name in names.split()[parts - 1 :: 2] * 40:
            arguments = [argument(word, name, real, parts) for word in words.split()]
            if differs(letter + name, None, arguments, parts):
                failed.add(letter + name)
    prefix = {"c": "sc", "z": "dz"}.get(letter, letter)
    sums = (f"i{letter}amax", ctypes.c_int), (prefix + "nrm2", real), (prefix + "asum", real)
    for name, result in sums * 60:
        # Long enough for the vector loops, with a few special values anywhere.
        n = random.choice([1, 2, 5, 300])
        x = (real * (n * parts))(*random.choices(range(-99, 99), k=n * parts))
        for _ in range(random.randrange(3)):
            x[random.randrange(n * parts)] = random.choice(VALUES[-3:])
        if differs(name, result, [n, x, 1], parts):
            failed.add(name)
sys.exit(f"these differ from the reference: {' '.join(sorted(failed))}" if failed else 0)
