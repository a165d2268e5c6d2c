# The relocatable package, for CMake and for pkg-config, and cpack's archive of it.

include(CMakePackageConfigHelpers)
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/spanwise")
set(support_dir "${CMAKE_INSTALL_LIBDIR}/spanwise")
set(modules_dir "${support_dir}/modules")

set(libraries core blas blas64 sgemm_bi)
if(SPANWISE_TERNARY)
  list(APPEND libraries ternary)
endif()
if(TARGET spanwise_fortran)
  list(APPEND libraries fortran)
  target_include_directories(spanwise_fortran INTERFACE "$<INSTALL_INTERFACE:${modules_dir}>")
  install(DIRECTORY "${PROJECT_BINARY_DIR}/modules/" DESTINATION "${modules_dir}")
endif()
target_include_directories(spanwise_sgemm_bi INTERFACE
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/spanwise>")
foreach(name IN LISTS libraries ITEMS headers offload mpi)
  set_target_properties(spanwise_${name} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS spanwise_${name} EXPORT spanwise)
endforeach()
list(TRANSFORM libraries PREPEND spanwise_)
set_target_properties(${libraries} PROPERTIES
  INSTALL_RPATH "$ORIGIN" INSTALL_RPATH_USE_LINK_PATH ON
  BUILD_WITH_INSTALL_RPATH ${PROJECT_IS_TOP_LEVEL})
foreach(name IN ITEMS blas blas64)
  install(TARGETS spanwise_system_${name} LIBRARY DESTINATION "${support_dir}/${name}")
endforeach()
install(TARGETS spanwise EXPORT spanwise)
install(EXPORT spanwise NAMESPACE spanwise:: FILE spanwise-targets.cmake
        DESTINATION "${package_dir}")

install(DIRECTORY include/ offload/include/ "${PROJECT_BINARY_DIR}/include/" TYPE INCLUDE)
install(DIRECTORY toolchain/compat DESTINATION "${support_dir}")
# A module file suits only the compiler that wrote it; users of another build these.
install(FILES src/interfaces/fortran/spanwise_c.f90 src/interfaces/fortran/spanwise.f90
        DESTINATION "${CMAKE_INSTALL_DATADIR}/spanwise")
install(FILES README.md DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/spanwise")
install(DIRECTORY docs DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/spanwise")
if(NOT SPANWISE_TARGET_CPU)
  install(FILES $<TARGET_OBJECTS:spanwise_anchor> DESTINATION "${support_dir}" RENAME anchor.o)
endif()
install(DIRECTORY "${spanwise_hooks_dir}" DESTINATION "${support_dir}" USE_SOURCE_PERMISSIONS)

set(generated "${PROJECT_BINARY_DIR}/package")
configure_package_config_file(cmake/package/spanwise-config.cmake.in
  "${generated}/spanwise-config.cmake" INSTALL_DESTINATION "${package_dir}" PATH_VARS support_dir
  NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file("${generated}/spanwise-config-version.cmake"
                                 COMPATIBILITY SameMajorVersion)
install(FILES "${generated}/spanwise-config.cmake" "${generated}/spanwise-config-version.cmake"
              cmake/package/check_users.cmake DESTINATION "${package_dir}")
install(DIRECTORY toolchain DESTINATION "${package_dir}" PATTERN compat EXCLUDE)

include(cmake/package/pkg_config.cmake)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SYSTEM_NAME "${SPANWISE_TARGET}-${CMAKE_SYSTEM_PROCESSOR}")
  set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}")
  set(CPACK_SOURCE_IGNORE_FILES "/[.]git" "^${PROJECT_SOURCE_DIR}/build/")
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
