find_package(doctest REQUIRED)
find_path(SPANWISE_RAPIDCHECK_INCLUDE_DIR rapidcheck.h REQUIRED)
find_library(SPANWISE_RAPIDCHECK_LIBRARY rapidcheck REQUIRED)

add_library(spanwise_test_support STATIC support/main.cpp support/properties.cpp)
spanwise_program_settings(spanwise_test_support)
target_compile_options(spanwise_test_support PRIVATE -O0)
target_compile_definitions(spanwise_test_support PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
target_include_directories(spanwise_test_support SYSTEM PRIVATE "${SPANWISE_RAPIDCHECK_INCLUDE_DIR}")
target_link_libraries(spanwise_test_support
  PUBLIC spanwise::core doctest::doctest PRIVATE "${SPANWISE_RAPIDCHECK_LIBRARY}")

# spanwise_add_tests(NAME [KERNELS] [HOST_ONLY] SOURCES... [LIBRARIES...])
# Builds spanwise-NAME-tests, and registers NAME.cpu and NAME.accelerator, which differ in what
# `test_queue()` returns. KERNELS adds the flags for `launch`.
function(spanwise_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 tests "KERNELS;HOST_ONLY" "" "SOURCES;LIBRARIES")
  set(target spanwise-${name}-tests)
  add_executable(${target} ${tests_SOURCES})
  spanwise_program_settings(${target})
  target_link_libraries(${target} PRIVATE spanwise_test_support ${tests_LIBRARIES})
  if(tests_KERNELS)
    target_link_libraries(${target} PRIVATE spanwise::spanwise)
  endif()
  add_test(NAME ${name}.cpu COMMAND ${target})
  if(NOT tests_HOST_ONLY AND NOT SPANWISE_TARGET_CPU)
    add_test(NAME ${name}.accelerator COMMAND ${target} --accelerator)
    set_tests_properties(${name}.accelerator PROPERTIES SKIP_RETURN_CODE 77)
  endif()
endfunction()

add_subdirectory(core)
