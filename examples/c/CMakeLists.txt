cmake_minimum_required(VERSION 3.22)
project(orders LANGUAGES C)

find_package(cloche 0.1 REQUIRED)

add_executable(orders main.c)
target_link_libraries(orders PRIVATE cloche::c)
