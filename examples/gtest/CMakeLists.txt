cmake_minimum_required(VERSION 3.16)
project(staging CXX)

find_package(decoygpu REQUIRED)
find_package(GTest REQUIRED)
find_package(OpenCL REQUIRED)
include(GoogleTest)
enable_testing()
add_compile_options(-g)

# Each test is checked by itself, with no runner.
add_executable(test_staging test_staging.cpp)
target_link_libraries(test_staging decoygpu::decoygpu GTest::gtest_main OpenCL::OpenCL)
gtest_discover_tests(test_staging)

# The whole program again, under the runner and on an older card.
decoygpu_add_test(NAME on_a_gt640 COMMAND test_staging SCENARIO gt640.yaml OPTIONS --timeout 60)
