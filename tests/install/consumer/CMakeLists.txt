cmake_minimum_required(VERSION 3.16)
project(consumer C)
find_package(foldcl 0.1 REQUIRED)

add_executable(first ../../../docs/examples/first.c)
target_link_libraries(first foldcl::foldcl)

add_executable(first_static ../../../docs/examples/first.c)
target_link_libraries(first_static foldcl::foldcl_static)
