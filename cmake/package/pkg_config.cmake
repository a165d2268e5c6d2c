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
list(TRANSFORM spanwise_kernel_compile REPLACE "^SHELL:" "" OUTPUT_VARIABLE kernel_cflags)
# These suit every compiler driver: the stand-ins in hooks/link do the rest.
set(offload_libs ${spanwise_openmp_runtime})
if(SPANWISE_TARGET_NVIDIA OR SPANWISE_TARGET_AMD)
  list(APPEND offload_cflags "-Xarch_device -O3")  # LLVM 19 crashes on some unoptimised calls.
endif()
if(SPANWISE_TARGET_NVIDIA)
  list(APPEND offload_cflags "-Xarch_device -g0")  # ptxas refuses debug information when it optimises.
endif()
list(PREPEND kernel_cflags ${offload_cflags} "-I${support}/compat/standard")

list(APPEND offload_libs "-B${support}/hooks/link")
list(APPEND kernel_cflags "-B${support}/hooks/compile")
if(NOT SPANWISE_TARGET_CPU)
  list(APPEND offload_libs "${support}/anchor.o")
  # pkg-config drops a word that comes twice, so those go in a response file. A Makefile often gives
  # all these to the link too, where Clang would warn that it has no use for some.
  foreach(level IN ITEMS offload kernel)
    set(device_flags ${${level}_cflags})
    list(FILTER device_flags INCLUDE REGEX "^-Xarch_device")
    list(FILTER ${level}_cflags EXCLUDE REGEX "^-Xarch_device")
    list(JOIN device_flags " " device_flags)
    file(WRITE "${generated}/${level}.flags"
         "--start-no-unused-arguments ${device_flags} --end-no-unused-arguments\n")
    install(FILES "${generated}/${level}.flags" DESTINATION "${support_dir}")
    list(APPEND ${level}_cflags "@${support}/${level}.flags")
  endforeach()
endif()
if(SPANWISE_TARGET_NVIDIA OR SPANWISE_TARGET_AMD)
  list(APPEND offload_cflags "-I${support}/compat")
  list(APPEND kernel_cflags "-I${support}/compat")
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
