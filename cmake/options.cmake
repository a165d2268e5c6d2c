set(spanwise_targets cpu emulated nvidia amd)
set(SPANWISE_TARGET cpu CACHE STRING "Where kernels run: cpu, emulated, nvidia or amd")
set_property(CACHE SPANWISE_TARGET PROPERTY STRINGS ${spanwise_targets})
if(NOT SPANWISE_TARGET IN_LIST spanwise_targets)
  message(FATAL_ERROR
    "SPANWISE_TARGET is '${SPANWISE_TARGET}'; it must be cpu, emulated, nvidia or amd.")
endif()
string(TOUPPER "${SPANWISE_TARGET}" spanwise_target_upper)
set(SPANWISE_TARGET_${spanwise_target_upper} ON)

set(SPANWISE_ARCH "" CACHE STRING
    "GPU architectures, such as sm_80;sm_90 or gfx90a. Empty: this machine's, else sm_90 or gfx90a")
set(SPANWISE_HOST_ARCH native CACHE STRING
    "-march for the tests, examples and benchmark; the library itself runs on any processor")
option(SPANWISE_NATIVE "Build the hand-tuned kernels, and make them the default" ON)
option(SPANWISE_CHECKED "Check indices, overwrites and scratch inside kernels" OFF)
option(SPANWISE_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(SPANWISE_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(SPANWISE_BUILD_BENCH "Build spanwise-bench" ${PROJECT_IS_TOP_LEVEL})
option(SPANWISE_WARNINGS_AS_ERRORS "Fail on any warning in spanwise's own code" OFF)

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_CXX_EXTENSIONS OFF)
  set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
  set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
endif()
