# The ways in which CMake's FindBLAS chooses our BLAS. Sourced by check_package.sh.
# shellcheck shell=bash disable=SC2154

# finds_blas LIBRARY CMAKE_FLAGS...
finds_blas() {
  quietly cmake --fresh -S "$here/find_blas" -B find_blas -G Ninja -DCMAKE_C_COMPILER=gcc "${@:2}"
  quietly cmake --build find_blas
  find_blas/norm || fail "$1 gave a wrong norm"
  [[ $(ldd find_blas/norm) == *"$1 => $prefix/"* ]] || fail "FindBLAS did not choose $1"
}

support=$(dirname "$(find "$prefix" -type d -name blas64)")
finds_blas libblas.so.3 -DBLA_VENDOR=Generic "-DCMAKE_LIBRARY_PATH=$support/blas"
finds_blas libblas64.so.3 -DBLA_VENDOR=Generic -DBLA_SIZEOF_INTEGER=8 \
  "-DCMAKE_LIBRARY_PATH=$support/blas64"
finds_blas libspanwise_blas.so.0 -DBLA_PREFER_PKGCONFIG=ON -DBLA_PKGCONFIG_BLAS=spanwise-blas \
  "-DCMAKE_PREFIX_PATH=$prefix"
