cmake_minimum_required(VERSION 3.25)
project(LibrarySample C)

find_package(Kiln REQUIRED)
add_executable(compile_in_memory main.c)
target_link_libraries(compile_in_memory PRIVATE Kiln::kiln)
