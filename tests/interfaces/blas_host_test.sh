#!/usr/bin/env bash
# The BLAS library suits the process that it finds itself in: its OpenMP, its CPUs and its forks.
# Usage: blas_host_test.sh LIBSPANWISE_BLAS TARGET C_COMPILER...
set -uo pipefail
library=$1 target=$2 source=$(dirname "$0")/blas_host.c
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset "${!OMP_@}" "${!KMP_@}" "${!GOMP_@}" "${!SPANWISE_@}"
cpus=$(nproc) status=0
# A product of the "threaded" step has work for this many threads at least.
((cpus <= 8)) || exec taskset -c "$(python3 -c \
  'import os; print(*sorted(os.sched_getaffinity(0))[:8], sep=",")')" "$0" "$@"
((cpus > 1)) || { echo "skipped: there is only one CPU" && exit 77; }

# gives PATTERN [VARIABLE=VALUE...] PROGRAM STEP...: the time limit only ends a hang.
gives() {
  said=$(timeout 120 env "${@:2}" 2>&1) || said+="; status $?"
  # shellcheck disable=SC2053
  [[ $said == $1 ]] || { echo "failed: ${*:2} gave '$said', not '$1'" && status=1; }
}

! readelf -d "$library" | grep -E 'NEEDED.*(omp|spanwise)' || status=1

build() { "$1" -xc -O1 -pthread "$source" -o "$work/$2" "${@:3}" -ldl; }
build "$3" plain || exit 1
plain=("LD_PRELOAD=$library" "$work/plain")
all="$((cpus - 1)) workers on $cpus CPUs;" none="0 workers on 0 CPUs;"

gives "$none$all" "${plain[@]}" small workers threaded workers
for value in '' ' ' 0 -2 many 3x 99999999999999999999; do
  gives "$all" "OMP_NUM_THREADS=$value" "${plain[@]}" threaded workers
done
for value in 3 ' 3 ' 3,1; do
  gives "2 workers on $cpus CPUs;" "OMP_NUM_THREADS=$value" "${plain[@]}" threaded workers
done
gives "$none" OMP_NUM_THREADS=1 "${plain[@]}" threaded workers
gives "$none" OMP_THREAD_LIMIT=1 "${plain[@]}" threaded workers
gives "$none" "${plain[@]}" small keep-one-cpu threaded workers
gives "*SPANWISE_CPU_ISA is 'mmx'*; status 1" SPANWISE_CPU_ISA=mmx "${plain[@]}" small
gives "" "${plain[@]}" at-exit threaded

gives "" "${plain[@]}" forks
gives "$none$all" "${plain[@]}" threaded child workers threaded workers
gives "$none" "${plain[@]}" threaded child keep-one-cpu threaded workers

one_cpu=$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)
for compiler in "${@:3}"; do
  build "$compiler" openmp -fopenmp 2>/dev/null || { echo "skipped $compiler: it has no OpenMP" && continue; }
  openmp=("LD_PRELOAD=$library" "$work/openmp")
  for binding in OMP_PROC_BIND=true OMP_PROC_BIND=spread; do
    bound=("$binding" OMP_PLACES=threads)
    gives "${all}1 CPUs;" "${bound[@]}" "${openmp[@]}" region threaded workers own-cpus
    gives "$all" "${bound[@]}" "$work/openmp" region "$library" threaded workers
    gives "$none" "${bound[@]}" taskset -c "$one_cpu" env "${openmp[@]}" region threaded workers
  done
  gives "$all" OMP_PLACES=threads "${openmp[@]}" threaded workers
  gives "$all" "${openmp[@]}" products-in-region threaded workers
done

# Asking for a GPU loads LLVM's OpenMP, which must not show.
if [ "$target" = emulated ]; then
  gpu=(SPANWISE_BLAS_DEVICE=gpu "${plain[@]}")
  gives "" OMP_NUM_THREADS= "${gpu[@]}" at-exit threaded
  gives "$cpus CPUs;" OMP_PROC_BIND=true "${gpu[@]}" threaded own-cpus
  gives "*warning: a forked process*CPU*products" OMP_NUM_THREADS= "${gpu[@]}" small child small small
  gives "*a forked process*forbids*; status 1" SPANWISE_STRICT=1 "${gpu[@]}" small child small
  gives "*products" "${gpu[@]}" small forks
elif [ "$target" = cpu ]; then
  gives "*cannot use gpu*; status 1" OMP_NUM_THREADS= SPANWISE_BLAS_DEVICE=gpu "${plain[@]}" small
else
  hidden=(SPANWISE_FAKE_FAILURE=no_gpu OMP_NUM_THREADS= OMP_PROC_BIND=true)
  gives "*warning*BLAS products?$all$cpus CPUs;" "${hidden[@]}" "${plain[@]}" large workers own-cpus child small
  cp "$library" "$work/alone.so"
  [[ $(readelf -d "$library") == *"${library%/*}"* ]] ||
    gives "*warning: libspanwise.so*BLAS products" LD_LIBRARY_PATH= "$work/plain" "$work/alone.so" large
fi
exit $status
