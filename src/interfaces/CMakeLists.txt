# The C interfaces are part of libspanwise and libspanwise_ternary. The others are libraries on top.
add_library(spanwise_c OBJECT c/gemm.cpp c/queue.cpp c/support.cpp c/vectors.cpp blas/gpu_service.cpp)
spanwise_library_settings(spanwise_c)
set_target_properties(spanwise_c PROPERTIES UNITY_BUILD ON)
target_link_libraries(spanwise_core PRIVATE spanwise_c)
if(SPANWISE_TERNARY)
  target_sources(spanwise_ternary PRIVATE c/ternary.cpp)
endif()

add_subdirectory(blas)

add_library(spanwise_sgemm_bi SHARED sgemm_bi/sgemm_bi.cpp)
add_library(spanwise::sgemm_bi ALIAS spanwise_sgemm_bi)
target_link_libraries(spanwise_sgemm_bi PRIVATE spanwise_core)
spanwise_library_settings(spanwise_sgemm_bi)
set_target_properties(spanwise_sgemm_bi PROPERTIES
  OUTPUT_NAME sgemm_bi VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
# Hidden visibility alone would still export the standard library's templates.
target_link_options(spanwise_sgemm_bi PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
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
