find_path(SPANWISE_MPFR_INCLUDE_DIR mpfr.h REQUIRED)
find_library(SPANWISE_MPFR_LIBRARY mpfr REQUIRED)

spanwise_add_tests(math KERNELS SOURCES complex_test.cpp math_test.cpp random_test.cpp standard_test.cpp
  older_source.cpp vendor_math.cpp LIBRARIES "${SPANWISE_MPFR_LIBRARY}" ${CMAKE_DL_LIBS})
target_include_directories(spanwise-math-tests SYSTEM PRIVATE "${SPANWISE_MPFR_INCLUDE_DIR}")
set_target_properties(spanwise-math-tests PROPERTIES UNITY_BUILD ON)
set_source_files_properties(older_source.cpp vendor_math.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(vendor_math.cpp PROPERTIES COMPILE_DEFINITIONS SPANWISE_VENDOR_MATH)

if(SPANWISE_TARGET_CPU)  # The flags concern the host's compiler.
  # For the linter.
  add_library(spanwise_flags_digest OBJECT EXCLUDE_FROM_ALL flags_digest.cpp unsafe_flags.cpp)
  target_link_libraries(spanwise_flags_digest PRIVATE spanwise::spanwise)
  spanwise_common_settings(spanwise_flags_digest)
  target_compile_definitions(spanwise_flags_digest PRIVATE WITH_PLAIN_ARITHMETIC)
  add_test(NAME math.flags COMMAND_EXPAND_LISTS COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/flags_test.sh"
    "${CMAKE_CXX_COMPILER}" "${spanwise_hooks_dir}"
    "$<TARGET_PROPERTY:spanwise_headers,INTERFACE_INCLUDE_DIRECTORIES>")
  set_tests_properties(math.flags PROPERTIES LABELS needs-compiler)
endif()
