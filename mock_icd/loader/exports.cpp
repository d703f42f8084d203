// Built once with every entry point, and once as an outdated loader that stops at OpenCL 1.2.
#include "loader/routing.hpp"

#undef CLSHUTDOWN_ENTRY_LIMIT
#define CLSHUTDOWN_ENTRY_LIMIT CLSHUTDOWN_EXPORTED_ENTRIES
#define CLSHUTDOWN_ENTRY(slot, since, result, type, name, parameters, arguments)     \
  extern "C" CL_API_ENTRY type CL_API_CALL name parameters {                         \
    return clshutdown::model::Route<clshutdown::Entry::name>::from_client arguments; \
  }
#include "entry_points.inc"
