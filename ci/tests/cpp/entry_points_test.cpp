// A wrong slot would send a call to another function, in the mocks and the model loader alike.
#include <CL/cl_icd.h>
#include <gtest/gtest.h>

#include "protocol/entry.hpp"

// Not every supported version of the headers has OpenCL 3.1.
#undef CLSHUTDOWN_ENTRY_LIMIT
#define CLSHUTDOWN_ENTRY_LIMIT 300

TEST(EntryPoints, EachHasItsSlotOfTheHeadersDispatchTable) {
#define CLSHUTDOWN_ENTRY(slot, since, result, type, name, parameters, arguments) \
  EXPECT_EQ(offsetof(cl_icd_dispatch, name) / sizeof(void*), slot) << #name;
#include "dispatch_entries.inc"
}
