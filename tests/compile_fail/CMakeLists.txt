set(sources refusals.cpp gemm_refusals.cpp particle_refusals.cpp)
add_library(spanwise_refusal_twins OBJECT ${sources})
spanwise_program_settings(spanwise_refusal_twins)
target_compile_options(spanwise_refusal_twins PRIVATE -O0)
target_link_libraries(spanwise_refusal_twins PRIVATE spanwise::spanwise)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
set(case_pattern "^#(el)?if defined\\(([A-Z_]+)\\) +// (.*)$")
foreach(source IN LISTS sources)
  file(STRINGS ${source} cases REGEX "${case_pattern}")
  foreach(case IN LISTS cases)
    string(REGEX MATCH "${case_pattern}" _ "${case}")
    string(TOLOWER "refused.${CMAKE_MATCH_2}" name)
    add_test(NAME ${name} COMMAND_EXPAND_LISTS COMMAND
      "${CMAKE_CXX_COMPILER}" -std=c++20 -fsyntax-only -D${CMAKE_MATCH_2}
      "-I$<JOIN:$<TARGET_PROPERTY:spanwise_headers,INTERFACE_INCLUDE_DIRECTORIES>,;-I>"
      "${CMAKE_CURRENT_SOURCE_DIR}/${source}")
    set_tests_properties(${name} PROPERTIES LABELS needs-compiler
      PASS_REGULAR_EXPRESSION "error: [^\n]*${CMAKE_MATCH_3}"
      FAIL_REGULAR_EXPRESSION "error: .*error: ")
  endforeach()
endforeach()
