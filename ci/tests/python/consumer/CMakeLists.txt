# Another project's use of the suite, by find_package or, given SUITE_SOURCE, by add_subdirectory.
cmake_minimum_required(VERSION 3.22)
project(consumer C CXX)
enable_testing()

if(SUITE_SOURCE)
  add_subdirectory("${SUITE_SOURCE}" clshutdown EXCLUDE_FROM_ALL)
else()
  find_package(clshutdown 0.1 REQUIRED)
endif()
add_compile_definitions(CL_TARGET_OPENCL_VERSION=300)

add_library(layer MODULE ../programs/unruly_layer.c)
clshutdown_add_tests(NAME layer LAYER layer PATTERNS vendor-layer.unload)
add_library(bare MODULE ../programs/bare_driver.c)
target_link_libraries(bare PRIVATE clshutdown::runtime_loader)
clshutdown_add_tests(NAME inconclusive DRIVER bare PATTERNS driver.leak/created)
clshutdown_add_tests(NAME new LOADER model:keeps-drivers PATTERNS unload.loader/icd2-unloadable ARGS --strict)
clshutdown_add_tests(NAME known LOADER model:keeps-drivers PATTERNS unload.loader ARGS --strict BASELINE known.toml)
clshutdown_add_tests(NAME kept LOADER model:keeps-drivers,keeps-layers SCENARIOS own.toml WITH_SUITE
  PATTERNS own unload.loader/icd2-unloadable layers.unload/new/* EXCLUDE layers*/icd2*
  BASELINE known.toml known-too.toml RESULTS "kept results" ARGS --strict)
clshutdown_add_tests(NAME missing DRIVER no-such-driver.so PATTERNS driver.icd-interface)

add_executable(count_platforms ../programs/count_platforms.c)
target_compile_definitions(count_platforms PRIVATE CLRT_DYNAMIC)
target_link_libraries(count_platforms PRIVATE clshutdown::runtime_loader)
add_library(small MODULE ../programs/watched/small_driver.c)
clshutdown_add_tests(NAME ending PROGRAM count_platforms libOpenCL.so.1 LOADER model DRIVER small ARGS --strict)
clshutdown_add_tests(NAME unused PROGRAM true)

file(GENERATE OUTPUT vendors/null-device.icd CONTENT "$<TARGET_FILE:clshutdown::null_device>\n")
add_test(NAME alone COMMAND count_platforms libOpenCL.so.1)
set_tests_properties(alone PROPERTIES ENVIRONMENT "OCL_ICD_VENDORS=${CMAKE_CURRENT_BINARY_DIR}/vendors;OCL_ICD_FILENAMES="
  PASS_REGULAR_EXPRESSION "^0 0 1")
clshutdown_add_tests(NAME every PROGRAM count_platforms libOpenCL.so.1 EVERY_ENDING DRIVER mock
  PATTERNS program.refused program.absent/no-loader)

add_library(plugin MODULE ../programs/clients/plugin.cpp)
target_link_libraries(plugin PRIVATE OpenCL)
clshutdown_add_tests(NAME whole LIBRARY plugin CALL a_round_of_work_with_a_long_name DRIVER mock SINGLE
  PATTERNS library.refused ARGS --require tolerates-shutdown)
