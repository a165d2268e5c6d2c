#!/usr/bin/env bash
# Builds and runs projects that use spanwise, in a folder outside the checkout.
# Usage: check_package.sh FORM BUILD_DIR
#   installed     unpacks cpack's archive of the build somewhere else, and uses that
#   fetched       FetchContent, from the checkout's last commit, as a Debug build
#   subdirectory  add_subdirectory
#   released      the examples of release 0.1.0, unchanged, against cpack's archive
# All but the first take minutes, and so run only under SPANWISE_FULL_TESTS=1. The two that build
# the library again need BUILD_DIR only to be configured.
set -euo pipefail
form=$1 build=$(realpath "$2")
here=$(dirname "$(realpath "$0")")
root=$(realpath "$here/../..")

skip() { echo "skipped the $form package: $1" && exit 77; }
fail() { echo "failed: $1" && exit 1; }
cached() { sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"; }
quietly() { "$@" >"$work/log" 2>&1 || { cat "$work/log" && fail "$*"; }; }

# refused PATTERN COMMAND...
refused() {
  ! "${@:2}" >"$work/log" 2>&1 || fail "this should have been refused: ${*:2}"
  [[ $(tr -s '\n ' ' ' <"$work/log") =~ $1 ]] || { cat "$work/log" && fail "it should say: $1"; }
}

prints_product() { [[ $("$1") == "19 22 43 50"* ]] || fail "$1 gave a wrong product"; }

[ "$form" = installed ] || [ "${SPANWISE_FULL_TESTS:-}" = 1 ] || skip "it needs SPANWISE_FULL_TESTS=1"
[ "$form" != fetched ] || git -C "$root" rev-parse HEAD >/dev/null || skip "this is no git checkout"
release=d84d04c
[ "$form" != released ] || git -C "$root" cat-file -e $release || skip "the history lacks that release"
[[ $(cached CMAKE_Fortran_COMPILER) == /* ]] || skip "there is no Fortran compiler"

work=${SPANWISE_KEEP_IN:-$(mktemp -d)}
[ -n "${SPANWISE_KEEP_IN:-}" ] || trap 'rm -rf "$work"' EXIT
mkdir -p "$work"
cp -r "$here"/{consumer,core_only,refused,variants,ranks.cpp} "$root"/examples/interfaces/gemm.* "$work"
cd "$work"
target=$(cached SPANWISE_TARGET) cxx=$(cached CMAKE_CXX_COMPILER)
prefix="$work/moved here"

if [ "$form" = installed ] || [ "$form" = released ]; then
  quietly cpack --config "$build/CPackConfig.cmake" -B packed
  mkdir "$prefix"
  tar -xf packed/spanwise-[0-9]*-"$target"-*.tar.gz -C "$prefix" --strip-components=1
  rm -r packed
  ! grep -rlIF -e "$root/" -e "$build/" "$prefix" || fail "those files name the checkout"
  options=("-DCMAKE_PREFIX_PATH=$prefix" -DCMAKE_CXX_FLAGS=-O1)
else
  # As a subproject spanwise must need none of these.
  options=("-DSOURCE=$root" "-DCOMMIT=$(git -C "$root" rev-parse HEAD || true)"
    "-DCMAKE_BUILD_TYPE=$([ "$form" != fetched ] || echo Debug)" "-DSPANWISE_TARGET=$target" "-DSPANWISE_NATIVE=$(cached SPANWISE_NATIVE)"
    -DCMAKE_DISABLE_FIND_PACKAGE_{doctest,CLI11,fmt,nlohmann_json,PkgConfig,MPI}"=ON")
fi

if [ "$form" = released ]; then
  mkdir release
  git -C "$root" archive $release | tar -x -C release
  quietly cmake -S "$here/released" -B built -G Ninja "-DRELEASE=$work/release" \
    "-DCMAKE_CXX_COMPILER=$cxx" "${options[@]}"
  quietly cmake --build built --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
  quietly ctest --test-dir built --output-on-failure --no-tests=error
  echo "the examples of release 0.1.0 work for $target" && exit
fi

quietly cmake -S consumer -B built -G Ninja "-DFORM=$form" "-DCMAKE_CXX_COMPILER=$cxx" \
  "-DCMAKE_Fortran_COMPILER=$(cached CMAKE_Fortran_COMPILER)" "${options[@]}"
quietly cmake --build built --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"

ninja -C built -t commands | grep -F "$(cached CMAKE_Fortran_COMPILER) " >fortran_commands
grep -q -- '-o mixed ' fortran_commands || fail "Fortran should link one program"
ninja -C built -t commands | grep -E -- '-c [^ ]*\.c$' >c_commands
! grep -E -- ' -(fopenmp|-?f?offload|ffp-contract|std=(c|gnu)\+\+|D__nv|DSPANWISE)' {c,fortran}_commands ||
  fail "a flag for C++ reached those commands"
! ninja -C built -t targets all | grep -E 'spanwise.(bench|tuner|test)|example' ||
  fail "a subproject should not have those targets"

devices=(cpu)
if [ "$target" != cpu ]; then
  if cause=$(built/mixed gpu 2>&1); then
    devices+=(gpu)
  elif [[ $cause != *"cannot use gpu"* || $target = emulated || ${SPANWISE_REQUIRE_GPU:-} = 1 ]]; then
    fail "$cause"
  else
    echo "skipped the $form package's runs on a GPU: there is none"
  fi
fi
for device in "${devices[@]}"; do
  built/archives "$device"
  built/plugins "$device" "$work"/built/libplugin{1,2}.so
  built/mixed "$device"
done
[ "$form" = installed ] || exit 0

# Other compilers.
core_only() { cmake -S core_only -B "core_$1" -G Ninja "-DCMAKE_PREFIX_PATH=$prefix" "${@:2}"; }
quietly core_only c -DLANGUAGE=C "-DSOURCE=$work/gemm.c" -DCMAKE_C_COMPILER=gcc
quietly core_only cpp -DLANGUAGE=CXX "-DSOURCE=$work/gemm.cpp" -DCMAKE_CXX_COMPILER=g++
for language in c cpp; do
  quietly cmake --build "core_$language"
  prints_product "core_$language/product"
done
refused 'compatible with requested version "99"' core_only c -DVERSION=99
refused "no component 'nothing'" core_only c -DVERSION= -DCOMPONENTS=nothing
if [ "$target" = cpu ]; then
  # shellcheck source=tests/package/check_find_blas.sh
  . "$here/check_find_blas.sh"
  quietly core_only cpp -DALSO=spanwise::spanwise "-DSOURCE=$root/examples/jacobi.cpp"
  quietly cmake --build core_cpp
  OMP_NUM_THREADS=2 core_cpp/product
  refused "'mpi' needs an MPI" core_only cpp -DCOMPONENTS=mpi -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON
  if [[ $(cached MPI_CXX_COMPILER) == /* ]]; then
    quietly core_only cpp -DCMAKE_DISABLE_FIND_PACKAGE_MPI=OFF -DALSO=spanwise::mpi \
      "-DSOURCE=$work/ranks.cpp"
    quietly cmake --build core_cpp
    quietly "$here/../mpi/with_ranks.sh" "$(cached MPIEXEC_EXECUTABLE)" 2 core_cpp/product
  fi
else
  refused 'product links to spanwise::spanwise.*compiler is GNU.*CXX=clang' core_only cpp -DALSO=spanwise::spanwise
fi
if [ "$target" = nvidia ]; then
  refused 'Wrong or missing ptxas' cmake built "-DSPANWISE_OFFLOAD_CUDA=$work"
fi

# pkg-config, whose output make and the shell cannot keep a space in.
mv "$prefix" moved_again
PKG_CONFIG_PATH=$(find "$work/moved_again" -name pkgconfig)
export PKG_CONFIG_PATH
with() { read -ra flags < <(pkg-config "${@:2}" "$1"); }
with spanwise-core --cflags --libs
quietly gcc gemm.c "${flags[@]}" -o product_c
prints_product ./product_c
with spanwise-fortran --cflags --libs
quietly "$(cached CMAKE_Fortran_COMPILER)" gemm.f90 "${flags[@]}" -o product_fortran
prints_product ./product_fortran
if [ "$target" = emulated ] || [ "${SPANWISE_FULL_TESTS:-}" = 1 ]; then
  quietly make -C consumer
  consumer/archives "${devices[-1]}"
fi

# shellcheck source=tests/package/check_makefile_forms.sh
[ "$target" = cpu ] || . "$here/check_makefile_forms.sh"

# What -fopenmp-cuda-mode would get wrong without a word.
if [ "$target" = nvidia ] || [ "$target" = amd ]; then
  with spanwise --cflags
  refused "nested in a target region.* in own_region_errors at line 11 .*spanwise::offload" \
    "$cxx" -O1 "${flags[@]}" -c consumer/own_regions.cpp
  quietly "$cxx" -O1 -fPIC "${flags[@]}" -c refused/body.cpp consumer/callee.cpp
  with spanwise-offload --cflags
  quietly "$cxx" -O1 -fPIC "${flags[@]}" -c refused/middle.cpp
  ar rc libmiddle.a middle.o callee.o
  with spanwise --libs
  refused 'body.cpp" calls middle\(long\) in "refused/middle.cpp", which was built without' \
    "$cxx" -shared body.o -L. -lmiddle "${flags[@]}"
fi
echo "the $form package works for $target"
