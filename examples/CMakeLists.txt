# Each example checks its own answer, so each is also a test.
foreach(name IN ITEMS jacobi packed_triangle porting transpose)
  add_executable(example-${name} ${name}.cpp)
  spanwise_program_settings(example-${name})
  target_link_libraries(example-${name} PRIVATE spanwise::spanwise)
  add_test(NAME example.${name} COMMAND example-${name})
endforeach()

add_subdirectory(interfaces)

add_test(NAME example.quotes
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check_quotes.sh" README.md docs/kernels.md)
