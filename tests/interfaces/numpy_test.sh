#!/usr/bin/env bash
# Usage: numpy_test.sh LIBSPANWISE_BLAS
# An unchanged NumPy must give the contract's bits when the library is preloaded.
set -euo pipefail

# The system's NumPy calls the system's BLAS. A wheel carries its own, under other names.
python=/usr/bin/python3
if ! "$python" -c 'import numpy' 2>/dev/null; then
  echo "skipped: $python has no NumPy (on Debian: python3-numpy)"
  exit 77
fi

LD_PRELOAD=$1 "$python" - <<'END'
import ctypes
import numpy as np

libm = ctypes.CDLL("libm.so.6")
for real, fma, c_real in ((np.float64, libm.fma, ctypes.c_double), (np.float32, libm.fmaf, ctypes.c_float)):
    fma.restype, fma.argtypes = c_real, [c_real] * 3
    random = np.random.default_rng(1)
    a, b = (random.standard_normal(shape).astype(real) for shape in ((3, 5000), (4, 5000)))
    for (i, j), got in np.ndenumerate(a @ b.T):
        total = real(0)
        for segment in (slice(0, 4096), slice(4096, None)):
            s = 0.0
            for x, y in zip(a[i, segment].tolist(), b[j, segment].tolist()):
                s = fma(x, y, s)
            total += real(s)
        assert got == total, (real, i, j, got, total)
END
