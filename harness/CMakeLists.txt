# A folder or two are compiled as one file, and lightly optimised: the harness mostly waits for its children, and
# this builds it in a third of the time.
add_library(clshutdown_harness STATIC)
foreach(group text system/${CLSHUTDOWN_SYSTEM} journal rules diagnosis+verdict scenario+engine results+wording
    storage+baseline explorer+reproducer)
  string(REPLACE "+" "/*.cpp;" patterns "${group}/*.cpp")
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  target_sources(clshutdown_harness PRIVATE ${sources})
  string(MAKE_C_IDENTIFIER ${group} name)
  set_property(SOURCE ${sources} PROPERTY UNITY_GROUP ${name})
endforeach()
set_target_properties(clshutdown_harness PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
# Each of these holds a library's implementation.
set_property(SOURCE text/compose.cpp text/toml_file.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(clshutdown_harness PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/mock_icd")
target_link_libraries(clshutdown_harness
  PUBLIC clshutdown_settings clshutdown_fmt clshutdown_json Threads::Threads
  PRIVATE clshutdown_toml clshutdown_xxhash $<$<PLATFORM_ID:Windows>:advapi32 dbghelp psapi shell32>)
if(NOT WIN32)
  target_link_libraries(clshutdown_harness PRIVATE clshutdown_dw ${CMAKE_DL_LIBS})
endif()
set_property(SOURCE engine/installation.cpp PROPERTY COMPILE_DEFINITIONS
  "CLSHUTDOWN_DEFAULT_LOADER=\"${CLSHUTDOWN_DEFAULT_LOADER}\"" "CLSHUTDOWN_PYTHON=\"${CLSHUTDOWN_PYTHON}\"")
if(CLSHUTDOWN_SANITIZERS)
  target_compile_options(clshutdown_harness PUBLIC -fsanitize=${CLSHUTDOWN_SANITIZERS} -fno-sanitize-recover=all)
  target_link_options(clshutdown_harness PUBLIC -fsanitize=${CLSHUTDOWN_SANITIZERS})
endif()
if(NOT MSVC)
  target_compile_options(clshutdown_harness PUBLIC $<$<CONFIG:Release>:-O1>)
endif()

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(clshutdown ${cli_sources})
add_executable(clshutdown::clshutdown ALIAS clshutdown)
target_link_libraries(clshutdown PRIVATE clshutdown_harness clshutdown_cli11)
if(NOT WIN32)
  # Each CTest test starts the program anew, and binding it to a shared C++ library takes longer than most cases.
  target_link_options(clshutdown PRIVATE -static-libstdc++ -static-libgcc)
endif()
set_target_properties(clshutdown PROPERTIES ${CLSHUTDOWN_AS_ONE_FILE} RUNTIME_OUTPUT_DIRECTORY "$<1:${CLSHUTDOWN_BIN_DIR}>")
get_property(modules GLOBAL PROPERTY CLSHUTDOWN_MODULES)
add_custom_target(clshutdown_children)
add_dependencies(clshutdown_children ${modules})
add_dependencies(clshutdown clshutdown_children)

clshutdown_data(python)
clshutdown_data(reproducer/kit)
clshutdown_data(reproducer/python)
