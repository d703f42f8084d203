// The mock layer. It records each call and passes it on.
#pragma once

#include "protocol/opencl.hpp"

namespace clshutdown::layer {

cl_int describe(cl_uint name, const InfoRequest& request);
cl_int initialise(bool with_properties, cl_uint entries, const Dispatch* below, cl_uint* entries_out,
                  const Dispatch** table_out);
cl_int deinitialise();

}  // namespace clshutdown::layer
