cmake_minimum_required(VERSION 3.22)
project(orders LANGUAGES CXX)

find_package(cloche 0.1 REQUIRED)

add_executable(orders main.cpp)
target_link_libraries(orders PRIVATE cloche::cloche)
