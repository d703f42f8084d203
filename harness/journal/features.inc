// CLSHUTDOWN_FEATURE(id, name, sentence). harness/engine/trials.cpp finds out whether a subject has each.
CLSHUTDOWN_FEATURE(layers, "layers",
  "The loader takes a layer that has both `clInitLayer` and `clInitLayerWithProperties`, or the layer that `--layer` names.")
CLSHUTDOWN_FEATURE(old_layers, "old-layers",
  "The loader takes a layer that has only `clInitLayer`, without being put into legacy mode.")
CLSHUTDOWN_FEATURE(new_layers, "new-layers",
  "The loader takes a layer that has `clInitLayerWithProperties` and lacks `clInitLayer`.")
CLSHUTDOWN_FEATURE(legacy_layers, "legacy-layers",
  "The loader takes a layer in legacy mode.")
CLSHUTDOWN_FEATURE(icd2, "icd2",
  "The loader sets the dispatch data of an ICD2 driver, and the driver that `--driver` names is one.")
CLSHUTDOWN_FEATURE(deinitialises, "deinitialises",
  "When it is unloaded, the loader calls `clDeinitLayer` or unloads a driver.")
CLSHUTDOWN_FEATURE(ends_layers_at_exit, "ends-layers-at-exit",
  "The loader calls `clDeinitLayer` when the process exits, so that a layer can make its last report.")
CLSHUTDOWN_FEATURE(unloadable, "unloadable",
  "Unloading the loader unmaps a driver that agrees to it. The driver or layer under test agrees, and is unmapped.")
CLSHUTDOWN_FEATURE(unmaps, "unmaps",
  "The loader itself is unmapped when it is closed.")
CLSHUTDOWN_FEATURE(starts_lazily, "starts-lazily",
  "The loader asks its drivers for their platforms in the first call, and not while it is being loaded.")
CLSHUTDOWN_FEATURE(compiler, "compiler",
  "The device of the driver under test can build a program from source.")
#undef CLSHUTDOWN_FEATURE
