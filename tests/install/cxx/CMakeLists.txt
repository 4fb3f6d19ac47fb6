cmake_minimum_required(VERSION 3.21)
project(halve LANGUAGES CXX)

find_package(spar 1.0 REQUIRED)
add_executable(halve halve.cc)
set_target_properties(halve PROPERTIES CXX_STANDARD 11 CXX_EXTENSIONS OFF)
target_compile_options(halve PRIVATE -Wall -Wextra -Wpedantic -Werror)
target_link_libraries(halve PRIVATE spar::spar)
