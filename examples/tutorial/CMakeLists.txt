# The programs of docs/guide/tutorial.md. Each must print what that page says it does.
foreach(name IN ITEMS first stencil teams)
  add_executable(tutorial-${name} ${name}.cpp)
  spanwise_program_settings(tutorial-${name})
  target_link_libraries(tutorial-${name} PRIVATE spanwise::spanwise)
  add_test(NAME tutorial.${name}
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check_output.sh" $<TARGET_FILE:tutorial-${name}>)
endforeach()
