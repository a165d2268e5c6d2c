# A project that knows nothing of spanwise.
cmake_minimum_required(VERSION 3.25)
project(find_blas LANGUAGES C)
find_package(BLAS REQUIRED)
add_executable(norm norm.c)
target_link_libraries(norm PRIVATE BLAS::BLAS)
