# The C interfaces are part of libspanwise and libspanwise_ternary. The others are libraries on top.
add_library(spanwise_c OBJECT c/gemm.cpp c/queue.cpp c/support.cpp c/vectors.cpp blas/gpu_service.cpp)
spanwise_library_settings(spanwise_c)
set_target_properties(spanwise_c PROPERTIES UNITY_BUILD ON)
target_link_libraries(spanwise_core PRIVATE spanwise_c)
if(SPANWISE_TERNARY)
  target_sources(spanwise_ternary PRIVATE c/ternary.cpp)
endif()

# The BLAS library goes into programs that have their own OpenMP runtime, or that fork. So it has
# threads of its own, and opens libspanwise only for a GPU.
find_package(Threads REQUIRED)
add_library(spanwise_blas_threads OBJECT
  blas/cpus.cpp blas/settings.cpp blas/thread_team.cpp)
spanwise_library_settings(spanwise_blas_threads)
target_link_libraries(spanwise_blas_threads PUBLIC Threads::Threads ${CMAKE_DL_LIBS})

add_library(spanwise_blas SHARED blas/blas.cpp blas/gpu.cpp blas/gpu_product.cpp blas/product.cpp
  blas/cpu_product.cpp)
target_link_libraries(spanwise_blas PRIVATE spanwise_blas_threads spanwise_native_cpu)
target_compile_definitions(spanwise_blas PRIVATE
  SPANWISE_CORE_SONAME="$<TARGET_SONAME_FILE_NAME:spanwise_core>")
set_target_properties(spanwise_blas PROPERTIES BUILD_RPATH "$<TARGET_FILE_DIR:spanwise_core>")
add_dependencies(spanwise_blas spanwise_core)
# Its threads must outlive a plug-in that loaded it.
target_link_options(spanwise_blas PRIVATE LINKER:-z,nodelete)

add_library(spanwise_sgemm_bi SHARED sgemm_bi/sgemm_bi.cpp)
target_link_libraries(spanwise_sgemm_bi PRIVATE spanwise_core)
foreach(name IN ITEMS blas sgemm_bi)
  add_library(spanwise::${name} ALIAS spanwise_${name})
  spanwise_library_settings(spanwise_${name})
  set_target_properties(spanwise_${name} PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
  # Hidden visibility alone would still export the standard library's templates.
  target_link_options(spanwise_${name} PRIVATE
    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
endforeach()
set_target_properties(spanwise_sgemm_bi PROPERTIES OUTPUT_NAME sgemm_bi)
target_include_directories(spanwise_sgemm_bi INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/spanwise>")

if(CMAKE_Fortran_COMPILER_LOADED)
  add_library(spanwise_fortran STATIC fortran/spanwise.f90 fortran/spanwise_c.f90)
  add_library(spanwise::fortran ALIAS spanwise_fortran)
  set_target_properties(spanwise_fortran PROPERTIES
    POSITION_INDEPENDENT_CODE ON Fortran_MODULE_DIRECTORY "${PROJECT_BINARY_DIR}/modules")
  target_include_directories(spanwise_fortran INTERFACE
    "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/modules>")
  target_link_libraries(spanwise_fortran PRIVATE spanwise_core)
endif()
