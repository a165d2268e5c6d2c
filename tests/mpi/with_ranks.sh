#!/usr/bin/env bash
# Runs an MPI program on this node, whatever its cores and its user.
# Usage: with_ranks.sh MPIEXEC RANKS PROGRAM [ARGUMENT...]
command -v "$1" >/dev/null || { echo "skipped: there is no $1" && exit 77; }
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
export OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1
# Looking for a network, and waiting for failed ranks to die, would take longer than the tests.
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none
export OMPI_MCA_odls_base_sigkill_timeout=0
export OMP_NUM_THREADS=${OMP_NUM_THREADS:-1} OMP_WAIT_POLICY=passive
exec "$1" -n "$2" "${@:3}" </dev/null
