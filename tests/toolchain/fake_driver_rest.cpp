// The functions that fake_driver.cpp does not define, which need only exist.
#include "src/backends/cuda/driver.hpp"

#define SPANWISE_TEXT(name) #name
#define SPANWISE_UNSUPPORTED(name)                                              \
  extern "C" [[gnu::weak]] CUresult fake_##name() __asm__(SPANWISE_TEXT(name)); \
  CUresult fake_##name() { return CUDA_ERROR_NOT_SUPPORTED; }

SPANWISE_DRIVER_FUNCTIONS(SPANWISE_UNSUPPORTED)
