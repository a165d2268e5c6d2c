# Finds the tools that a preset needs, and installs the missing ones. Sourced from the repository
# root. Whatever is on PATH already, such as a cluster's modules, is used as it is.
# shellcheck shell=bash

cache=${XDG_CACHE_HOME:-$HOME/.cache}/spanwise
missing=()

say() { echo "spanwise: $*" >&2; }
has() { command -v "$1" >/dev/null; }
can_install() { [ "$(id -u)" -eq 0 ] && has apt-get; }

# need PACKAGES TEST...: notes the Debian packages unless the test passes.
need() {
  local packages
  read -ra packages <<<"$1"
  shift
  "$@" >/dev/null 2>&1 || missing+=("${packages[@]}")
}

has_header() {
  local folder folders
  IFS=: read -ra folders <<<"${CMAKE_PREFIX_PATH:-}:${ROCM_PATH:-/opt/rocm}"
  for folder in "${folders[@]}"; do [ -e "$folder/include/$1" ] && return; done
  echo "#if !__has_include(<$1>)
#error
#endif" | "${CXX:-c++}" -E -x c++ -
}

at_least() { [ "$(printf '%s\n' "$1" "$2" | sort -V | sed -n 1p)" = "$1" ]; }
has_cmake() { has cmake && at_least 3.25 "$(cmake --version | awk 'NR == 1 { print $3 }')"; }

# The same search as cmake/choose_compiler.cmake.
offload_clang() {
  local names=(clang++-19 {,"${ROCM_PATH:-/opt/rocm}/bin/"}amdclang++ clang++-{22,21,20} clang++)
  echo "${CXX:-$(command -v "${names[@]}" | sed -n 1p)}"
}

# The runtimes of an older Clang do not serve the one that is about to be installed.
has_sanitizers() {
  has_offload_clang &&
    echo '#include <fuzzer/FuzzedDataProvider.h>' | "$(offload_clang)" -E -x c++ - &&
    echo 'int main() {}' | "$(offload_clang)" -fsanitize=address -o /dev/null -x c++ -
}

has_offload_clang() {
  local clang
  clang=$(offload_clang)
  [[ $("$clang" --version) == *clang* && $("$clang" -dumpversion) =~ ^(19|2[0-2])\. ]] &&
    echo '#include <omp.h>' | "$clang" -fopenmp -E -x c++ - &&
    [ -x "$("$clang" -print-prog-name=clang-linker-wrapper)" ]
}

has_host_compiler() {
  if [ -z "${CXX:-}" ] && has clang++-19; then
    echo '#include <omp.h>' | clang++-19 -fopenmp -E -x c++ -
  else
    at_least 12 "$("${CXX:-c++}" -dumpversion)"
  fi
}

has_rocm_device_libs() {
  compgen -G "${ROCM_PATH:-/opt/rocm}/amdgcn/bitcode/ocml.bc" ||
    compgen -G '/usr/lib/*/amdgcn/bitcode/ocml.bc'
}

# has_cuda VERSION_PATTERN
has_cuda() {
  local ptxas
  for ptxas in ptxas {"${CUDA_HOME:-}","${CUDA_PATH:-}",/usr/local/cuda{,-12*},"$cache/cuda-12"}/bin/ptxas; do
    [[ $("$ptxas" --version 2>/dev/null) =~ release\ $1 ]] && return
  done
  return 1
}

# Fails, after printing the command, if it cannot install.
install_missing() {
  [ ${#missing[@]} -gt 0 ] || return 0
  local packages=("${missing[@]}")
  missing=()
  if ! can_install; then
    say "some tools are missing. On Debian, run: sudo apt-get install ${packages[*]}"
    return 1
  fi
  say "installing ${packages[*]}"
  apt-get update -qq >&2 &&
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${packages[@]}" >&2
}

# install_from_conda FOLDER PACKAGES...
install_from_conda() {
  local folder=$cache/$1 conda
  shift
  conda=$(command -v micromamba mamba conda | sed -n 1p) || true
  [ -n "$conda" ] || return 1
  say "installing $* from conda-forge into $folder"
  "$conda" create -q -y -p "$folder" --override-channels -c conda-forge "$@" >&2
}

# Only the assembler and the headers.
provide_cuda_12() {
  has_cuda 12 && return
  install_from_conda cuda-12 cuda-nvcc-tools=12.4.131 cuda-nvvm-impl=12.4.131 \
    cuda-cudart-dev=12.4.127 && ln -sfn "$cache"/cuda-12/targets/*/include "$cache/cuda-12/include"
}

# use_conda_toolchain PRESET: every tool for the library and the benchmark, but for AMD's. Its
# compiler has its own C and C++ libraries, so it takes no other library from the system either.
use_conda_toolchain() {
  local name=toolchain packages=({clangxx,clang-tools,llvm-tools,lld,llvm-openmp}"=22"
    cmake ninja pkg-config cli11 fmt nlohmann_json openblas)
  if [ "$1" = nvidia ]; then
    name=toolchain-nvidia
    packages+=(cuda-nvcc cuda-cudart-dev libcublas-dev libcusparse-dev 'cuda-version<13.1')
  fi
  local prefix=$cache/$name
  [ -e "$prefix/complete" ] || install_from_conda $name "${packages[@]}" || return
  touch "$prefix/complete"
  export PATH=$prefix/bin:$PATH CXX=$prefix/bin/clang++ CC=$prefix/bin/clang \
    CMAKE_PREFIX_PATH=$prefix PKG_CONFIG_PATH=$prefix/lib/pkgconfig
  # Its linker does not search the system for what a library needs in turn, such as ROCm.
  export LDFLAGS="${LDFLAGS:-} -Wl,--allow-shlib-undefined"
  if [ "$1" = nvidia ]; then
    ln -sf "$prefix"/targets/*/include/{cuda,math_constants}.h "$prefix/include" # Clang and Eigen look there.
    CUDAHOSTCXX=$(echo "$prefix"/bin/*-conda-linux-gnu-g++)
    export CUDAHOSTCXX
  fi
}

# provide_build PRESET: the tools for the library and the benchmark.
provide_build() {
  local clang="clang-19 clang-tools-19 lld-19 llvm-19 libomp-19-dev"
  need cmake has_cmake
  need ninja-build has ninja
  need g++ has "${CXX:-c++}"
  need pkg-config has pkg-config
  if [ "$1" = cpu ]; then need "$clang" has_host_compiler; else need "$clang" has_offload_clang; fi
  need libcli11-dev has_header CLI/CLI.hpp
  need libfmt-dev has_header fmt/format.h
  need nlohmann-json3-dev has_header nlohmann/json.hpp
  need libopenblas-dev pkg-config --exists openblas
  if [ "$1" = amd ]; then
    need libamdhip64-dev has_header hip/hip_runtime_api.h
    need librocprim-dev has_header rocprim/rocprim.hpp
    need rocm-device-libs has_rocm_device_libs
  fi
  [[ $1 != ?san ]] || need libclang-rt-19-dev has_sanitizers
  # conda-forge has no libomptarget, and so cannot emulate devices.
  if [[ ${#missing[@]} -gt 0 && -z ${CXX:-} && $1 =~ cpu|nvidia|amd ]] && ! can_install; then
    use_conda_toolchain "$1" && missing=() && return
    say "with micromamba, mamba or conda on PATH, all tools could be installed without root"
  fi
  install_missing || return
  [ "$1" != nvidia ] || has_cuda '1[23]' || provide_cuda_12 ||
    { say "kernels need CUDA 12 or 13. Load a toolkit, or install micromamba and retry." && return 1; }
}

provide_tests() {
  need doctest-dev has_header doctest/doctest.h
  need librapidcheck-dev has_header rapidcheck.h
  need python3 has python3
  need libmpfr-dev has_header mpfr.h
  install_missing || return

  # The tests that use these skip without them.
  need libeigen3-dev has_header eigen3/Eigen/Core
  need gfortran has gfortran
  need make has make
  need "libopenmpi-dev openmpi-bin" has mpicxx
  need python3-numpy /usr/bin/python3 -c 'import numpy'
  need python3-scipy /usr/bin/python3 -c 'import scipy'
  need liblapack3 compgen -G '/usr/lib/*/lapack/liblapack.so.3'
  need libblas-test compgen -G '/usr/lib/*/blas/xblat1d'
  need libblas64-test compgen -G '/usr/lib/*/blas64/xblat1d'
  need python3-clang-19 /usr/bin/python3 -c 'import clang.cindex'
  need qemu-user has qemu-aarch64
  need libstdc++-12-dev-arm64-cross test -d /usr/aarch64-linux-gnu/include/c++
  install_missing || say "going on without them; their tests will skip"
  [ -d "$cache/mdspan/include" ] || install_from_conda mdspan mdspan ||
    say "going on without mdspan; its test will skip"
}

# clang-tidy 22 leaves the system's headers alone, which makes it twice as fast as 19. But
# it cannot read the headers of Debian's HIP.
provide_lint() {
  local tool
  for tool in clang-format-19 clang-tidy-{19,22} jq mypy shellcheck; do need "$tool" has "$tool"; done
  install_missing
}

# configure PRESET [CMAKE_FLAGS...]. SPANWISE_CMAKE_FLAGS adds more.
configure() {
  local preset=$1 extra
  shift
  read -ra extra <<<"${SPANWISE_CMAKE_FLAGS:-}"
  if [ "$preset" = nvidia ] && ! has nvcc; then
    say "nvcc is not on PATH, so the native CUDA kernels are left out"
    extra+=(-DSPANWISE_NATIVE=OFF)
  fi
  cmake --preset "$preset" --log-level=WARNING "$@" "${extra[@]}" >&2
}
