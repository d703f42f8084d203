# The installation and its packages. The folders are fixed, since the program finds its files from its own place.

install(TARGETS clshutdown clshutdown_runtime_loader EXPORT clshutdown RUNTIME DESTINATION bin)
get_property(modules GLOBAL PROPERTY CLSHUTDOWN_MODULES)
foreach(module IN LISTS modules)
  install(PROGRAMS "$<TARGET_FILE:${module}>" DESTINATION lib/clshutdown)
endforeach()
install(DIRECTORY "${CLSHUTDOWN_DATA_DIR}" DESTINATION share PATTERN __pycache__ EXCLUDE)
install(DIRECTORY "${PROJECT_BINARY_DIR}/include/clshutdown" DESTINATION include)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/clshutdown)
install(DIRECTORY docs DESTINATION share/doc/clshutdown)

include(CMakePackageConfigHelpers)
set_target_properties(clshutdown_runtime_loader PROPERTIES EXPORT_NAME runtime_loader)
install(EXPORT clshutdown NAMESPACE clshutdown:: FILE Exported.cmake DESTINATION lib/cmake/clshutdown)
write_basic_package_version_file(clshutdown-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ci/cmake/clshutdown-config.cmake ci/cmake/AddTests.cmake
  "${PROJECT_BINARY_DIR}/clshutdown-config-version.cmake" DESTINATION lib/cmake/clshutdown)

if(WIN32)
  set(CPACK_GENERATOR ZIP)
else()
  set(CPACK_GENERATOR TGZ DEB)
endif()
set(CPACK_PACKAGE_FILE_NAME "clshutdown-${PROJECT_VERSION}-${CLSHUTDOWN_SYSTEM}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_PACKAGE_CONTACT "The clshutdown maintainers")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "It drives an ICD loader, a driver or a layer through unloading and process exit.")
# dpkg-shlibdeps would stumble over the fixtures' link slots.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.36), libdw1, libgcc-s1, libstdc++6 (>= 12)")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "python3 (>= 3.11), python3-jinja2")
include(CPack)
