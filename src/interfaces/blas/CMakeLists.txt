# The BLAS library goes into programs that have their own OpenMP runtime, or that fork. So it has
# threads of its own, and opens libspanwise only for a GPU.
find_package(Threads REQUIRED)
add_library(spanwise_blas_threads OBJECT cpus.cpp messages.cpp settings.cpp thread_pool.cpp)
spanwise_library_settings(spanwise_blas_threads)
target_link_libraries(spanwise_blas_threads PUBLIC Threads::Threads ${CMAKE_DL_LIBS})

add_library(spanwise_blas_routines OBJECT
  errors.cpp gpu.cpp gpu_product.cpp level2.cpp level3.cpp product.cpp rotations.cpp)
spanwise_library_settings(spanwise_blas_routines)
target_compile_definitions(spanwise_blas_routines PRIVATE
  SPANWISE_CORE_SONAME="$<TARGET_SONAME_FILE_NAME:spanwise_core>")
set_target_properties(spanwise_blas_routines PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

# spanwise_add_blas(NAME INTEGER) makes libspanwise_NAME, and the same under the system's name for
# it, libNAME.so.3. That has a folder of its own, so that only those who ask for it get it.
function(spanwise_add_blas name integer)
  set(own spanwise_${name})
  set(system spanwise_system_${name})
  add_library(${own}_symbols OBJECT symbols.cpp)
  add_library(${own} SHARED)
  add_library(spanwise::${name} ALIAS ${own})
  add_library(${system} SHARED handlers.cpp)
  foreach(target IN ITEMS ${own}_symbols ${own} ${system})
    spanwise_library_settings(${target})
    target_compile_definitions(${target} PRIVATE SPANWISE_BLAS_INTEGER=${integer})
  endforeach()
  foreach(target IN ITEMS ${own} ${system})
    target_link_libraries(${target} PRIVATE ${own}_symbols spanwise_blas_routines
      spanwise_blas_threads spanwise_host_blas spanwise_native_cpu spanwise_native_cpu_blas)
    # Its threads must outlive a plug-in that loaded it. Hidden visibility alone would still export
    # the standard library's templates.
    target_link_options(${target} PRIVATE LINKER:-z,nodelete
      "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
  endforeach()
  set_target_properties(${own} PROPERTIES VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR} BUILD_RPATH "$<TARGET_FILE_DIR:spanwise_core>")
  add_dependencies(${own} spanwise_core)
  set_target_properties(${system} PROPERTIES OUTPUT_NAME ${name} SOVERSION 3
    LIBRARY_OUTPUT_DIRECTORY "$<TARGET_FILE_DIR:spanwise_core>/spanwise/${name}")
endfunction()

spanwise_add_blas(blas std::int32_t)
spanwise_add_blas(blas64 std::int64_t)
