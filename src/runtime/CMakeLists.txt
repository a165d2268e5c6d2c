add_library(spanwise_runtime OBJECT
  device.cpp dispatch.cpp error.cpp event.cpp fake_failure.cpp fault_log.cpp fusion.cpp gaps.cpp
  grid_checks.cpp host_memory.cpp memory_pool.cpp operation.cpp overlap.cpp packing.cpp
  profiler_range.cpp queue.cpp queue_state.cpp recorded_work.cpp region_checks.cpp storage.cpp
  trace.cpp unfinished_kernels.cpp warnings.cpp devices/cpu.cpp)
spanwise_library_settings(spanwise_runtime)
target_link_libraries(spanwise_runtime PRIVATE spanwise_openmp)
# The files are small, and share the cost of their headers.
set_target_properties(spanwise_runtime PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

if(SPANWISE_TARGET_CPU)
  target_sources(spanwise_runtime PRIVATE devices/no_accelerator.cpp)
else()
  target_sources(spanwise_runtime PRIVATE offload_hooks.cpp)
endif()

if(SPANWISE_TARGET_EMULATED)
  target_sources(spanwise_runtime PRIVATE devices/blocking_offload.cpp devices/emulated.cpp)
elseif(SPANWISE_TARGET_AMD)
  target_sources(spanwise_runtime PRIVATE
    devices/blocking_offload.cpp devices/hip.cpp devices/hip_survey.cpp)
  target_link_libraries(spanwise_runtime PRIVATE spanwise_hip_runtime)
elseif(SPANWISE_TARGET_NVIDIA)
  target_sources(spanwise_runtime PRIVATE
    devices/cuda.cpp devices/cuda_context.cpp devices/cuda_driver.cpp devices/cuda_staging.cpp
    devices/cuda_survey.cpp)
  target_include_directories(spanwise_runtime SYSTEM PRIVATE "${SPANWISE_OFFLOAD_CUDA}/include")
  target_link_libraries(spanwise_runtime PRIVATE ${CMAKE_DL_LIBS})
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
