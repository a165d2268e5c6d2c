function(spanwise_toolchain_target target)
  spanwise_program_settings(${target})
  target_link_libraries(${target} PRIVATE spanwise::spanwise)
endfunction()

foreach(value IN ITEMS 1 2)
  add_library(spanwise_test_library_${value} SHARED library.cpp)
  spanwise_toolchain_target(spanwise_test_library_${value})
  target_compile_definitions(spanwise_test_library_${value} PRIVATE
    LIBRARY_FUNCTION=library_stores_${value} LIBRARY_VALUE=${value})
endforeach()

add_library(spanwise_other_flags OBJECT other_flags.cpp)
spanwise_program_settings(spanwise_other_flags)
target_link_libraries(spanwise_other_flags PRIVATE spanwise::offload)

set(ordinary_code
  SOURCES $<TARGET_OBJECTS:spanwise_other_flags> elsewhere.cpp ordinary_code_test.cpp
  LIBRARIES spanwise_test_library_1 spanwise_test_library_2)
spanwise_add_tests(toolchain KERNELS ${ordinary_code})
if(NOT SPANWISE_SANITIZER)  # There, no suite is optimised for the host.
  spanwise_add_tests(debug KERNELS ${ordinary_code} SOURCES ../launch/team_test.cpp)
  target_compile_options(spanwise-debug-tests PRIVATE -O0 -g -UNDEBUG)
endif()

add_executable(spanwise-whole-program whole_program.cpp)
spanwise_toolchain_target(spanwise-whole-program)
set(devices cpu ${SPANWISE_TARGET})
list(REMOVE_DUPLICATES devices)
foreach(device IN LISTS devices)
  add_test(NAME whole-program.${device} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check_program.sh"
    $<TARGET_FILE:spanwise-whole-program> ${device})
  set_tests_properties(whole-program.${device} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

if(SPANWISE_TARGET_CPU)  # These are the same for every target.
  add_test(NAME missing-tools COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check_missing_tools.sh")
  set_tests_properties(missing-tools PROPERTIES LABELS needs-compiler)
  add_test(NAME own-inlines COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check_own_inlines.sh"
    "${CMAKE_CXX_COMPILER}" "${spanwise_hooks_dir}")
  set_tests_properties(own-inlines PROPERTIES LABELS needs-compiler)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    add_test(NAME vectoriser COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check_vectoriser.sh"
      "${CMAKE_CXX_COMPILER}" "${spanwise_hooks_dir}")
    set_tests_properties(vectoriser PROPERTIES LABELS needs-compiler)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    foreach(form IN ITEMS plain lto)
      add_executable(spanwise-copied-pointer-${form} copied_pointer.cpp)
      spanwise_toolchain_target(spanwise-copied-pointer-${form})
      # Larger structs than the test's stay whole without this flag.
      target_compile_options(spanwise-copied-pointer-${form} PRIVATE -O2 -fno-tree-sra)
      add_test(NAME copied-pointer.${form} COMMAND spanwise-copied-pointer-${form})
    endforeach()
    set_target_properties(spanwise-copied-pointer-lto PROPERTIES INTERPROCEDURAL_OPTIMIZATION ON)
  endif()
  add_test(NAME layers-check COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check_layers_test.sh")
endif()

if(SPANWISE_TARGET_NVIDIA OR SPANWISE_TARGET_AMD)
  add_test(NAME device-images COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check_images.sh"
    "${spanwise_llvm_dir}/bin/${spanwise_packager}" "${spanwise_arch_text}" $<TARGET_FILE:spanwise_core>
    $<TARGET_FILE:spanwise-toolchain-tests> $<TARGET_FILE:spanwise-debug-tests>)
  set_tests_properties(device-images PROPERTIES LABELS needs-compiler)

  add_test(NAME idle-guards COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check_idle_guards.sh"
    "${PROJECT_SOURCE_DIR}/toolchain/prove_guards" ${SPANWISE_TARGET}
    "${spanwise_llvm_dir}/bin/${spanwise_packager}" "${spanwise_hooks_dir}" ${spanwise_probe})
  set_tests_properties(idle-guards PROPERTIES LABELS needs-compiler)

  find_package(Eigen3 NO_MODULE QUIET)
  if(Eigen3_FOUND)
    add_library(spanwise_with_eigen OBJECT with_eigen.cpp)
    spanwise_toolchain_target(spanwise_with_eigen)
    target_link_libraries(spanwise_with_eigen PRIVATE Eigen3::Eigen)
  endif()
endif()

if(SPANWISE_TARGET_NVIDIA AND NOT SPANWISE_CHECKED)
  list(GET SPANWISE_ARCH 0 arch)
  foreach(name IN ITEMS kernel team)
    set(target spanwise_inspected_${name})
    add_library(${target} OBJECT inspected_${name}.cpp)
    spanwise_toolchain_target(${target})
    target_compile_options(${target} PRIVATE -O3 -fPIC)
    add_test(NAME ptx.${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check_ptx.sh" ${name}
      "${CMAKE_CXX_COMPILER}" -O3 -fopenmp -foffload-lto --offload-arch=${arch}
      "--cuda-path=${SPANWISE_OFFLOAD_CUDA}" "-B${spanwise_hooks_dir}/link"
      "-L${spanwise_llvm_libdir}" $<TARGET_OBJECTS:${target}>)
    set_tests_properties(ptx.${name} PROPERTIES LABELS needs-compiler)
  endforeach()

  add_library(spanwise_refused_math OBJECT refused_math.cpp)
  spanwise_toolchain_target(spanwise_refused_math)
  add_test(NAME refused-math COMMAND "${CMAKE_CXX_COMPILER}" -fopenmp -foffload-lto
    --offload-arch=${arch} "--cuda-path=${SPANWISE_OFFLOAD_CUDA}" "-B${spanwise_hooks_dir}/link"
    $<TARGET_OBJECTS:spanwise_refused_math> -o refused-math)
  set_tests_properties(refused-math PROPERTIES LABELS needs-compiler
    PASS_REGULAR_EXPRESSION "error: [^\n]*j0, j1.*special functions;special functions.*error: [^\n]*j0, j1")
endif()

if(SPANWISE_TARGET_AMD)
  add_library(spanwise_inspected_words OBJECT inspected_kernel.cpp)
  spanwise_toolchain_target(spanwise_inspected_words)
  target_compile_options(spanwise_inspected_words PRIVATE -O1 --offload-device-only -emit-llvm
    "SHELL:-Xclang -disable-llvm-passes" -Qunused-arguments)
  add_test(NAME kernel-words COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check_aliasing.sh"
    "${spanwise_llvm_dir}/bin/llvm-dis" $<TARGET_OBJECTS:spanwise_inspected_words>)
  set_tests_properties(kernel-words PROPERTIES LABELS needs-compiler)
endif()

if(SPANWISE_TARGET_AMD AND NOT SPANWISE_CHECKED AND CMAKE_BUILD_TYPE STREQUAL "Release")
  add_library(spanwise_inspected_kernels SHARED inspected_amd_kernels.cpp)
  spanwise_toolchain_target(spanwise_inspected_kernels)
  add_test(NAME code-objects
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check_code_objects.sh"
            "${spanwise_llvm_dir}/bin/${spanwise_packager}"
            "${spanwise_arch_text}" $<TARGET_FILE:spanwise_core>
            $<TARGET_FILE:spanwise_inspected_kernels> $<BOOL:${SPANWISE_NATIVE}>)
  set_tests_properties(code-objects PROPERTIES LABELS needs-compiler)
endif()

if(SPANWISE_TARGET_NVIDIA)
  # Loading the library must not even look for the driver.
  set(library $<IF:$<TARGET_EXISTS:spanwise_ternary>,spanwise_ternary,spanwise_core>)
  add_test(NAME idle-driver COMMAND env LD_DEBUG=libs LD_PRELOAD=$<TARGET_FILE:${library}> true)
  set_tests_properties(idle-driver PROPERTIES
    PASS_REGULAR_EXPRESSION "calling init: [^\n]*libspanwise" FAIL_REGULAR_EXPRESSION "libcuda\\.so")

  add_library(spanwise_fake_driver MODULE fake_driver.cpp fake_driver_rest.cpp)
  spanwise_program_settings(spanwise_fake_driver)
  target_include_directories(spanwise_fake_driver SYSTEM PRIVATE "${SPANWISE_OFFLOAD_CUDA}/include")
  # Under another name, so that nothing but these tests can pick it up.
  set_target_properties(spanwise_fake_driver PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" LINK_OPTIONS "LINKER:-soname,libcuda.so.1")
  add_test(NAME fake-driver COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check_with_fake_driver.sh"
    $<TARGET_FILE:spanwise-whole-program> $<TARGET_FILE:spanwise_fake_driver> "${spanwise_arch_text}")
endif()

if(SPANWISE_NVTX_INCLUDE_DIR)
  add_library(spanwise_fake_profiler MODULE fake_profiler.cpp)
  spanwise_program_settings(spanwise_fake_profiler)
  target_include_directories(spanwise_fake_profiler SYSTEM PRIVATE "${SPANWISE_NVTX_INCLUDE_DIR}")
  add_test(NAME profiler-ranges COMMAND spanwise-whole-program cpu quiet)
  set_tests_properties(profiler-ranges PROPERTIES
    ENVIRONMENT "NVTX_INJECTION64_PATH=$<TARGET_FILE:spanwise_fake_profiler>"
    PASS_REGULAR_EXPRESSION "^begin kernel at whole_program.cpp:[0-9]+. end. ")
endif()
