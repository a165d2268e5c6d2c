spanwise_add_bench_part(operations SOURCES arrays.cpp gemm.cpp OPTIONS -O2)

spanwise_add_bench_part(kernels
  SOURCES apps/energy.cpp apps/fir.cpp apps/ltimes.cpp apps/ltimes_noview.cpp apps/mass3dea.cpp
          apps/mass3dpa.cpp apps/pressure.cpp apps/vol3d.cpp basic/daxpy.cpp
          basic/mat_mat_shared.cpp lcals/hydro_1d.cpp polybench/gemm.cpp polybench/heat_3d.cpp
          polybench/jacobi_2d.cpp stream/add.cpp stream/copy.cpp stream/mul.cpp stream/triad.cpp
  LIBRARIES spanwise::spanwise)
