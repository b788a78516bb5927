# cmake -S examples/cmake -B build-example && cmake --build build-example
cmake_minimum_required(VERSION 3.16)
project(develop CXX)

find_package(clumen 0.1 REQUIRED)

add_executable(develop ../develop.cpp)
target_link_libraries(develop PRIVATE clumen::clumen)
