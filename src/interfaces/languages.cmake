# Included from the top folder, because a language must be enabled above every target that uses it.

if(SPANWISE_BUILD_TESTS OR SPANWISE_BUILD_EXAMPLES)
  enable_language(C)
endif()

# As a subproject, spanwise has the Fortran module only if its parent has enabled Fortran.
if(PROJECT_IS_TOP_LEVEL)
  include(CheckLanguage)
  check_language(Fortran)
  if(CMAKE_Fortran_COMPILER)
    enable_language(Fortran)
  endif()
endif()
