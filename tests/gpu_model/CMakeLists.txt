# The core tests again, with the two headers that touch a GPU replaced by a model of one.
spanwise_add_tests(gpu-model KERNELS HOST_ONLY SOURCES
  scheduler.cpp ../core/bins_test.cpp ../core/fuse_test.cpp ../core/reduce_test.cpp
  ../core/scan_test.cpp ../core/team_test.cpp
  ../particles/sort_test.cpp ../../offload/sort.cpp)
target_include_directories(spanwise-gpu-model-tests BEFORE PRIVATE include)
target_compile_definitions(spanwise-gpu-model-tests PRIVATE SPANWISE_DETAIL_GPU_MODEL)
target_compile_options(spanwise-gpu-model-tests PRIVATE
  -O1 -Wno-unknown-pragmas -Wno-pass-failed -Wno-deprecated-declarations)
