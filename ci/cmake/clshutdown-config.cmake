include("${CMAKE_CURRENT_LIST_DIR}/Exported.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/AddTests.cmake")
