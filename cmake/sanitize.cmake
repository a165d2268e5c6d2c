# Instruments all host code of this build, for the asan and tsan presets.
if(NOT SPANWISE_SANITIZER)
  return()
endif()
if(NOT SPANWISE_SANITIZER MATCHES "^(asan|tsan)$")
  message(FATAL_ERROR "SPANWISE_SANITIZER is '${SPANWISE_SANITIZER}'; it must be asan or tsan.")
endif()
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "Sanitizers need Clang, but the compiler is ${CMAKE_CXX_COMPILER_ID}.")
endif()

# Runtimes are linked by name. With -fsanitize, Clang would put one in each device's image too.
function(spanwise_find_clang_runtime result name extension)
  foreach(suffix IN ITEMS "" "-${CMAKE_SYSTEM_PROCESSOR}")
    execute_process(
      COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=libclang_rt.${name}${suffix}.${extension}
      OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE)
    if(IS_ABSOLUTE "${path}")
      set(${result} "${path}" PARENT_SCOPE)
      return()
    endif()
  endforeach()
  message(FATAL_ERROR "Clang has no ${name} runtime. On Debian, install libclang-rt-19-dev.")
endfunction()

spanwise_find_clang_runtime(spanwise_sanitizer_runtime ${SPANWISE_SANITIZER} so)
cmake_path(GET spanwise_sanitizer_runtime PARENT_PATH spanwise_sanitizer_dir)
add_link_options("${spanwise_sanitizer_runtime}" "LINKER:-rpath,${spanwise_sanitizer_dir}")

set(spanwise_checks "$<IF:$<STREQUAL:${SPANWISE_SANITIZER},asan>,address$<COMMA>undefined,thread>")
add_compile_options("SHELL:-Xarch_host -fsanitize=${spanwise_checks}"
  "SHELL:-Xarch_host -fno-sanitize-recover=all" "SHELL:-Xarch_host -gline-tables-only"
  -fno-omit-frame-pointer -Wno-pass-failed)  # Checked loops cannot be vectorised.

# Other compilers do not know those flags.
execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-prog-name=clang
                OUTPUT_VARIABLE CMAKE_C_COMPILER OUTPUT_STRIP_TRAILING_WHITESPACE)
set(CMAKE_Fortran_COMPILER NOTFOUND)
