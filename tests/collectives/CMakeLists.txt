spanwise_add_tests(collectives KERNELS SOURCES
  add_into_test.cpp append_test.cpp bins_test.cpp identity_test.cpp reduce_test.cpp scan_test.cpp
  sort_test.cpp)
set_target_properties(spanwise-collectives-tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 4)
# Clang 19 warns about the insides of libstdc++ 12's std::stable_sort.
target_compile_options(spanwise-collectives-tests PRIVATE -Wno-deprecated-declarations)
