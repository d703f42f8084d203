# The tests of the product itself, and its benchmark.
file(GLOB test_sources CONFIGURE_DEPENDS cpp/*.cpp)
clshutdown_test_program(clshutdown_tests ${test_sources})
target_link_libraries(clshutdown_tests PRIVATE clshutdown_opencl ${googletest}_main)
gtest_discover_tests(clshutdown_tests PROPERTIES LABELS product DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 120
  NO_PRETTY_VALUES)

clshutdown_test_program(clshutdown_bench EXCLUDE_FROM_ALL bench/case_cost.cpp)
add_executable(clshutdown_empty EXCLUDE_FROM_ALL bench/empty.cpp)
set_target_properties(clshutdown_empty PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${CLSHUTDOWN_BIN_DIR}>")
add_dependencies(clshutdown_bench clshutdown_empty)
