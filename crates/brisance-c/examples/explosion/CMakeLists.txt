cmake_minimum_required(VERSION 3.20)
project(explosion C)

find_package(Brisance REQUIRED)

add_executable(explosion main.c)
target_link_libraries(explosion PRIVATE Brisance::static)
