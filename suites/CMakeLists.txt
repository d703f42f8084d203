clshutdown_data(scenarios)
clshutdown_data(baselines)
if(NOT CLSHUTDOWN_BUILD_TESTS)
  return()
endif()

if(CMAKE_CROSSCOMPILING)
  set(CLSHUTDOWN_GOOGLETEST_SOURCE /usr/src/googletest CACHE PATH "GoogleTest's sources, for a cross build")
  set(BUILD_GMOCK OFF CACHE BOOL "")
  set(INSTALL_GTEST OFF CACHE BOOL "")
  add_subdirectory("${CLSHUTDOWN_GOOGLETEST_SOURCE}" googletest EXCLUDE_FROM_ALL)
  set(googletest gtest)
else()
  find_package(GTest REQUIRED)
  set(googletest GTest::gtest)
endif()
include(GoogleTest)

# These lie beside clshutdown, and so find the fixtures and scenarios as it does.
function(clshutdown_test_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE clshutdown_harness ${googletest})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON RUNTIME_OUTPUT_DIRECTORY "$<1:${CLSHUTDOWN_BIN_DIR}>")
  add_dependencies(${name} clshutdown)
endfunction()

clshutdown_test_program(clshutdown_cases googletest_adapter.cpp)
file(GLOB families RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/scenarios" CONFIGURE_DEPENDS scenarios/*)
foreach(family subject ${families})
  string(REPLACE "-" "_" test_suite ${family})
  gtest_discover_tests(clshutdown_cases TEST_FILTER "${test_suite}.*" PROPERTIES LABELS ${family}
    DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 120)
endforeach()

file(GLOB test_sources CONFIGURE_DEPENDS tests/*.cpp)
clshutdown_test_program(clshutdown_tests ${test_sources})
target_link_libraries(clshutdown_tests PRIVATE clshutdown_opencl ${googletest}_main)
gtest_discover_tests(clshutdown_tests PROPERTIES LABELS product DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 120
  NO_PRETTY_VALUES)

clshutdown_test_program(clshutdown_bench EXCLUDE_FROM_ALL bench/case_cost.cpp)
add_executable(clshutdown_empty EXCLUDE_FROM_ALL bench/empty.cpp)
set_target_properties(clshutdown_empty PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${CLSHUTDOWN_BIN_DIR}>")
add_dependencies(clshutdown_bench clshutdown_empty)
