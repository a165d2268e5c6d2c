spanwise_add_tests(runtime KERNELS SOURCES
  alias_test.cpp device_test.cpp host_view_test.cpp memory_test.cpp model_test.cpp order_test.cpp
  overlap_test.cpp pool_test.cpp residency_test.cpp view_test.cpp)
set_target_properties(spanwise-runtime-tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 5)

find_path(SPANWISE_MDSPAN_INCLUDE_DIR experimental/mdspan
  PATHS "$ENV{XDG_CACHE_HOME}/spanwise/mdspan/include" "$ENV{HOME}/.cache/spanwise/mdspan/include")
if(SPANWISE_MDSPAN_INCLUDE_DIR)
  target_include_directories(spanwise-runtime-tests SYSTEM PRIVATE "${SPANWISE_MDSPAN_INCLUDE_DIR}")
endif()
