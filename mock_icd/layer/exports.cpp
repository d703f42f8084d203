// A layer's generation is the set of functions that it exports, so this file is built once for each.
#include "layer/layer.hpp"

using namespace clshutdown;

extern "C" {

CLSHUTDOWN_EXPORT cl_int CL_API_CALL clGetLayerInfo(cl_uint name, size_t capacity, void* out, size_t* size) {
  return layer::describe(name, {capacity, out, size});
}

#ifdef EXPORTS_clInitLayer
CLSHUTDOWN_EXPORT cl_int CL_API_CALL clInitLayer(cl_uint entries, const Dispatch* below, cl_uint* entries_out,
                                                 const Dispatch** table_out) {
  return layer::initialise(false, entries, below, entries_out, table_out);
}
#endif

#ifdef EXPORTS_clInitLayerWithProperties
CLSHUTDOWN_EXPORT cl_int CL_API_CALL clInitLayerWithProperties(cl_uint entries, const Dispatch* below,
                                                               cl_uint* entries_out,
                                                               const Dispatch** table_out,
                                                               const cl_ulong* /*properties*/) {
  return layer::initialise(true, entries, below, entries_out, table_out);
}
#endif

#ifdef EXPORTS_clDeinitLayer
CLSHUTDOWN_EXPORT cl_int CL_API_CALL clDeinitLayer() { return layer::deinitialise(); }
#endif

}  // extern "C"
