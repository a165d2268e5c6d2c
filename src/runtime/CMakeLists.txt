file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
add_library(spanwise_runtime OBJECT ${sources})
spanwise_library_settings(spanwise_runtime)
target_link_libraries(spanwise_runtime PRIVATE spanwise_openmp)
# The files are small, and share the cost of their headers.
set_target_properties(spanwise_runtime PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

if(SPANWISE_TARGET_NVIDIA)
  find_path(SPANWISE_NVTX_INCLUDE_DIR nvtx3/nvToolsExt.h
    HINTS "${SPANWISE_OFFLOAD_CUDA}/include" ${CUDAToolkit_INCLUDE_DIRS})
  if(SPANWISE_NVTX_INCLUDE_DIR)
    target_include_directories(spanwise_runtime SYSTEM PRIVATE "${SPANWISE_NVTX_INCLUDE_DIR}")
    target_compile_definitions(spanwise_runtime PRIVATE SPANWISE_HAS_NVTX=1)
  else()
    message(STATUS "No nvtx3/nvToolsExt.h: profilers will not show the names of operations")
  endif()
endif()

target_link_libraries(spanwise_core PRIVATE spanwise_runtime)
