set(libraries spanwise_native_cuda spanwise_gemm_test_support)
spanwise_add_tests(cuda-planner HOST_ONLY SOURCES planner_test.cpp LIBRARIES ${libraries})

# With --accelerator, the shared main skips or fails if there is no GPU.
add_executable(spanwise-cuda-kernel-tests kernels_test.cpp)
spanwise_program_settings(spanwise-cuda-kernel-tests)
target_link_libraries(spanwise-cuda-kernel-tests PRIVATE ${libraries})
add_test(NAME cuda-kernels.accelerator COMMAND spanwise-cuda-kernel-tests --accelerator)
set_tests_properties(cuda-kernels.accelerator PROPERTIES SKIP_RETURN_CODE 77)

foreach(target IN ITEMS spanwise-cuda-planner-tests spanwise-cuda-kernel-tests)
  target_compile_options(${target} PRIVATE -O0)
endforeach()
