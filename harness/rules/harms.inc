// CLSHUTDOWN_HARM(id, name, is_damage, words): the kinds of finding. Only damage, which is a crash, a hang or a use of
// dead code or memory, can be softened by a scenario's level.
// A rule reports a kind and named details, and these
// patterns make the words. {event} is the offending event, {blamed} the blamed module, and {when} what the
// thread was doing.

// crashes.cpp
CLSHUTDOWN_HARM(crash, "crash", true,
  "{other_thread?a thread|the process} crashed{when}: {event}{freer?; {freer} had freed it}{hidden?; the exit status hides it}")
CLSHUTDOWN_HARM(vanished, "vanished", true, "the process vanished while {module} was finalised; the exit status hides it")
CLSHUTDOWN_HARM(forked_child_failed, "forked-child-failed", true, "{event}")
CLSHUTDOWN_HARM(hang, "hang", true, "the process hung{when}")
CLSHUTDOWN_HARM(killed, "killed", true, "the process died of {signal}{when}")
CLSHUTDOWN_HARM(wrong_status, "wrong-status", true,
  "the process exited{when} with status {status}, {was_ending?not {planned}|before its plan was done}")
CLSHUTDOWN_HARM(entered_ended_layer, "entered-ended-layer", true, "{entry} entered {layer} after its clDeinitLayer")
CLSHUTDOWN_HARM(wrote_freed, "wrote-freed", true, "{event}")
CLSHUTDOWN_HARM(wrote_outside, "wrote-outside", true, "{event}")
CLSHUTDOWN_HARM(checker_report, "checker-report", true, "the memory checker reports: {error}{function? in {function}}")
CLSHUTDOWN_HARM(wrong_result, "wrong-result", false, "every call succeeded, but the kernel's result is wrong")

// unloading.cpp
CLSHUTDOWN_HARM(unloaded_during_exit, "unloaded-during-exit", false, "the loader unloaded {module} while the process was exiting")
CLSHUTDOWN_HARM(unloaded_without_consent, "unloaded-without-consent", false, "the loader unloaded {module}, which had not agreed to it")
CLSHUTDOWN_HARM(left_mapped, "left-mapped", false, "the loader has gone and left {module} mapped")
CLSHUTDOWN_HARM(deinitialised_despite_switch, "deinitialised-despite-switch", false, "the loader called clDeinitLayer in spite of {switch}")
CLSHUTDOWN_HARM(unloaded_despite_switch, "unloaded-despite-switch", false, "the loader unloaded {module} in spite of {switch}")
CLSHUTDOWN_HARM(refused_despite_switch, "refused-despite-switch", false, "the loader refused a late {entry} in spite of {switch}")
CLSHUTDOWN_HARM(old_layer_left_out, "old-layer-left-out", false, "the loader left out the old {layer} in spite of {switch}")
CLSHUTDOWN_HARM(legacy_despite_switch, "legacy-despite-switch", false, "the loader started {layer} in legacy mode, although {switch} is {value}")

// leaks.cpp
CLSHUTDOWN_HARM(leak, "leak", false, "each cycle loses {losses}")
CLSHUTDOWN_HARM(failure_leak, "failure-leak", false, "the loader loses {losses} when {event}")

// calls.cpp
CLSHUTDOWN_HARM(late_answer_changed, "late-answer-changed", false, "the late {event}, but the driver answered {answer}")
CLSHUTDOWN_HARM(late_success_faked, "late-success-faked", false, "the late {event}, and reached no driver")
CLSHUTDOWN_HARM(called_null_entry, "called-null-entry", true, "{entry}, which the driver lacks, was called through a null pointer")
CLSHUTDOWN_HARM(wrong_stub_answer, "wrong-stub-answer", false, "the driver lacks it, but {event}")
CLSHUTDOWN_HARM(release_dropped, "release-dropped", false, "{blamed} released its {object} after {adapter} had gone")
CLSHUTDOWN_HARM(parent_released_first, "parent-released-first", false, "{blamed} released its context before a child of it")
CLSHUTDOWN_HARM(release_swallowed, "release-swallowed", false, "{event}, and reached no driver")

// layers.cpp
CLSHUTDOWN_HARM(layer_never_ended, "layer-never-ended", false, "the loader was unloaded without calling clDeinitLayer of {layer}")
CLSHUTDOWN_HARM(layer_ended_twice, "layer-ended-twice", false, "the loader called clDeinitLayer of {layer} once too often")
CLSHUTDOWN_HARM(layer_ended_too_late, "layer-ended-too-late", false, "the loader called clDeinitLayer after the system had ended {layer}")
CLSHUTDOWN_HARM(table_failed_in_deinit, "table-failed-in-deinit", false, "in clDeinitLayer, a call of {layer} through its dispatch table got {code}")
CLSHUTDOWN_HARM(table_crashed_in_deinit, "table-crashed-in-deinit", true, "in clDeinitLayer, a call of {layer} through its dispatch table crashed")
CLSHUTDOWN_HARM(layer_called_from_destructor, "layer-called-from-destructor", false, "the layer called {entry} from an exit handler or destructor")
CLSHUTDOWN_HARM(layer_used_atexit, "layer-used-atexit", false, "the layer {event}")
CLSHUTDOWN_HARM(table_failed_in_atexit, "table-failed-in-atexit", false, "in its exit handler, a call of {layer} through its dispatch table got {code}")
CLSHUTDOWN_HARM(table_crashed_in_atexit, "table-crashed-in-atexit", true, "in its exit handler, a call of {layer} through its dispatch table crashed")
CLSHUTDOWN_HARM(layer_left_out, "layer-left-out", false, "the loader left out {layer} ({traits}), although it takes such layers")

// routing.cpp
CLSHUTDOWN_HARM(call_not_delivered, "call-not-delivered", false, "{event}, and never reached {driver}, which owns its object")
CLSHUTDOWN_HARM(wrong_driver, "wrong-driver", false, "{entry} on an object of {driver} went to {other}")
CLSHUTDOWN_HARM(wrong_entry, "wrong-entry", false, "{entry} arrived at {driver} as {other}")
CLSHUTDOWN_HARM(arguments_changed, "arguments-changed", false, "{entry} arrived at {module} with other arguments")
CLSHUTDOWN_HARM(call_repeated, "call-repeated", false, "{entry} arrived at {module} more than once")
CLSHUTDOWN_HARM(answer_changed, "answer-changed", false, "{event}, but {driver} answered {same_code?with another pointer|{answer}}")
CLSHUTDOWN_HARM(wrong_platform, "wrong-platform", false, "{entry} went to the function that {driver} had given for its other platform")
CLSHUTDOWN_HARM(layer_bypassed, "layer-bypassed", false, "{entry} did not pass through {module}")
CLSHUTDOWN_HARM(layers_out_of_order, "layers-out-of-order", false, "{entry} entered {module} before {other}, which stands above it")

// own_answers.cpp
CLSHUTDOWN_HARM(null_not_refused, "null-not-refused", false, "without an object, {event}{due?, and {due} is due}")
CLSHUTDOWN_HARM(wrong_default, "wrong-default", false, "{entry} without a platform went to {other}, and the first platform is that of {driver}")
CLSHUTDOWN_HARM(first_call_differs, "first-call-differs", false, "as the first call, {event}; after the platforms were listed, {later}")
CLSHUTDOWN_HARM(wrong_own_answer, "wrong-own-answer", false, "{event}")

// host.cpp
CLSHUTDOWN_HARM(host_changed, "host-changed", false, "{event}")
CLSHUTDOWN_HARM(left_dangling, "left-dangling", false, "{blamed} left a {what} that points into memory which has been unmapped")
CLSHUTDOWN_HARM(loaded_unasked, "loaded-unasked", false, "the loader loaded {module} into a program that never calls OpenCL")
CLSHUTDOWN_HARM(called_own_export, "called-own-export", false, "the loader called the global {entry}, which a tool had replaced")

// proposals.cpp
CLSHUTDOWN_HARM(shared_platform_used, "shared-platform-used", false, "the loader {set?set the dispatch data of|lists} a platform of {driver}, and not its instance")
CLSHUTDOWN_HARM(instance_left, "instance-left", false, "the loader was unloaded without destroying its instance of a platform of {driver}")
CLSHUTDOWN_HARM(dead_instance_used, "dead-instance-used", true, "{driver} {event}, and the instance was gone")
CLSHUTDOWN_HARM(wrong_layer_start, "wrong-layer-start", false, "the loader started {layer} {known?with clInitLayer, although it reports version 200|without knowing its version}")

// clients.cpp
CLSHUTDOWN_HARM(misuse, "misuse", false, "{blamed} {event}{step?, in the step \"{step}\"}")
CLSHUTDOWN_HARM(objects_not_released, "objects-not-released", false, "each cycle leaves {objects#object} unreleased")
CLSHUTDOWN_HARM(assertion_failed, "assertion-failed", false, "\"{name}\" is {observed?{value}|not observed}, and the scenario asserts {wanted}")

// discovery.cpp
CLSHUTDOWN_HARM(no_platform_error, "no-platform-error", false, "with no platform to list, clGetPlatformIDs returned {code}")
CLSHUTDOWN_HARM(data_not_set, "data-not-set", false, "the loader took a platform of {driver} without setting its dispatch data")
CLSHUTDOWN_HARM(malformed_listed, "malformed-listed", false, "the loader lists a platform of {driver} ({traits})")
CLSHUTDOWN_HARM(platform_left_out, "platform-left-out", false, "the loader left out a platform of {driver} ({traits}), which is well-formed")
CLSHUTDOWN_HARM(taken_twice, "taken-twice", false, "the loader took {module} once for each announcement")
CLSHUTDOWN_HARM(switched_off_loaded, "switched-off-loaded", false, "the loader loaded {module} ({traits})")
CLSHUTDOWN_HARM(started_twice, "started-twice", false, "two threads each initialised the loader")
CLSHUTDOWN_HARM(lists_differ, "lists-differ", false, "one first call got {first#platform} and another a different list of {second}")
CLSHUTDOWN_HARM(icd_function_given, "icd-function-given", false, "{request} gave the application a function")

// vendors.cpp
CLSHUTDOWN_HARM(malformed, "malformed", false, "the driver is malformed: {flaw}")
CLSHUTDOWN_HARM(stale_data, "stale-data", false,
  "the {object} does not carry the dispatch data that the platform {set_again?has after a second set call|was given}")
CLSHUTDOWN_HARM(left_behind, "left-behind", false, "{event}{more?, and {more} more}")
CLSHUTDOWN_HARM(pinned, "pinned", false, "{event}")
CLSHUTDOWN_HARM(sigpipe_changed, "sigpipe-changed", false, "the program ignored SIGPIPE, and OpenCL changed that")
CLSHUTDOWN_HARM(handlers_lost, "handlers-lost", false, "the program's own handlers no longer run for {signals}")

// work.cpp
CLSHUTDOWN_HARM(lost_a_race, "lost-a-race", false, "{event}, although one thread alone gets it")
CLSHUTDOWN_HARM(work_failed, "work-failed", false, "{circumstance}, {blamed} stopped working: {event}")
#undef CLSHUTDOWN_HARM
