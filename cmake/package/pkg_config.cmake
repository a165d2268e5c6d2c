# The files for pkg-config. Unlike the CMake package, they name the toolchain that built spanwise.

cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY "${CMAKE_INSTALL_FULL_LIBDIR}"
           OUTPUT_VARIABLE includedir_from_libdir)

function(spanwise_pkg_config name description)
  cmake_parse_arguments(PARSE_ARGV 2 pc "" "" "REQUIRES;CFLAGS;LIBS")
  foreach(field IN ITEMS REQUIRES CFLAGS LIBS)
    list(JOIN pc_${field} " " pc_${field})
  endforeach()
  configure_file(cmake/package/component.pc.in "${generated}/${name}.pc" @ONLY)
  install(FILES "${generated}/${name}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()

set(search "-L\${libdir}" "-Wl,-rpath,\${libdir}")
set(support "\${libdir}/spanwise")
set(offload_cflags -std=c++20 ${spanwise_openmp_compile} ${spanwise_offload_compile})
set(kernel_cflags ${spanwise_kernel_compile})
# These suit every compiler driver: the stand-in for the linker does the rest.
set(offload_libs ${spanwise_openmp_runtime})
if(NOT SPANWISE_TARGET_CPU)
  list(APPEND offload_libs "-B${support}/hooks/link" "${support}/anchor.o")
endif()
if(SPANWISE_TARGET_NVIDIA OR SPANWISE_TARGET_AMD)
  # LLVM 19 crashes on some calls in unoptimised device code.
  list(APPEND offload_cflags "-I${support}/compat" -Xarch_device -O3)
  list(APPEND kernel_cflags "-B${support}/hooks/compile")
endif()
if(SPANWISE_TARGET_NVIDIA)
  list(APPEND offload_cflags -Xarch_device -g0)  # ptxas refuses debug information when it optimises.
endif()
list(TRANSFORM kernel_cflags REPLACE "^SHELL:" "")
if(NOT SPANWISE_TARGET_CPU)
  # A Makefile often gives these to the link too, where Clang would warn that it has no use for them.
  # pkg-config drops a word that two files share, so one file has both levels of flags.
  set(kernel_cflags --start-no-unused-arguments ${offload_cflags} ${kernel_cflags}
                    --end-no-unused-arguments)
  set(offload_cflags --start-no-unused-arguments ${offload_cflags} --end-no-unused-arguments)
else()
  list(PREPEND kernel_cflags ${offload_cflags})
endif()

spanwise_pkg_config(spanwise-core "Queues, arrays, GEMM and the C interface, for any compiler"
  CFLAGS "-I\${includedir}" LIBS ${search} -lspanwise)
spanwise_pkg_config(spanwise-offload "The core, and flags for ordinary OpenMP target regions"
  REQUIRES spanwise-core CFLAGS ${offload_cflags} LIBS ${offload_libs})
spanwise_pkg_config(spanwise "${PROJECT_DESCRIPTION}"
  REQUIRES spanwise-core CFLAGS ${kernel_cflags} LIBS ${offload_libs})
spanwise_pkg_config(spanwise-blas "A BLAS whose bits never change" LIBS ${search} -lspanwise_blas)
spanwise_pkg_config(spanwise-blas64 "The same BLAS with 64-bit integers"
  LIBS ${search} -lspanwise_blas64)
spanwise_pkg_config(spanwise-sgemm-bi "The sgemm-bi interface"
  CFLAGS "-I\${includedir}/spanwise" LIBS ${search} -lsgemm_bi)
if(SPANWISE_TERNARY)
  spanwise_pkg_config(spanwise-ternary "The kernels of BitNet models"
    REQUIRES spanwise-core LIBS -lspanwise_ternary)
endif()
if(TARGET spanwise_fortran)
  spanwise_pkg_config(spanwise-fortran "The Fortran module"
    REQUIRES spanwise-core CFLAGS "-I${support}/modules" LIBS -lspanwise_fortran)
endif()
