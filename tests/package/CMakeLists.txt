foreach(form IN ITEMS installed fetched subdirectory released)
  add_test(NAME package.${form}
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check_package.sh" ${form} "${PROJECT_BINARY_DIR}")
  set_tests_properties(package.${form} PROPERTIES SKIP_RETURN_CODE 77 LABELS needs-compiler)
endforeach()
