# These call only compiled routines, and so need no offload flags.
spanwise_add_bench_part(operations SOURCES arrays.cpp gemm.cpp ../self_test/gemm_checks.cpp
  OPTIONS -O2)

spanwise_add_bench_part(kernels
  SOURCES algorithm/histogram.cpp algorithm/reduce_sum.cpp algorithm/scan.cpp
          apps/del_dot_vec_2d.cpp apps/energy.cpp apps/fir.cpp apps/ltimes.cpp
          apps/ltimes_noview.cpp apps/mass3dea.cpp apps/mass3dpa.cpp apps/matvec_3d_stencil.cpp
          apps/nodal_accumulation_3d.cpp apps/pressure.cpp apps/vol3d.cpp
          apps/zonal_accumulation_3d.cpp
          basic/daxpy.cpp basic/indexlist.cpp basic/mat_mat_shared.cpp basic/pi_reduce.cpp
          basic/reduce3_int.cpp
          lcals/hydro_1d.cpp
          polybench/gemm.cpp polybench/heat_3d.cpp polybench/jacobi_2d.cpp
          runtime.cpp
          stream/add.cpp stream/copy.cpp stream/dot.cpp stream/mul.cpp stream/triad.cpp
          ../self_test/kernel_checks.cpp
  LIBRARIES spanwise::spanwise)

spanwise_add_bench_part(particles
  SOURCES particles/deposit.cpp particles/math.cpp particles/sort.cpp
  LIBRARIES spanwise::spanwise)

if(SPANWISE_TERNARY)
  target_sources(spanwise_bench_operations PRIVATE ternary.cpp)
  target_link_libraries(spanwise_bench_operations PRIVATE spanwise::ternary)
endif()
