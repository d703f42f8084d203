"""What a sound subject may do is neither blamed nor left unjudged, and a scenario's mistake is its own."""
import json
import subprocess

import pytest


def test_a_loader_may_pin_itself_for_an_old_layer(clshutdown, build_layer, tmp_path):
    old = build_layer("-DclInitLayerWithProperties=clInitLayer")
    done = clshutdown("run", "driver.loader-reload", "driver.exit/enumerated", "--loader", "model",
                      "--layer", old, "--out", tmp_path)
    assert done.returncode == 0 and "loader stayed mapped, as it may in legacy mode" in done.stdout
    clshutdown("report", tmp_path, "--cts", tmp_path / "cts.json")
    assert set(json.loads((tmp_path / "cts.json").read_text())["results"].values()) == {"pass", "skip"}


@pytest.mark.parametrize("driver, status", [("icd2 refuses-set", 0), ("icd2", 1)])
def test_a_loader_may_drop_a_platform_only_if_it_refuses_the_set_call(
        clshutdown, wrap_model, scenario, driver, status):
    steps = f'drivers = ["{driver}"]\nenv.DROPS_A_PLATFORM = "1"\nhost.main = ["create context"]'
    done = clshutdown("run", *scenario(steps), "--loader", wrap_model())
    assert done.returncode == status and ("valid-driver-listed" in done.stdout) == bool(status), done.stdout


@pytest.mark.parametrize("ending", ["return 0", "exit(0)", "pthread_exit(0)", "atexit(close_it)"])
def test_the_model_sees_the_exit_of_a_watched_program(
        clshutdown, build_layer, build_library, program, tmp_path, ending):
    (tmp_path / "program.c").write_text(f"""
        #define CLRT_DYNAMIC
        #define CLRT_IMPLEMENTATION
        #include <clshutdown/runtime_loader.h>
        #include <pthread.h>
        #include <stdlib.h>
        static void close_it(void) {{ clrt_close(); }}
        int main(void) {{ cl_uint count; clGetPlatformIDs(0, 0, &count); {ending}; }}""")
    include = program.parents[1] / "include"
    subprocess.run(["gcc", "-w", f"-I{include}", "program.c", "-o", "program"], cwd=tmp_path, check=True)
    done = clshutdown("watch", "--strict", "--loader", "model", "--layer", build_layer(),
                      "--driver", build_library("bare_driver"), "--", tmp_path / "program")
    assert done.returncode == 0, done.stderr


def test_a_step_that_needs_a_platform_after_the_close_is_the_clients_mistake(clshutdown, scenario):
    done = clshutdown("run", "--loader", "model",
                      *scenario('host.main = ["enumerate", "close loader", "create context"]'))
    assert done.returncode == 1 and ", client" in done.stdout and "has closed its loader" in done.stdout


@pytest.mark.parametrize("layer, verdict", [("old", "skip"), ("new", "inconclusive")])
def test_what_the_subject_lacks_comes_before_an_order_that_was_not_seen(clshutdown, scenario, layer, verdict):
    done = clshutdown("run", "--loader", "model", *scenario(f"""
        layers = ["{layer}"]
        order = ["loader finalised", "host main"]
        host = {{ links = ["loader"], main = ["enumerate"] }}"""))
    assert f"1 case: 1 {verdict}," in done.stdout
