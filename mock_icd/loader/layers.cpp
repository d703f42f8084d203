// Stacking layers, and ending them.
#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "loader/loader.hpp"

namespace clshutdown::model {
namespace {

using enum LoaderFault;

// A layer has one table to pass calls to, so it can serve one loader. Copies of this loader share no
// memory, so the one that has the layers says so in the environment.
constexpr const char* owner_variable = "CLSHUTDOWN_MODEL_LAYERS_TAKEN_IN";
bool owns_layers = false;

bool claim_layers() {
  char process[64];
  char owner[64];
  std::snprintf(process, sizeof process, "%lu", process_id());
  read_variable(owner_variable, owner);
  if (!owns_layers && same(owner, process) && !faulty(shares_layers)) return false;
  write_variable(owner_variable, process);
  owns_layers = true;
  return true;
}

bool is_new_layer(void* library) {
  for (const Layer* layer = state.top_layer; layer; layer = layer->below)
    if (layer->library == library) return false;
  const auto ask = reinterpret_cast<GetInfo>(find_symbol(library, "clGetLayerInfo"));
  cl_uint version = 0;
  return ask && ask(layer_api_version, sizeof version, &version, nullptr) == CL_SUCCESS &&
         version == layer_api_version_100;
}

bool start(Layer& layer) {
  const Dispatch& below = layer.below ? layer.below->table : routing_table();
  const auto start_old = reinterpret_cast<InitLayer>(find_symbol(layer.library, "clInitLayer"));
  const auto start_new =
      reinterpret_cast<InitLayerWithProperties>(find_symbol(layer.library, "clInitLayerWithProperties"));
  cl_uint entries = 0;
  const Dispatch* own = nullptr;
  if (state.legacy_termination) {
    if (!start_old || (!start_new && faulty(drops_old_layers))) return false;
    if (start_old(Dispatch::size, &below, &entries, &own) != CL_SUCCESS) return false;
    // Its exit handler may call the table below, which must then still be mapped.
    if (!faulty(leaves_old_layers_behind)) pin_self();
  } else {
    if (!start_new || start_new(Dispatch::size, &below, &entries, &own, nullptr) != CL_SUCCESS) return false;
    layer.deinitialise = reinterpret_cast<DeinitLayer>(find_symbol(layer.library, "clDeinitLayer"));
  }
  layer.table = below;
  for (cl_uint slot = 0; slot < std::min(entries, Dispatch::size); ++slot)
    if (own->slots[slot]) layer.table.slots[slot] = own->slots[slot];
  return true;
}

void end_from(const Layer* layer) {
  if (!layer) return;
  if (faulty(ends_layers_bottom_up)) end_from(layer->below);
  if (layer->deinitialise && !faulty(never_ends_layers)) layer->deinitialise();
  if (layer->deinitialise && faulty(ends_layers_twice)) layer->deinitialise();
  if (!faulty(ends_layers_bottom_up)) end_from(layer->below);
}

}  // namespace

void add_layer(const char* name) {
  void* library = *name && claim_layers() ? load_library(name) : nullptr;
  if (!library) return;
  auto* layer = static_cast<Layer*>(std::calloc(1, sizeof(Layer)));
  if (layer) {
    layer->library = library;
    layer->below = state.top_layer;
  }
  if (layer && is_new_layer(library) && start(*layer)) {
    state.top_layer = layer;
  } else {
    std::free(layer);
    unload_library(library);
  }
}

void end_layers() { end_from(state.top_layer); }

void release_layers(bool unload) {
  while (Layer* layer = state.top_layer) {
    state.top_layer = layer->below;
    if (unload) unload_library(layer->library);
    std::free(layer);
  }
  if (owns_layers) write_variable(owner_variable, nullptr);
}

}  // namespace clshutdown::model
