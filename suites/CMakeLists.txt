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
  target_compile_options(gtest PRIVATE $<$<CXX_COMPILER_ID:GNU>:-O0>)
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
# CTest lists the cases again only after the program has been linked again.
file(GLOB_RECURSE scenario_files CONFIGURE_DEPENDS scenarios/*)
set_property(TARGET clshutdown_cases PROPERTY LINK_DEPENDS ${scenario_files} "${CMAKE_CURRENT_BINARY_DIR}/scenarios.list")
file(GLOB families RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/scenarios" CONFIGURE_DEPENDS scenarios/*)
foreach(family subject ${families})
  string(REPLACE "-" "_" test_suite ${family})
  gtest_discover_tests(clshutdown_cases TEST_FILTER "${test_suite}.*" PROPERTIES LABELS ${family}
    DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 120)
endforeach()

add_subdirectory(../ci/tests tests)
