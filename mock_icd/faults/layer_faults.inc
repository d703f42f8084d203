// The faults that the mock layer can be told to have. seeded_faults.hpp explains the fields.
CLSHUTDOWN_FAULT(crashes_in_deinit, "crashes-in-deinit",
  .does = "Dereferences a null pointer in clDeinitLayer.",
  .caught_by = "ends-cleanly", .shown_by = "vendor-layer.unload/current/launched")
CLSHUTDOWN_FAULT(calls_from_destructor, "calls-from-destructor",
  .does = "Calls OpenCL from an exit handler although it has clInitLayerWithProperties.",
  .caught_by = "layer-ends-in-deinit", .shown_by = "vendor-layer.exit/current/return")
CLSHUTDOWN_FAULT(leaves_a_thread_exit_handler, "leaves-a-thread-exit-handler",
  .does = "Leaves a thread-local key with a destructor.",
  .caught_by = "unloadable-claim-holds", .shown_by = "vendor-layer.unload/current/launched")
CLSHUTDOWN_FAULT(uses_atexit, "uses-atexit",
  .does = "Registers an exit handler although it has clInitLayerWithProperties.",
  .caught_by = "layer-ends-in-deinit", .shown_by = "vendor-layer.exit/current/return",
  .systems = Systems::linux_only)
CLSHUTDOWN_FAULT(loses_its_state, "loses-its-state",
  .does = "Crashes if an event is released after its statics are destroyed.",
  .caught_by = "ends-cleanly", .shown_by = "vendor-layer.late-release/current/static-destructor",
  .systems = Systems::linux_only,
  .off_stack = OffStack::earlier_decision)
CLSHUTDOWN_FAULT(leaks_memory, "leaks-memory",
  .does = "Loses a heap block each time it is loaded.",
  .caught_by = "driver-reload-leaks-nothing", .shown_by = "vendor-layer.unload-cycles")
#undef CLSHUTDOWN_FAULT
