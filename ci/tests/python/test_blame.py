"""A finding names the party that did it. A client's mistake is the client's, the machine's an error."""
import os
import re
import resource
import subprocess
from pathlib import Path

import pytest

CARELESS = Path(__file__).parent / "careless"
OCLGRIND = "/usr/lib/oclgrind/liboclgrind-rt-icd.so"


@pytest.mark.parametrize("name, words", [
    ("double-release-call", 'uses an object that it has released, in the step "release all"'),
    ("close-loader-stalled", 'under a thread that is calling it, in the step "close loader"'),
    ("finish-busy", 'waits for a thread that never ends, in the step "finish thread"'),
    ("stall-init-main-calls", 'whose initialisation it is holding up, in the step "enumerate"'),
    ("stall-driver-main-calls", 'whose initialisation it is holding up, in the step "enumerate"'),
    ("calls-after-close", "1 pass"),
    ("race-ctor", 'while a library is being loaded or ended, in the step "race first calls"'),
    ("check-sigpipe-only", 'without having ignored it, in the step "check sigpipe"'),
    ("measure-leaky-reload", "client-releases-objects (advisory, client: host)"),
    ("unloadable-thread", "no-call-into-dead-code (safety, driver)"),
    ("direct-plus-loader", "1 pass"),
    ("two-copies-stub", "1 pass"),
    ("copy-cycles", "1 pass"),
])
def test_the_model_is_not_blamed(clshutdown, name, words):
    done = clshutdown("run", "--scenario", CARELESS / f"{name}.toml", "--loader", "model", "--strict")
    assert words in done.stdout and not re.search(r", loader[):]", done.stdout)


def test_a_clients_own_close_does_not_break_legacy_mode(clshutdown):
    assert clshutdown("run", "header.non-icd-driver", "--loader", "model",
                      "--env", "OCL_ICD_FORCE_LEGACY_TERMINATION=1").returncode == 0


def test_a_thread_that_the_machine_refuses_is_an_error(clshutdown):
    # A thread's stack is as large as this limit, and the address space has no room for one.
    done = clshutdown("run", "threads.first-calls/linked/icd1", "--loader", "model",
                      "--wrap", f"prlimit --stack={1 << 46} --as={1 << 33}")
    assert done.returncode == 125
    assert "ERROR threads.first-calls/linked/icd1: the fixture could not go on" in done.stdout


def test_a_library_that_binds_past_the_probe_leaks_nothing(clshutdown, build_library):
    driver = build_library("bare_driver", f'-DDEEP_BINDS="{build_library("bare_driver")}"')
    done = clshutdown("run", "driver.unload-cycles/enumerated", "--driver", driver, "--strict")
    assert done.returncode == 0


@pytest.mark.slow
def test_the_dynamic_linkers_noise_under_valgrind_is_not_the_drivers(clshutdown):
    done = clshutdown("run", "driver.exit/enumerated/return", "--driver", OCLGRIND, "--wrap", "valgrind -q",
                      timeout=600)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("flags", [[], ["-DSTARTS_EAGERLY"]], ids=["lazy", "eager"])
def test_a_loader_that_wraps_another_is_judged_like_any_other(clshutdown, wrap_model, flags):
    done = clshutdown("run", "exit.clean", "unload.loader", "discovery.reentrant-driver",
                      "double-init.reload", "--loader", wrap_model(*flags), "--require", "icd2")
    assert done.returncode == 0 and "INCONCLUSIVE" not in done.stdout, done.stdout


def test_a_loader_may_drop_a_platform_that_refused_the_set_call(clshutdown, wrap_model):
    done = clshutdown("run", "double-init.first-set-refused", "double-init.reload-refused",
                      "--loader", wrap_model(), "--env", "DROPS_A_PLATFORM=1")
    assert done.returncode == 0 and "INCONCLUSIVE" not in done.stdout


@pytest.mark.slow
def test_the_model_is_not_blamed_for_a_preloaded_thread_sanitizer(clshutdown):
    runtime = subprocess.run(["gcc", "-print-file-name=libtsan.so"], capture_output=True, text=True).stdout
    done = clshutdown("run", "threads", "--loader", "model", "--env", f"LD_PRELOAD={runtime.strip()}")
    assert done.returncode == 0, done.stdout


def test_a_case_whose_id_begins_another_can_be_run_alone(clshutdown, tmp_path):
    for name, case in (("short", "m.a"), ("long", "m.a/b")):
        (tmp_path / f"{name}.toml").write_text(f'id = "{case}"\nsummary = ""\n[host]\nmain = ["enumerate"]')
    assert clshutdown("list", "m.a", "--scenario", tmp_path).stdout == "m.a\n"


def test_a_large_scenario_with_many_cases_is_refused(clshutdown, scenario):
    axes = "".join(f"{name} = {[str(digit) for digit in range(10)]}\n" for name in "abcd")
    large = scenario(f'origin = {["x" * 1000] * 900}\n[matrix]\n{axes}[host]\nmain = ["enumerate"]')
    done = clshutdown("list", *large)
    assert done.returncode == 2 and "past the limit of 64 MiB" in done.stderr


def in_own_mounts(program, setup, *words):
    if subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode != 0:
        pytest.skip("this machine allows no private mounts")
    return subprocess.run(["unshare", "-rm", "bash", "-c", f'{setup} && "$@"', "-", program, *words],
                          capture_output=True, text=True)


def test_a_temporary_folder_that_forbids_programs_is_named(program, tmp_path):
    done = in_own_mounts(program, f"mount -t tmpfs -o noexec none {tmp_path} && export TMPDIR={tmp_path}",
                         "run", "exit.unused", "--loader", "model")
    assert done.returncode == 125 and "noexec" in done.stderr and "TMPDIR" in done.stderr


def test_a_machine_without_proc_is_told_so(program):
    done = in_own_mounts(program, "mount -t tmpfs none /proc", "run", "exit.unused", "--loader", "model")
    assert done.returncode == 125 and "/proc" in done.stderr and "mount" in done.stderr


def test_a_disk_that_fills_keeps_the_finished_cases(program, tmp_path):
    script = f'mount -t tmpfs -o size=2m none {tmp_path} && ! "$1" run --loader model --out {tmp_path}'
    done = in_own_mounts(program, script, "export", tmp_path)
    assert "No space left" in done.stderr
    assert '"complete": false' in done.stdout and '"verdict": "pass"' in done.stdout


def test_too_few_descriptors_for_the_jobs_are_refused_before_staging(clshutdown, tmp_path):
    done = clshutdown("run", "--loader", "model", "-j", 64, env={"TMPDIR": str(tmp_path)},
                      preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64)))
    assert done.returncode == 125 and "ulimit -n" in done.stderr and os.listdir(tmp_path) == []


def test_letter_case_does_not_mislead(clshutdown, scenario, build_library, tmp_path):
    (tmp_path / "d.ICD").write_text(str(build_library("bare_driver")))
    assert clshutdown("run", "driver.icd-interface", "--driver", tmp_path / "d.ICD").returncode == 0
    assert 'nearest is "opened"' in clshutdown("list", *scenario('[host]\nloader = "OPENED"')).stderr


def test_a_variable_that_each_case_sets_is_remarked_on(clshutdown):
    done = clshutdown("run", "exit.unused", "--loader", "model", "--env", "OCL_ICD_VENDORS=/")
    assert done.returncode == 0 and "--env OCL_ICD_VENDORS has no effect" in done.stderr
