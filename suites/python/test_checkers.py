"""checker-is-quiet, with Valgrind and with AddressSanitizer."""
CASE = "vendor-layer.unload/current/enumerated"
FAULT = ["--env", "UNRULY=reads-freed-memory"]


def test_valgrind_turns_a_silent_use_after_free_into_a_finding(clshutdown, build_layer):
    run = ["run", CASE, "--layer", build_layer()]
    assert clshutdown(*run, *FAULT).returncode == 0
    assert clshutdown(*run, "--wrap", "valgrind -q").returncode == 0
    done = clshutdown(*run, *FAULT, "--wrap", "valgrind -q")
    assert done.returncode == 1
    assert "checker-is-quiet (safety, layer)" in done.stdout and "Invalid read of size 1 in clDeinitLayer" in done.stdout


def test_a_subject_built_with_address_sanitizer_is_judged_with_its_report(clshutdown, build_layer):
    run = ["run", CASE, "--layer", build_layer("-fsanitize=address")]
    assert clshutdown(*run).returncode == 0
    done = clshutdown(*run, *FAULT)
    assert done.returncode == 1
    assert "checker-is-quiet" in done.stdout and "heap-use-after-free in clDeinitLayer" in done.stdout
    assert "unruly_layer.c" in done.stdout
