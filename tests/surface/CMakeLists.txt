set(folders "$<TARGET_PROPERTY:spanwise_headers,INTERFACE_INCLUDE_DIRECTORIES>")
set(flags "-I$<JOIN:${folders},$<SEMICOLON>-I>" -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX)
find_package(Eigen3 NO_MODULE QUIET)
foreach(folder IN LISTS MPI_CXX_INCLUDE_DIRS EIGEN3_INCLUDE_DIRS)
  list(APPEND flags "-isystem${folder}")
endforeach()

add_test(NAME surface.headers COMMAND_EXPAND_LISTS COMMAND
  "${CMAKE_CURRENT_SOURCE_DIR}/headers_test.sh" "${CMAKE_C_COMPILER}" "${CMAKE_CXX_COMPILER}" ${flags})
# Debian's Python, because that is the one that has Clang's module.
add_test(NAME surface.names COMMAND_EXPAND_LISTS COMMAND
  /usr/bin/env PATH=/usr/bin:$ENV{PATH} python3 "${CMAKE_CURRENT_SOURCE_DIR}/names_test.py" ${flags})
set_tests_properties(surface.headers surface.names PROPERTIES
  SKIP_RETURN_CODE 77 LABELS needs-compiler)

add_test(NAME surface.invariants COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/invariants_test.sh"
  "${PROJECT_SOURCE_DIR}/scripts/check_invariants")
add_test(NAME surface.promises COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/promises_test.sh")
add_test(NAME surface.layers COMMAND python3 "${CMAKE_CURRENT_SOURCE_DIR}/layers_test.py")
