"""Memory errors that crash nothing: with Valgrind, with AddressSanitizer, and with the probe alone."""
import pytest

CASE = "vendor-layer.unload/current/enumerated"
FAULT = ["--env", "UNRULY=reads-freed-memory"]


@pytest.mark.slow
def test_valgrind_turns_a_silent_use_after_free_into_a_finding(clshutdown, build_layer):
    run = ["run", CASE, "--layer", build_layer()]
    assert clshutdown(*run, *FAULT).returncode == 0
    assert clshutdown(*run, "--wrap", "valgrind -q").returncode == 0
    done = clshutdown(*run, *FAULT, "--wrap", "valgrind -q")
    assert done.returncode == 1
    assert (
        "checker-is-quiet (safety, layer)" in done.stdout
        and "Invalid read of size 1 in clDeinitLayer" in done.stdout
    )


def test_a_subject_built_with_address_sanitizer_is_judged_with_its_report(clshutdown, build_layer):
    run = ["run", CASE, "--layer", build_layer("-fsanitize=address")]
    assert clshutdown(*run).returncode == 0
    done = clshutdown(*run, *FAULT)
    assert done.returncode == 1
    assert "checker-is-quiet" in done.stdout and "heap-use-after-free in clDeinitLayer" in done.stdout
    assert "unruly_layer.c" in done.stdout


def test_a_write_to_freed_memory_during_exit_needs_no_checker(clshutdown, build_layer):
    run = [
        "run",
        "vendor-layer.exit/current/return",
        "--layer",
        build_layer(),
        "--env",
        "UNRULY=writes-freed-memory",
    ]
    assert clshutdown(*run, "--loader", "model").returncode == 0
    # This loader calls clDeinitLayer at exit, which the model does not.
    done = clshutdown(*run, "--loader", "model:routes-into-ended-layers")
    assert done.returncode == 1
    assert "written to after it had been freed at clDeinitLayer (unruly" in done.stdout
