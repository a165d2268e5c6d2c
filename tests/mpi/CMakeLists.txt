add_executable(spanwise-mpi-tests mpi_test.cpp)
spanwise_program_settings(spanwise-mpi-tests)
target_compile_options(spanwise-mpi-tests PRIVATE -O1)
target_link_libraries(spanwise-mpi-tests PRIVATE spanwise_test_support spanwise::mpi)

foreach(ranks IN ITEMS 1 3)
  set(command "${CMAKE_CURRENT_SOURCE_DIR}/with_ranks.sh" "${MPIEXEC_EXECUTABLE}" ${ranks}
              $<TARGET_FILE:spanwise-mpi-tests>)
  if(SPANWISE_TARGET_CPU)
    add_test(NAME mpi.${ranks} COMMAND ${command})
  else()
    add_test(NAME mpi.${ranks} COMMAND ${command} --accelerator)
  endif()
  set_tests_properties(mpi.${ranks} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 120
    ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)  # Open MPI leaks.
endforeach()
