# The whole BLAS library. Its GEMM, threads and GPU are tested in the folder above.
set(here "${CMAKE_CURRENT_SOURCE_DIR}")

add_executable(spanwise-blas-tests case.cpp contract.cpp level1_test.cpp level2_test.cpp
  level3_test.cpp)
spanwise_program_settings(spanwise-blas-tests)
target_compile_options(spanwise-blas-tests PRIVATE -O1 -ffp-contract=off)
target_link_libraries(spanwise-blas-tests PRIVATE spanwise_test_support ${CMAKE_DL_LIBS})
set_target_properties(spanwise-blas-tests PROPERTIES UNITY_BUILD ON ENABLE_EXPORTS ON)
add_dependencies(spanwise-blas-tests spanwise_blas spanwise_blas64)

add_test(NAME blas.contract COMMAND "${here}/contract_test.sh" $<TARGET_FILE:spanwise-blas-tests>
  $<TARGET_FILE:spanwise_blas> $<TARGET_FILE:spanwise_blas64>)
add_test(NAME blas.digest COMMAND "${here}/digest_test.sh" $<TARGET_FILE_DIR:spanwise_system_blas>)
set(may_skip blas.digest)
foreach(name IN ITEMS blas blas64)
  add_test(NAME blas.netlib.${name} COMMAND "${here}/netlib_test.sh"
    $<TARGET_FILE:spanwise_system_${name}> $<TARGET_FILE:spanwise_${name}>)
  list(APPEND may_skip blas.netlib.${name})
endforeach()
find_program(SPANWISE_BLAS_PYTHON python3)
# An interpreter cannot load a library that needs a sanitizer's runtime.
if(SPANWISE_BLAS_PYTHON AND NOT SPANWISE_SANITIZER)
  foreach(name IN ITEMS special_values workspace)
    add_test(NAME blas.${name}
      COMMAND "${SPANWISE_BLAS_PYTHON}" "${here}/${name}.py" $<TARGET_FILE:spanwise_blas>)
  endforeach()
  list(APPEND may_skip blas.special_values)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  find_path(SPANWISE_DOCTEST_INCLUDE_DIR doctest/doctest.h REQUIRED)
  add_test(NAME blas.neon WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    COMMAND "${here}/neon_test.sh" "${CMAKE_CXX_COMPILER}" "${SPANWISE_DOCTEST_INCLUDE_DIR}"
            "${PROJECT_BINARY_DIR}/include")
  set_tests_properties(blas.neon PROPERTIES LABELS needs-compiler)
  list(APPEND may_skip blas.neon)
endif()
set_tests_properties(${may_skip} PROPERTIES SKIP_RETURN_CODE 77)
