# For a project whose compiler cannot build kernels: stops it if any of its targets asks to.

include("${CMAKE_CURRENT_LIST_DIR}/toolchain/project_targets.cmake")

function(spanwise_refuse_kernel_users problem)
  get_property(scheduled GLOBAL PROPERTY SPANWISE_TOOLCHAIN_PROBLEM SET)
  set_property(GLOBAL PROPERTY SPANWISE_TOOLCHAIN_PROBLEM "${problem}")
  if(NOT scheduled)
    cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}"
                   CALL spanwise_refuse_kernel_users_in "${CMAKE_SOURCE_DIR}")
  endif()
endfunction()

function(spanwise_refuse_kernel_users_in folder)
  spanwise_targets_in("${folder}" targets)
  foreach(target IN LISTS targets)
    get_target_property(own ${target} LINK_LIBRARIES)
    get_target_property(passed_on ${target} INTERFACE_LINK_LIBRARIES)
    if("${own};${passed_on}" MATCHES "spanwise::(spanwise|offload|mpi)")
      get_property(problem GLOBAL PROPERTY SPANWISE_TOOLCHAIN_PROBLEM)
      message(FATAL_ERROR "The target ${target} links to ${CMAKE_MATCH_0}. ${problem}")
    endif()
  endforeach()
endfunction()
