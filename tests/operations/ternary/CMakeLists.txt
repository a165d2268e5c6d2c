spanwise_add_tests(ternary
  SOURCES attention_test.cpp importers_test.cpp linear_test.cpp rows_test.cpp upstream_test.cpp
  LIBRARIES spanwise::ternary)
target_compile_options(spanwise-ternary-tests PRIVATE -O0 -ffp-contract=off)
set_target_properties(spanwise-ternary-tests PROPERTIES UNITY_BUILD ON)

# Compiled in, so that the tests run wherever they are copied.
file(READ upstream_values.txt upstream_values)
file(CONFIGURE OUTPUT upstream_values.inc CONTENT "R\"(@upstream_values@)\"\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS upstream_values.txt)
target_include_directories(spanwise-ternary-tests PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

if(CMAKE_C_COMPILER_LOADED)
  add_executable(spanwise-ternary-c-test c_test.c)
  spanwise_common_settings(spanwise-ternary-c-test)
  target_link_libraries(spanwise-ternary-c-test PRIVATE spanwise::ternary)
  add_test(NAME ternary.c COMMAND spanwise-ternary-c-test)
endif()

# The other tests use the processor's best instruction set.
if(SPANWISE_NATIVE AND SPANWISE_TARGET_CPU)
  foreach(set IN ITEMS generic avx2)
    add_test(NAME ternary.isa_${set} COMMAND spanwise-ternary-tests --test-case=linear:*,upstream:*)
    set_tests_properties(ternary.isa_${set} PROPERTIES ENVIRONMENT SPANWISE_CPU_ISA=${set}
      SKIP_REGULAR_EXPRESSION "but this processor runs")
  endforeach()
endif()

if(NOT SPANWISE_TARGET_CPU OR NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  return()
endif()

if(SPANWISE_NATIVE AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_test(NAME ternary.neon WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/neon_test.sh" "${CMAKE_CXX_COMPILER}")
  set_tests_properties(ternary.neon PROPERTIES SKIP_RETURN_CODE 77 LABELS needs-compiler)
endif()
