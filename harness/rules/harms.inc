// CLSHUTDOWN_HARM(id, name, words): the kinds of finding. A rule reports a kind and named details, and these
// patterns make the words. {event} is the offending event, {blamed} the blamed module, and {when} what the
// thread was doing.

// crashes.cpp
CLSHUTDOWN_HARM(crash, "crash",
  "{other_thread?a thread|the process} crashed{when}: {event}{hidden?; the exit status hides it}")
CLSHUTDOWN_HARM(vanished, "vanished", "the process vanished while {module} was finalised; the exit status hides it")
CLSHUTDOWN_HARM(forked_child_failed, "forked-child-failed", "{event}")
CLSHUTDOWN_HARM(hang, "hang", "the process hung{when}")
CLSHUTDOWN_HARM(killed, "killed", "the process died of {signal}{when}")
CLSHUTDOWN_HARM(wrong_status, "wrong-status",
  "the process exited{when} with status {status}, {was_ending?not {planned}|before its plan was done}")
CLSHUTDOWN_HARM(entered_ended_layer, "entered-ended-layer", "{entry} entered {layer} after its clDeinitLayer")
CLSHUTDOWN_HARM(wrote_freed, "wrote-freed", "{event}")
CLSHUTDOWN_HARM(checker_report, "checker-report", "the memory checker reports: {error}{function? in {function}}")
CLSHUTDOWN_HARM(wrong_result, "wrong-result", "every call succeeded, but the kernel's result is wrong")

// unloading.cpp
CLSHUTDOWN_HARM(unloaded_during_exit, "unloaded-during-exit", "the loader unloaded {module} while the process was exiting")
CLSHUTDOWN_HARM(unloaded_without_consent, "unloaded-without-consent", "the loader unloaded {module}, which had not agreed to it")
CLSHUTDOWN_HARM(left_mapped, "left-mapped", "the loader has gone and left {module} mapped")
CLSHUTDOWN_HARM(deinitialised_despite_switch, "deinitialised-despite-switch", "the loader called clDeinitLayer in spite of {switch}")
CLSHUTDOWN_HARM(unloaded_despite_switch, "unloaded-despite-switch", "the loader unloaded {module} in spite of {switch}")
CLSHUTDOWN_HARM(refused_despite_switch, "refused-despite-switch", "the loader refused a late {entry} in spite of {switch}")
CLSHUTDOWN_HARM(old_layer_left_out, "old-layer-left-out", "the loader left out the old {layer} in spite of {switch}")
CLSHUTDOWN_HARM(leak, "leak", "each cycle loses {losses}")

// calls.cpp
CLSHUTDOWN_HARM(late_answer_changed, "late-answer-changed", "the late {event}, but the driver answered {answer}")
CLSHUTDOWN_HARM(late_success_faked, "late-success-faked", "the late {event}, and reached no driver")
CLSHUTDOWN_HARM(called_null_entry, "called-null-entry", "{entry}, which the driver lacks, was called through a null pointer")
CLSHUTDOWN_HARM(wrong_stub_answer, "wrong-stub-answer", "the driver lacks it, but {event}")
CLSHUTDOWN_HARM(release_dropped, "release-dropped", "{blamed} released its {object} after {adapter} had gone")
CLSHUTDOWN_HARM(parent_released_first, "parent-released-first", "{blamed} released its context before a child of it")
CLSHUTDOWN_HARM(release_swallowed, "release-swallowed", "{event}, and reached no driver")

// layers.cpp
CLSHUTDOWN_HARM(layer_never_ended, "layer-never-ended", "the loader was unloaded without calling clDeinitLayer of {layer}")
CLSHUTDOWN_HARM(layer_ended_twice, "layer-ended-twice", "the loader called clDeinitLayer of {layer} once too often")
CLSHUTDOWN_HARM(layer_ended_too_late, "layer-ended-too-late", "the loader called clDeinitLayer after the system had ended {layer}")
CLSHUTDOWN_HARM(table_failed_in_deinit, "table-failed-in-deinit", "in clDeinitLayer, a call of {layer} through its dispatch table got {code}")
CLSHUTDOWN_HARM(table_crashed_in_deinit, "table-crashed-in-deinit", "in clDeinitLayer, a call of {layer} through its dispatch table crashed")
CLSHUTDOWN_HARM(layer_called_from_destructor, "layer-called-from-destructor", "the layer called {entry} from an exit handler or destructor")

// discovery.cpp
CLSHUTDOWN_HARM(data_not_set, "data-not-set", "the loader took a platform of {driver} without setting its dispatch data")
CLSHUTDOWN_HARM(malformed_listed, "malformed-listed", "the loader lists a platform of {driver} ({traits})")
CLSHUTDOWN_HARM(platform_left_out, "platform-left-out", "the loader left out a platform of {driver} ({traits}), which is well-formed")
CLSHUTDOWN_HARM(started_twice, "started-twice", "two threads each initialised the loader")
CLSHUTDOWN_HARM(lists_differ, "lists-differ", "one first call got {first#platform} and another a different list of {second}")
CLSHUTDOWN_HARM(icd_function_given, "icd-function-given", "{request} gave the application a function")

// vendors.cpp
CLSHUTDOWN_HARM(malformed, "malformed", "the driver is malformed: {flaw}")
CLSHUTDOWN_HARM(stale_data, "stale-data",
  "the {object} does not carry the dispatch data that the platform {set_again?has after a second set call|was given}")
CLSHUTDOWN_HARM(left_behind, "left-behind", "{event}{more?, and {more} more}")
CLSHUTDOWN_HARM(pinned, "pinned", "{event}")
CLSHUTDOWN_HARM(sigpipe_changed, "sigpipe-changed", "the program ignored SIGPIPE, and OpenCL changed that")
#undef CLSHUTDOWN_HARM
