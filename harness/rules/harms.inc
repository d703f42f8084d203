// CLSHUTDOWN_HARM(id, name, is_damage, words, remedy): the kinds of finding. Only damage, which is a crash, a hang
// or a use of dead code or memory, can be softened by a scenario's level. A rule reports a kind and named details,
// and these patterns make the words. {event} is the offending event, {blamed} the blamed module, and {when} what
// the thread was doing.

// crashes.cpp
CLSHUTDOWN_HARM(crash, "crash", true,
  "{other_thread?a thread|the process} crashed{when}: {event}{freer?; {freer} had freed it}{hidden?; the exit status hides it}",
  "Mend the code at the top of the stack. A debugger stops there, and `clshutdown debug` starts a case under one.")
CLSHUTDOWN_HARM(vanished, "vanished", true, "the process vanished while {module} was finalised; the exit status hides it",
  "Take no lock and wait for no thread while the process exits: Windows has killed the other threads by then.")
CLSHUTDOWN_HARM(forked_child_failed, "forked-child-failed", true, "{event}",
  "Do not wait for the parent's threads or use its devices in a forked child; pthread_atfork can tell the library that it is one.")
CLSHUTDOWN_HARM(hang, "hang", true, "the process hung{when}",
  "Do not wait for a lock that this thread holds already, or for a thread or work that can no longer go on.")
CLSHUTDOWN_HARM(killed, "killed", true, "the process died of {signal}{when}",
  "Find who sends the signal, or what leaves no stack for a handler. `clshutdown debug` stops there.")
CLSHUTDOWN_HARM(wrong_status, "wrong-status", true,
  "the process exited{when} with status {status}, {was_ending?not {planned}|before its plan was done}",
  "Do not end the process from a library. Return an error, and leave the ending to the program.")
CLSHUTDOWN_HARM(entered_ended_layer, "entered-ended-layer", true, "{entry} entered {layer} after its clDeinitLayer",
  "End the layers from the top down, and send no call through one that has ended.")
CLSHUTDOWN_HARM(wrote_freed, "wrote-freed", true, "{event}",
  "Keep the block until its last user has finished.")
CLSHUTDOWN_HARM(wrote_outside, "wrote-outside", true, "{event}",
  "Allocate room for all that is written, a string's terminator too.")
CLSHUTDOWN_HARM(checker_report, "checker-report", true, "the memory checker reports: {error}{function? in {function}}",
  "Mend what the checker reports. `-v` shows its whole report.")
CLSHUTDOWN_HARM(wrong_result, "wrong-result", false, "every call succeeded, but the kernel's result is wrong",
  "Report success only for work that was done, and guard what threads share.")

// unloading.cpp
CLSHUTDOWN_HARM(unloaded_during_exit, "unloaded-during-exit", false, "the loader unloaded {module} while the process was exiting",
  "Unload nothing once the process is exiting. The system takes the libraries back.")
CLSHUTDOWN_HARM(unloaded_without_consent, "unloaded-without-consent", false, "the loader unloaded {module}, which had not agreed to it",
  "Unload a driver only if each of its platforms names cl_khr_icd_unloadable and answers CL_TRUE.")
CLSHUTDOWN_HARM(left_mapped, "left-mapped", false, "the loader has gone and left {module} mapped",
  "Close each layer, and each driver that agrees to it, as often as it was opened.")
CLSHUTDOWN_HARM(deinitialised_despite_switch, "deinitialised-despite-switch", false, "the loader called clDeinitLayer in spite of {switch}",
  "Skip the whole deinitialisation while the switch is true.")
CLSHUTDOWN_HARM(unloaded_despite_switch, "unloaded-despite-switch", false, "the loader unloaded {module} in spite of {switch}",
  "Unload no driver and no layer while the switch is true.")
CLSHUTDOWN_HARM(refused_despite_switch, "refused-despite-switch", false, "the loader refused a late {entry} in spite of {switch}",
  "Go on passing calls to the drivers while the switch is true.")
CLSHUTDOWN_HARM(old_layer_left_out, "old-layer-left-out", false, "the loader left out the old {layer} in spite of {switch}",
  "In legacy mode, start a layer that has only clInitLayer.")
CLSHUTDOWN_HARM(legacy_despite_switch, "legacy-despite-switch", false, "the loader started {layer} in legacy mode, although {switch} is {value}",
  "Read the switch by its value, so that 0 and false leave it off.")

// leaks.cpp
CLSHUTDOWN_HARM(leak, "leak", false, "each cycle loses {losses}",
  "Give back what each load takes, when the library is unloaded.")
CLSHUTDOWN_HARM(failure_leak, "failure-leak", false, "the loader loses {losses} when {event}",
  "Give back what a step has taken when a later step fails.")

// calls.cpp
CLSHUTDOWN_HARM(late_answer_changed, "late-answer-changed", false, "the late {event}, but the driver answered {answer}",
  "Hand the driver's answer back unchanged, or refuse the call before it reaches the driver.")
CLSHUTDOWN_HARM(late_success_faked, "late-success-faked", false, "the late {event}, and reached no driver",
  "Give a late call that reaches no driver an error, and from a creator NULL and errcode_ret.")
CLSHUTDOWN_HARM(called_null_entry, "called-null-entry", true, "{entry}, which the driver lacks, was called through a null pointer",
  "Fill each gap in an ICD2 table with a stub that returns CL_INVALID_OPERATION.")
CLSHUTDOWN_HARM(wrong_stub_answer, "wrong-stub-answer", false, "the driver lacks it, but {event}",
  "Make the stub for a missing entry point fail with CL_INVALID_OPERATION.")
CLSHUTDOWN_HARM(release_dropped, "release-dropped", false, "{blamed} released its {object} after {adapter} had gone",
  "Release every object before the adapter is torn down or unloaded.")
CLSHUTDOWN_HARM(parent_released_first, "parent-released-first", false, "{blamed} released its context before a child of it",
  "Release an object's children before the object.")
CLSHUTDOWN_HARM(release_swallowed, "release-swallowed", false, "{event}, and reached no driver",
  "Pass each release on to the driver that owns the object.")

// layers.cpp
CLSHUTDOWN_HARM(layer_never_ended, "layer-never-ended", false, "the loader was unloaded without calling clDeinitLayer of {layer}",
  "Call clDeinitLayer of every layer before the loader goes, also after one of them has failed.")
CLSHUTDOWN_HARM(layer_ended_twice, "layer-ended-twice", false, "the loader called clDeinitLayer of {layer} once too often",
  "Call clDeinitLayer once for each start.")
CLSHUTDOWN_HARM(layer_ended_too_late, "layer-ended-too-late", false, "the loader called clDeinitLayer after the system had ended {layer}",
  "End the layers before the system finalises them, such as from an exit handler that is registered after they have started.")
CLSHUTDOWN_HARM(table_failed_in_deinit, "table-failed-in-deinit", false, "in clDeinitLayer, a call of {layer} through its dispatch table got {code}",
  "End the layers first, and forget the drivers afterwards.")
CLSHUTDOWN_HARM(table_crashed_in_deinit, "table-crashed-in-deinit", true, "in clDeinitLayer, a call of {layer} through its dispatch table crashed",
  "Keep a layer's table, and all that it leads to, until clDeinitLayer has returned.")
CLSHUTDOWN_HARM(layer_called_from_destructor, "layer-called-from-destructor", false, "the layer called {entry} from an exit handler or destructor",
  "Make the layer's last calls in clDeinitLayer.")
CLSHUTDOWN_HARM(layer_used_atexit, "layer-used-atexit", false, "the layer {event}",
  "Clean up in clDeinitLayer, and use atexit only after a start through clInitLayer.")
CLSHUTDOWN_HARM(table_failed_in_atexit, "table-failed-in-atexit", false, "in its exit handler, a call of {layer} through its dispatch table got {code}",
  "Keep answering calls until the exit handlers of the old layers have run.")
CLSHUTDOWN_HARM(table_crashed_in_atexit, "table-crashed-in-atexit", true, "in its exit handler, a call of {layer} through its dispatch table crashed",
  "Stay loaded, with the tables intact, once a layer has been started through clInitLayer.")
CLSHUTDOWN_HARM(layer_left_out, "layer-left-out", false, "the loader left out {layer} ({traits}), although it takes such layers",
  "Go through the whole list of layers at each start, and leave the list as it is.")

// routing.cpp
CLSHUTDOWN_HARM(call_not_delivered, "call-not-delivered", false, "{event}, and never reached {driver}, which owns its object",
  "Pass each call on a live object to the driver that owns it.")
CLSHUTDOWN_HARM(wrong_driver, "wrong-driver", false, "{entry} on an object of {driver} went to {other}",
  "Choose the driver by the object of the call.")
CLSHUTDOWN_HARM(wrong_entry, "wrong-entry", false, "{entry} arrived at {driver} as {other}",
  "Put each function into its own slot of the dispatch table.")
CLSHUTDOWN_HARM(arguments_changed, "arguments-changed", false, "{entry} arrived at {module} with other arguments",
  "Pass the arguments on unchanged, and in their order.")
CLSHUTDOWN_HARM(call_repeated, "call-repeated", false, "{entry} arrived at {module} more than once",
  "Pass each call on once.")
CLSHUTDOWN_HARM(answer_changed, "answer-changed", false, "{event}, but {driver} answered {same_code?with another pointer|{answer}}",
  "Hand the driver's answer back unchanged.")
CLSHUTDOWN_HARM(wrong_platform, "wrong-platform", false, "{entry} went to the function that {driver} had given for its other platform",
  "Build each ICD2 platform's table from that platform's own functions.")
CLSHUTDOWN_HARM(layer_bypassed, "layer-bypassed", false, "{entry} did not pass through {module}",
  "Give each layer the table of the one below it, and send every call to the topmost.")
CLSHUTDOWN_HARM(layers_out_of_order, "layers-out-of-order", false, "{entry} entered {module} before {other}, which stands above it",
  "Stack the layers in the order of their announcement, with the last on top.")

// own_answers.cpp
CLSHUTDOWN_HARM(null_not_refused, "null-not-refused", false, "without an object, {event}{due?, and {due} is due}",
  "Check the object for null before dispatching, and return the error for its kind.")
CLSHUTDOWN_HARM(wrong_default, "wrong-default", false, "{entry} without a platform went to {other}, and the first platform is that of {driver}",
  "Send a call without a platform to the first platform of the list.")
CLSHUTDOWN_HARM(first_call_differs, "first-call-differs", false, "as the first call, {event}; after the platforms were listed, {later}",
  "Initialise in every entry point that can be a program's first call.")
CLSHUTDOWN_HARM(wrong_own_answer, "wrong-own-answer", false, "{event}",
  "Answer as the specification says for this query.")

// host.cpp
CLSHUTDOWN_HARM(host_changed, "host-changed", false, "{event}",
  "Work on a copy of what belongs to the program, or put it back.")
CLSHUTDOWN_HARM(left_dangling, "left-dangling", false, "{blamed} left a {what} that points into memory which has been unmapped",
  "Take the entry out of the process's table before its memory goes, or keep it on the heap.")
CLSHUTDOWN_HARM(loaded_unasked, "loaded-unasked", false, "the loader loaded {module} into a program that never calls OpenCL",
  "Load drivers and layers in the first call, and not in a constructor.")
CLSHUTDOWN_HARM(called_own_export, "called-own-export", false, "the loader called the global {entry}, which a tool had replaced",
  "Call the driver's table or an internal function, and not the exported name.")

// proposals.cpp
CLSHUTDOWN_HARM(shared_platform_used, "shared-platform-used", false, "the loader {set?set the dispatch data of|lists} a platform of {driver}, and not its instance",
  "Set the dispatch data on the instance, and list the instance.")
CLSHUTDOWN_HARM(instance_left, "instance-left", false, "the loader was unloaded without destroying its instance of a platform of {driver}",
  "Destroy each instance platform before the loader goes.")
CLSHUTDOWN_HARM(dead_instance_used, "dead-instance-used", true, "{driver} {event}, and the instance was gone",
  "Destroy an instance platform once, after its last use.")
CLSHUTDOWN_HARM(wrong_layer_start, "wrong-layer-start", false, "the loader started {layer} {known?with clInitLayer, although it reports version 200|without knowing its version}",
  "Ask a layer for its version first, and start it as that version demands.")

// clients.cpp
CLSHUTDOWN_HARM(misuse, "misuse", false, "{blamed} {event}{step?, in the step \"{step}\"}",
  "Mend that step of the scenario.")
CLSHUTDOWN_HARM(objects_not_released, "objects-not-released", false, "each cycle leaves {objects#object} unreleased",
  "Release in each cycle what it has created.")
CLSHUTDOWN_HARM(assertion_failed, "assertion-failed", false, "\"{name}\" is {observed?{value}|not observed}, and the scenario asserts {wanted}",
  "Find what has changed the observation, or update the scenario's `asserts`.")

// discovery.cpp
CLSHUTDOWN_HARM(no_platform_error, "no-platform-error", false, "with no platform to list, clGetPlatformIDs returned {code}",
  "Return CL_PLATFORM_NOT_FOUND_KHR when there is no platform.")
CLSHUTDOWN_HARM(data_not_set, "data-not-set", false, "the loader took a platform of {driver} without setting its dispatch data",
  "Make the set call for each ICD2 platform at every initialisation.")
CLSHUTDOWN_HARM(malformed_listed, "malformed-listed", false, "the loader lists a platform of {driver} ({traits})",
  "Make each check that cl_khr_icd lists, and ignore a platform that fails one.")
CLSHUTDOWN_HARM(platform_left_out, "platform-left-out", false, "the loader left out a platform of {driver} ({traits}), which is well-formed",
  "Go through every announcement at each start, whatever has become of the others.")
CLSHUTDOWN_HARM(taken_twice, "taken-twice", false, "the loader took {module} once for each announcement",
  "Compare each library's handle with those that are taken already.")
CLSHUTDOWN_HARM(switched_off_loaded, "switched-off-loaded", false, "the loader loaded {module} ({traits})",
  "Take only registry values that are the DWORD 0, and only files that end in .icd or .lay.")
CLSHUTDOWN_HARM(started_twice, "started-twice", false, "two threads each initialised the loader",
  "Initialise under a lock, or through a call-once function.")
CLSHUTDOWN_HARM(lists_differ, "lists-differ", false, "one first call got {first#platform} and another a different list of {second}",
  "Make every first call wait until the initialisation has finished.")
CLSHUTDOWN_HARM(icd_function_given, "icd-function-given", false, "{request} gave the application a function",
  "Refuse each name that begins with clIcd in both look-up functions.")

// vendors.cpp
CLSHUTDOWN_HARM(malformed, "malformed", false, "the driver is malformed: {flaw}",
  "Give the driver what cl_khr_icd asks of it.")
CLSHUTDOWN_HARM(stale_data, "stale-data", false,
  "the {object} does not carry the dispatch data that the platform {set_again?has after a second set call|was given}",
  "Copy the platform's current dispatch data into every object that is returned, cached ones too.")
CLSHUTDOWN_HARM(left_behind, "left-behind", false, "{event}{more?, and {more} more}",
  "Join each thread and take back each handler before the library is unloaded.")
CLSHUTDOWN_HARM(pinned, "pinned", false, "{event}",
  "Link without -z nodelete, and compile with -fno-gnu-unique.")
CLSHUTDOWN_HARM(sigpipe_changed, "sigpipe-changed", false, "the program ignored SIGPIPE, and OpenCL changed that",
  "Leave the handling of SIGPIPE to the program.")
CLSHUTDOWN_HARM(handlers_lost, "handlers-lost", false, "the program's own handlers no longer run for {signals}",
  "Install no signal handler, or pass the signal on to the one that was there.")

// work.cpp
CLSHUTDOWN_HARM(lost_a_race, "lost-a-race", false, "{event}, although one thread alone gets it",
  "Make the other threads wait until the first has finished starting.")
CLSHUTDOWN_HARM(work_failed, "work-failed", false, "{circumstance}, {blamed} stopped working: {event}",
  "Make the library work in this circumstance as it does when it is alone and freshly loaded.")

// programs.cpp
#define CLSHUTDOWN_LATE_CALL "{caller} called {entry} {origin}"
#define CLSHUTDOWN_OTHER_CALLS "{entries?; that hook made {count} calls in all, of {entries}}"
#define CLSHUTDOWN_RELEASE_EARLIER "Release the objects, or empty the cache, before main ends."
#define CLSHUTDOWN_TOLERATE " tolerate CL_INVALID_OPERATION (-59) there, which a loader gives once it has shut down."
#define CLSHUTDOWN_RELINK " Or change the link order, so that the loader is finalised later: link this library with the loader, or name the loader last (on Windows, first)."
CLSHUTDOWN_HARM(late_call, "late-call", false,
  "after main had ended, " CLSHUTDOWN_LATE_CALL ", and {returned?got {answer}|it never returned}" CLSHUTDOWN_OTHER_CALLS,
  CLSHUTDOWN_RELEASE_EARLIER " The driver may have ended by now, and another link order or system may end the loader first; so at least" CLSHUTDOWN_TOLERATE)
CLSHUTDOWN_HARM(call_after_loader, "call-after-loader", false,
  "after the loader had been finalised, " CLSHUTDOWN_LATE_CALL ", and {returned?got {answer}|it never returned}; a loader that shuts down will answer -59" CLSHUTDOWN_OTHER_CALLS,
  CLSHUTDOWN_RELEASE_EARLIER " Or" CLSHUTDOWN_TOLERATE CLSHUTDOWN_RELINK)
CLSHUTDOWN_HARM(refused_after_loader, "refused-after-loader", false,
  "after the loader had been finalised, " CLSHUTDOWN_LATE_CALL ", and got {answer}" CLSHUTDOWN_OTHER_CALLS,
  CLSHUTDOWN_RELEASE_EARLIER " Or" CLSHUTDOWN_TOLERATE CLSHUTDOWN_RELINK)
CLSHUTDOWN_HARM(called_closed_loader, "called-closed-loader", false, "{caller} called {entry} in a loader that had been unloaded",
  "Keep the loader open for as long as any pointer to one of its functions is in use.")
CLSHUTDOWN_HARM(thread_in_opencl, "thread-in-opencl", false,
  "while the program was ending, {caller} had another thread in {entry}",
  "Stop and join each thread that uses OpenCL before main ends. Exit destroys the driver's state under it.")
#undef CLSHUTDOWN_LATE_CALL
#undef CLSHUTDOWN_OTHER_CALLS
#undef CLSHUTDOWN_RELEASE_EARLIER
#undef CLSHUTDOWN_TOLERATE
#undef CLSHUTDOWN_RELINK
#undef CLSHUTDOWN_HARM
