# Coverage guides the fuzzers through the code that checks arguments. Kernels do without.
foreach(target IN ITEMS spanwise_runtime spanwise_operations spanwise_c spanwise_blas_routines
                        spanwise_sgemm_bi spanwise_ternary spanwise_bench_driver)
  if(TARGET ${target})
    target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
  endif()
endforeach()

spanwise_find_clang_runtime(libfuzzer fuzzer a)

# spanwise_add_fuzzer(NAME RUNS LIBRARIES...). Its test is short, and the same every time.
function(spanwise_add_fuzzer name runs)
  set(target spanwise-fuzz-${name})
  add_executable(${target} ${name}.cpp)
  spanwise_program_settings(${target})
  target_compile_options(${target} PRIVATE "SHELL:-Xarch_host -fsanitize=fuzzer-no-link")
  target_link_libraries(${target} PRIVATE "${libfuzzer}" ${ARGN})
  # Compared values include addresses and the environment, so they must not steer the test.
  add_test(NAME fuzz.${name} COMMAND ${target} -seed=1 -runs=${runs} -max_len=256 -len_control=0
    -use_cmp=0 -use_memmem=0)
  set_tests_properties(fuzz.${name} PROPERTIES ENVIRONMENT OMP_NUM_THREADS=1)
endfunction()

spanwise_add_fuzzer(views 50000 spanwise::spanwise)
spanwise_add_fuzzer(lists 10000 spanwise::spanwise)
target_compile_options(spanwise-fuzz-lists PRIVATE "SHELL:-Xarch_host -O0")
if(SPANWISE_TERNARY)
  spanwise_add_fuzzer(c_interfaces 25000 spanwise::ternary spanwise::blas spanwise::sgemm_bi)
  spanwise_add_fuzzer(importers 20000 spanwise::ternary)
endif()
if(SPANWISE_BUILD_BENCH)
  spanwise_add_fuzzer(bench_flags 250 spanwise_bench)
endif()
