"""A cause has the party, the place, the circumstances and the remedy that the evidence shows."""
import json
import os
import subprocess
from pathlib import Path

import pytest

PROGRAMS = Path(__file__).parent / "programs"
STALE_CODE = PROGRAMS / "watched/stale_code.c"

# The faults that give several causes in a default run, with how many at most, and why.
SEVERAL_CAUSES = {
    "model:ends-drivers-first": (2, "it also forgets to unload the drivers"),
    "model:routes-into-ended-layers": (2, "it also ends layers that the system has finalised"),
    "model:trusts-dispatch-data": (2, "it also keeps a platform that has refused its data"),
    "model:refuses-foreign-data": (2, "it also keeps a platform that has refused its data"),
    "model:knows-one-spelling": (2, "it misreads two switches"),
    "model:takes-any-value-as-true": (3, "it misreads two switches, and one of them costs memory too"),
    "model:calls-own-exports": (2, "no case shows both that it calls a tool and that it calls itself"),
    "driver mock:leaves-a-signal-handler": (2, "its handler stays, and also passes nothing on"),
    "driver mock:replaces-a-signal-handler": (2, "its handler passes nothing on, and also stays"),
    "driver mock:hides-a-worker-crash": (3, "its handler and its thread also stay when it is unloaded"),
    "driver mock:leaves-a-worker-behind": (2, "a worker that happens not to crash is lost in each cycle"),
    "driver mock:checks-before-it-works": (2, "the thread that it never joins is also lost in each cycle"),
    "driver mock:works-after-reporting": (2, "the thread that it never joins is also lost in each cycle"),
    "driver mock:searches-a-freed-table": (2, "the thread that it never joins is also lost in each cycle"),
    "driver mock:never-joins-a-helper": (2, "the thread that it never joins is also lost in each cycle"),
    "driver mock:child-ends-the-session": (2, "it also loses the session's page in each cycle"),
    "driver mock:handles-one-fault": (2, "its handler also stays when it is unloaded"),
    "driver mock:leaks-address-space": (2, "it also crashes if it gets none"),
    "driver mock:leaves-a-timer": (2, "the timer is also lost in each cycle"),
    "driver mock:leaves-an-exit-handler": (2, "the handler is also lost in each cycle"),
    "driver mock:leaves-a-variable": (2, "it also changes the program's environment"),
    "driver mock:unloads-its-variable": (2, "it also changes the program's environment"),
    "layer mock:calls-from-destructor": (3, "it uses atexit, and calls OpenCL there, also without a loader"),
    "layer mock:loses-its-state": (2, "it also uses atexit"),
}


@pytest.fixture
def causes(clshutdown, tmp_path):
    def run(command, *words, **keywords):
        clshutdown(command, "--out", tmp_path / "out", *words, **keywords)
        return json.loads((tmp_path / "out/results.json").read_text())["causes"]

    return run


def options_for(fault):
    role, _, name = fault.rpartition(" ")
    return [f"--{role or 'loader'}", name]


def test_a_driver_that_is_merely_there_does_not_name_a_crash(causes, scenario):
    case = scenario('drivers = ["icd2 refuses-set", "icd1"]\nmatrix.n = ["1", "2", "3", "4", "5", "6"]\n'
                    'host.main = ["fail allocation", "spare {n}", "enumerate"]')
    (cause,) = causes("run", *case, "--loader", "model:trusts-allocation")
    assert cause["id"].endswith("add_platform") and len(cause["cases"]) == 2
    assert (cause["needs"], cause["remedy"]) == ("only after a failed allocation", "")


def test_a_crash_after_a_race_is_no_race(causes, scenario):
    case = scenario('drivers = ["subject"]\n'
                    'host.main = ["race each stage", "unload compiler", "build new kernel"]')
    (cause,) = causes("run", *case, "--driver", "mock:crashes-without-compiler", "--repeat", 1)
    assert cause["id"].startswith("driver:crash@") and "on_build" in json.dumps(cause["stacks"])


def test_a_switch_is_named_only_if_the_finding_needs_it(clshutdown, causes, tmp_path):
    legacy = ["--env", "OCL_ICD_FORCE_LEGACY_TERMINATION=1"]
    (cause,) = causes("run", "exit.clean/return/icd1", "--loader", "model:changes-the-environment", *legacy)
    assert (cause["id"], cause["needs"]) == ("loader:host-changed+variable", "")
    (cause,) = causes("run", "switches.legacy-old-layer", "--loader", "model:drops-old-layers")
    needs = "only in legacy mode (OCL_ICD_FORCE_LEGACY_TERMINATION)"
    assert cause["needs"] == needs and needs in clshutdown("judge", tmp_path / "out").stdout
    clshutdown("repro", cause["id"], "--from", tmp_path / "out", "--out", tmp_path / "bug")
    assert "only in legacy mode" in (tmp_path / "bug/README.md").read_text()


def test_a_remedy_is_never_that_of_another_bug(causes):
    (hang,) = causes("run", "driver.busy-thread", "--driver", "mock:deadlocks-at-exit", "--repeat", 1)
    assert hang["id"].startswith("driver:hang@") and hang["remedy"] == ""
    (left,) = causes("run", "driver.unload/enumerated", "--driver", "mock:leaves-a-variable")
    assert "putenv" in left["remedy"] and "thread" not in left["remedy"]


def test_an_unrelated_close_does_not_move_the_blame(causes, scenario):
    case = scenario("""drivers = ["icd2 unloadable thread"]
        library.cache = {loader = "opened", run = ["create context"], static-destructor = ["release context"]}
        library.other.loader = "none"
        host = {links = ["loader", "cache"], main = ["open other", "close other", "call cache"]}""")
    (cause,) = causes("run", *case, "--loader", "model:has-no-late-guard")
    assert cause["id"] == "loader:used-after-free@free_platform"


def test_a_failed_assertion_has_no_stack(causes, scenario):
    case = scenario('asserts.platforms = "7"\nhost.main = ["create context"]')
    (cause,) = causes("run", *case, "--loader", "model")
    assert (cause["id"], cause["stacks"]) == ("loader:assertion-failed", [])


def test_a_program_that_calls_a_closed_loader_at_exit_is_to_blame(causes, tmp_path):
    subprocess.run(["gcc", "-w", "-DCLOSES_LOADER", STALE_CODE, "-o", tmp_path / "program"], check=True)
    (cause,) = causes("watch", "--loader", "model", "--", tmp_path / "program")
    assert cause["id"].startswith("client:called-closed-loader") and "-59" not in cause["remedy"]


def test_a_plugin_that_leaves_a_callback_behind_is_to_blame(causes, tmp_path):
    for flags in (["-DPLUGIN", "-shared", "-fPIC", "-o", "plugin.so"], ["-o", "program"]):
        subprocess.run(["gcc", "-w", STALE_CODE, *flags, "-lOpenCL"], cwd=tmp_path, check=True)
    worst = causes("watch", "--driver", "/etc/OpenCL/vendors/pocl.icd", "--", "./program", cwd=tmp_path)[0]
    assert (worst["verdict"], worst["party"]) == ("fail", "client: plugin.so")


def test_a_loader_that_finds_another_by_its_own_name_is_told_of_the_look_up(causes, wrap_model, scenario):
    loader = wrap_model("-DSTARTS_BY_NAME", "-Wl,-soname,libwrapping.so")
    case = scenario('library.later = {loader = "opened copy", run = ["enumerate"]}\n'
                    'host.main = ["enumerate", "open later", "call later", "_exit"]')
    (cause,) = causes("run", *case, "--loader", loader)
    assert (cause["id"], cause["party"]) == ("loader:opens-another-loader", "loader: loader-copy")
    (look_up,) = [stack["frames"][0] for stack in cause["stacks"] if stack["deed"] == "looked up by"]
    assert (look_up["function"], look_up["module"]) == ("start_by_name", "loader-copy")


def test_a_release_that_a_layer_refuses_is_not_the_loaders_finding(causes, build_layer):
    found = causes("run", "vendor-layer.exit/*", "--layer", build_layer(), "--env", "UNRULY=refuses-releases")
    assert found and {cause["blame"] for cause in found} == {"layer"}


def test_a_lock_in_freed_memory_is_told_with_its_free(causes, build_driver):
    driver = build_driver("-DCLAIMS=0", PROGRAMS / "freed_lock.c")
    (cause,) = causes("run", "driver.icd-interface", "--driver", driver)
    assert cause["id"] == "driver:used-after-free@destroy_lock"
    assert [stack["brief"][0]["function"] for stack in cause["stacks"]] == ["shut_down", "destroy_lock"]


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["model:stops-at-a-bad-driver", "model:forgets-a-terminator",
                                   "model:swallows-releases", "model:bypasses-lower-layers",
                                   "model:unloads-during-exit", "driver mock:deadlocks-at-exit",
                                   "driver mock:half-tagged"])
def test_one_bug_with_many_symptoms_is_one_cause(causes, fault):
    assert len(causes("run", *options_for(fault))) == 1


def test_a_driver_that_never_gave_a_platform_has_not_stopped_working(causes):
    found = causes("run", "driver.*/enumerated*", "--driver=mock:half-tagged", "--driver=mock")
    assert [one["id"] for one in found] == ["mock-half-tagged:malformed"]


@pytest.mark.parametrize("others, party", [
    ([], "driver"), (["--driver=mock"], "mock-leaves-an-exit-handler")])
def test_a_crash_in_a_leftover_is_one_cause_with_it_after_a_reload(causes, others, party):
    driver = "--driver=mock:leaves-an-exit-handler"
    (cause,) = causes("run", "driver.plugin-releases/*/idle", *others, driver)
    assert cause["id"] == f"{party}:left-behind+exit-handler"


def test_a_leftover_that_points_into_no_library_is_blamed_on_who_set_it(causes):
    parts = ["--layer=mock", "--driver=mock:unloads-its-variable"]
    found = causes("run", "driver.loader-reload/launched", *parts)
    assert [one["id"] for one in found] == ["driver:left-dangling+variable"]


def test_a_driver_is_not_blamed_for_being_unloaded_during_exit(causes):
    parts = ["--loader=model:unloads-during-exit", "--driver=mock"]
    (cause,) = causes("run", "workload.released-late/command-buffer", *parts)
    assert cause["blame"] == "loader" and "crashed" in cause["message"]


@pytest.mark.parametrize("driver, status", [("mock", 125), ("mock:crashes-on-leaks", 1)])
def test_a_loaders_race_is_not_blamed_on_the_driver_and_hides_nothing_else(clshutdown, driver, status):
    cases = ["schedule.race/4", "driver.leak/launched"]
    done = clshutdown("run", *cases, "--loader=model:does-not-wait", "--driver", driver)
    assert "INCONCLUSIVE schedule.race/4: under this loader the suite's sound mocks fail too" in done.stdout
    assert done.returncode == status


def test_a_drivers_harm_is_not_blamed_on_the_library_and_hides_nothing_else(clshutdown):
    cases = ["library.unload/everything", "library.refused/opened"]
    parts = ["--library=mock:aborts-on-refusal", "--driver=mock:unloads-its-variable"]
    done = clshutdown("run", *cases, *parts)
    assert "INCONCLUSIVE library.unload/everything: with this loader and these drivers" in done.stdout
    assert "FAIL library.refused/opened" in done.stdout and done.returncode == 1


def test_a_librarys_two_threads_do_not_meet_in_a_slow_driver(clshutdown):
    parts = ["--library=mock", "--driver=mock:races-for-devices"]
    assert "5 cases: 5 pass" in clshutdown("run", "library.first-use-race", *parts).stdout


def test_a_drivers_hang_after_pthread_exit_is_the_one_that_it_has_after_return(causes):
    parts = ["--library=mock", "--driver=mock:deadlocks-at-exit"]
    (cause,) = causes("run", "library.exit/linked-before-loader/*", *parts)
    assert cause["blame"] == "driver" and any(case.endswith("/pthread_exit") for case in cause["cases"])


def test_a_handler_is_still_known_once_its_driver_is_back_at_another_address(causes):
    # The fault's worker, which is left in unmapped code, ends some of the runs before the driver is back.
    driver = "--driver=mock:hides-a-worker-crash"
    found = causes("run", "driver.plugin-releases/*/idle", driver, "--repeat=10")
    assert [one["id"] for one in found if "signal" in one["id"]] == ["driver:left-behind+signal-handler"]


@pytest.mark.skipif(not os.environ.get("CLSHUTDOWN_SLOW_TESTS"), reason="it takes minutes")
def test_each_seeded_fault_is_one_cause_in_a_whole_run(clshutdown):
    def listed(*flags):
        lines = clshutdown("faults", *flags).stdout.splitlines()
        # A run takes a sweep only if it is named.
        return [line.split()[0] for line in lines if " in sweep." not in line]

    faults = [name if name.startswith("model:") else f"driver {name}" for name in listed()]
    faults += [f"layer {name}" for name in listed("--layers")]
    counts = {fault: clshutdown("run", *options_for(fault)).stdout.count("\n  cause ") for fault in faults}
    most = {fault: count for fault, (count, _) in SEVERAL_CAUSES.items()}
    assert {fault: count for fault, count in counts.items() if not 1 <= count <= most.get(fault, 1)} == {}
