file(GLOB harness_sources CONFIGURE_DEPENDS
  engine/*.cpp explorer/*.cpp journal/*.cpp results/*.cpp rules/*.cpp scenario/*.cpp text/*.cpp
  system/${CLSHUTDOWN_SYSTEM}/*.cpp)
add_library(clshutdown_harness STATIC ${harness_sources})
target_include_directories(clshutdown_harness PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(clshutdown_harness
  PUBLIC clshutdown_settings clshutdown_fmt clshutdown_json Threads::Threads
  PRIVATE clshutdown_toml clshutdown_xxhash $<$<PLATFORM_ID:Windows>:advapi32 dbghelp psapi shell32>)
set_property(SOURCE engine/installation.cpp PROPERTY COMPILE_DEFINITIONS
  "CLSHUTDOWN_DEFAULT_LOADER=\"${CLSHUTDOWN_DEFAULT_LOADER}\"" "CLSHUTDOWN_PYTHON=\"${CLSHUTDOWN_PYTHON}\"")
if(CLSHUTDOWN_SANITIZERS)
  target_compile_options(clshutdown_harness PUBLIC -fsanitize=${CLSHUTDOWN_SANITIZERS} -fno-sanitize-recover=all)
  target_link_options(clshutdown_harness PUBLIC -fsanitize=${CLSHUTDOWN_SANITIZERS})
endif()
# The harness mostly waits for its children, and this halves the time that it takes to build.
if(NOT MSVC)
  target_compile_options(clshutdown_harness PUBLIC $<$<CONFIG:Release>:-O1>)
endif()

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(clshutdown ${cli_sources})
add_executable(clshutdown::clshutdown ALIAS clshutdown)
target_link_libraries(clshutdown PRIVATE clshutdown_harness clshutdown_cli11)
set_target_properties(clshutdown PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${CLSHUTDOWN_BIN_DIR}>")
get_property(modules GLOBAL PROPERTY CLSHUTDOWN_MODULES)
add_dependencies(clshutdown ${modules})

clshutdown_data(python)
