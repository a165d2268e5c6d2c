add_executable(spanwise-pic main.cpp plasma.cpp report.cpp)
spanwise_program_settings(spanwise-pic)
target_link_libraries(spanwise-pic PRIVATE spanwise::spanwise)
set_target_properties(spanwise-pic PROPERTIES UNITY_BUILD ON)

add_test(NAME example.pic COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check.sh" $<TARGET_FILE:spanwise-pic>)
