"""Builds reproducers and runs their tests: each must fail with its fault, and pass without."""
import json
import os
import re
import shlex
import statistics

import pytest
from projects import ROOT, in_parallel, outcome, succeed

pytest_plugins = ["projects"]

HOSTILE = "<b>&\"'\\*/${HOME}@HOME@;$<1:x>]]#`|%s\x1b\x7fé??/\\"
LAYER = """
#include <stdlib.h>
#ifdef _WIN32
#include <windows.h>
#endif
static void* table[1];
int clGetLayerInfo(unsigned name, size_t capacity, unsigned* out, size_t* size) { return *out = 100, 0; }
int clInitLayerWithProperties(unsigned entries, void* below, unsigned* count, void*** out, void* properties) {
  return *count = 1, *out = table, 0;
}
__attribute__((destructor)) static void end(void) { FLAW }
"""


def with_and_without(system, fault, folder):
    lines = system.generate(folder, fault.case, fault.option, fault.name)
    system.build(folder)
    if fault.option == "--loader":
        with_fault = outcome(folder, {"CLSHUTDOWN_MODEL_FAULT": fault.name.removeprefix("model:")})
    else:
        with_fault = outcome(folder)
        system.configure(folder, "-DFAULT=OFF")
    return lines, (with_fault, outcome(folder))


def check_both_directions(system, faults, tmp_path):
    assert faults
    outcomes = in_parallel(lambda fault, folder: with_and_without(system, fault, folder), faults, tmp_path)
    assert [(fault, seen) for fault, (_, seen) in zip(faults, outcomes) if seen != ("FAIL", "passed")] == []
    return statistics.median(lines for lines, _ in outcomes)


def check_passing(system, cases, tmp_path):
    def build_and_test(case, folder):
        system.generate(folder, case, "--loader", "model")
        system.build(folder)
        return outcome(folder)

    assert dict(zip(cases, in_parallel(build_and_test, cases, tmp_path))) == dict.fromkeys(cases, "passed")


def test_one_seeded_fault_of_each_kind_on_linux(linux, tmp_path):
    check_both_directions(linux, list({fault.option: fault for fault in linux.faults()}.values()), tmp_path)


@pytest.mark.exhaustive
def test_every_seeded_fault_on_linux(linux, tmp_path):
    assert check_both_directions(linux, linux.faults(), tmp_path) <= 60


def test_a_crash_needs_no_suite_and_what_only_the_probe_sees_is_no_pass_without_it(linux, tmp_path):
    crash, unseen = tmp_path / "crash", tmp_path / "unseen"
    linux.generate(crash, "double-init.two-copies/icd2/later-closed",
                   "--loader", "model:trusts-dispatch-data")
    linux.generate(unseen, "unload.loader/icd1", "--loader", "model:unloads-every-driver")
    for folder in (crash, unseen):
        linux.build(folder, "-DCLSHUTDOWN=OFF")
    assert outcome(crash, {"CLSHUTDOWN_MODEL_FAULT": "trusts-dispatch-data"}) == "FAIL"
    assert (outcome(crash), outcome(unseen)) == ("passed", "INCONCLUSIVE")


@pytest.mark.wine
def test_a_seeded_fault_under_wine(windows, tmp_path):
    check_both_directions(windows, windows.faults()[:1], tmp_path)
    assert "under Wine" in (tmp_path / "0/project/README.md").read_text()


@pytest.mark.wine
@pytest.mark.exhaustive
def test_seeded_faults_under_wine(windows, linux, tmp_path):
    """One for each rule, and those that only Windows has. CLSHUTDOWN_ALL_FAULTS=1 takes them all."""
    faults, on_linux = windows.faults(), linux.faults()
    first_of_rule = {fault.rule: fault for fault in reversed(faults)}
    check_both_directions(windows, [
        fault for fault in faults
        if fault not in on_linux or first_of_rule[fault.rule] is fault or os.getenv("CLSHUTDOWN_ALL_FAULTS")
    ], tmp_path)


@pytest.mark.wine
def test_a_run_under_wine_is_shrunk_by_the_windows_program_and_crashes_by_itself(windows, clshutdown,
                                                                                 tmp_path):
    case, fault = "double-init.two-copies/icd2/later-closed", "trusts-dispatch-data"
    windows.run(tmp_path / "run", case, f"--loader=model:{fault}")
    done = clshutdown("repro", case, "--from", tmp_path / "run", "--out", tmp_path / "project",
                      "--with", shlex.join(map(str, windows.command)))
    lines = int(re.search(r"has (\d+) lines", done.stdout)[1])
    windows.build(tmp_path, "-DCLSHUTDOWN=OFF")
    assert lines <= 40
    assert (outcome(tmp_path, {"CLSHUTDOWN_MODEL_FAULT": fault}), outcome(tmp_path)) == ("FAIL", "passed")


@pytest.mark.slow
def test_passing_cases_on_linux(linux, tmp_path):
    check_passing(linux, ["adapter.proxy/initialises/icd1", "adapter.torn-down/icd1", "header.missing-loader",
                          "header.non-icd-driver", "late-call.extension-pointers/icd2",
                          "threads.thread-local-release/icd1", "threads.exit-from-worker/icd1",
                          "threads.call-resumes-after-shutdown/icd2"], tmp_path)


@pytest.mark.wine
def test_passing_cases_under_wine(windows, tmp_path):
    check_passing(windows, ["adapter.detached-first/icd1",
                            "static-release.loads-loader-later/delayed/destructor-function/icd2"], tmp_path)


def test_a_passing_cases_project_still_checks_its_rules(linux, tmp_path):
    linux.generate(tmp_path, "layers.unload/new/icd2-unloadable", "--loader", "model")
    linux.build(tmp_path)
    assert outcome(tmp_path) == "passed"
    for fault in ("keeps-drivers", "keeps-layers", "ends-layers-twice", "swallows-releases"):
        assert outcome(tmp_path, {"CLSHUTDOWN_MODEL_FAULT": fault}) == "FAIL", fault


def test_the_machines_settings_are_kept_out(linux, tmp_path):
    linux.generate(tmp_path, "unload.loader/icd2-unloadable", "--loader", "model:keeps-drivers")
    linux.build(tmp_path, "-DDRIVER=/of/another/project.so")
    assert outcome(tmp_path, {"OCL_ICD_FORCE_LEGACY_TERMINATION": "1", "OCL_ICD_VENDORS": "/"}) == "passed"


def test_another_course_or_a_false_loader_is_no_pass(linux, tmp_path):
    linux.generate(tmp_path, "static-release.cache-outlives-loader/icd1", "--loader", "model")
    linux.build(tmp_path, f"-DLOADER={ROOT / 'LICENSE'}")
    assert outcome(tmp_path) == "INCONCLUSIVE"
    case = tmp_path / "project/case.toml"
    case.write_text(case.read_text().replace('["loader", "cache"]', '["cache", "loader"]'))
    linux.build(tmp_path)
    assert outcome(tmp_path) == "INCONCLUSIVE"


def test_a_missing_feature_skips_the_test(linux, tmp_path):
    linux.generate(tmp_path, "layers.unload/old/icd1", "--loader", "model")
    linux.build(tmp_path)
    assert outcome(tmp_path) == "skipped"


@pytest.mark.parametrize("name, compiler, flaw", [
    ("linux", "cc", "int* volatile block = malloc(64); free(block); *block = 0;"),
    pytest.param("windows", "x86_64-w64-mingw32-gcc-posix", "TerminateProcess(GetCurrentProcess(), 0);",
                 marks=pytest.mark.wine)], ids=["linux", "windows"])
def test_a_vendors_layer_whose_flaw_leaves_the_status_alone(request, tmp_path, name, compiler, flaw):
    system = request.getfixturevalue(name)
    (tmp_path / "layer.c").write_text(LAYER)
    sound, flawed = (tmp_path / (stem + system.suffix) for stem in ("sound", "flawed"))
    for library, statements in ((sound, ""), (flawed, flaw)):
        succeed(compiler, "-shared", "-fPIC", f"-DFLAW={statements}", tmp_path / "layer.c", "-o", library)
    system.generate(tmp_path, "vendor-layer.exit/current/return", "--layer", flawed)
    assert "Verdict: **fail**" in (tmp_path / "project/README.md").read_text()
    for library, wanted in ((flawed, "FAIL"), (sound, "passed")):
        system.build(tmp_path, f"-DLAYER={library}")
        assert outcome(tmp_path) == wanted


def test_a_project_finds_the_compiler_and_the_suite_as_its_readme_says(linux, clshutdown, tmp_path):
    linux.run(tmp_path / "run", "unload.loader/icd1", "--loader", "model:unloads-every-driver")
    clshutdown("repro", "unload.loader/icd1", "--from", "run", "--out", ".", cwd=tmp_path)
    succeed("cmake", "-S", tmp_path, "-B", tmp_path / "build")
    succeed("cmake", "--build", tmp_path / "build")
    assert outcome(tmp_path, {"CLSHUTDOWN_MODEL_FAULT": "unloads-every-driver"}) == "FAIL"


def test_a_static_loader_must_be_given(linux, tmp_path):
    linux.generate(tmp_path, "static-loader.in-plugin/model/icd2", "--loader", "model")
    with pytest.raises(AssertionError, match="-DSTATIC_LOADER=PATH"):
        linux.build(tmp_path)


def test_hostile_text_stays_text(linux, tmp_path):
    def toml(text):
        return json.dumps(text).replace("\x7f", "\\u007f")

    name, value = HOSTILE.replace("{", "("), HOSTILE.replace("{", "(") + "\n\t)"
    (tmp_path / "hostile.toml").write_text(f"""
        id = "hostile"
        summary = {toml(HOSTILE + chr(10) + "#error injected")}
        origin = {toml(value)}
        env = {{ {toml(name)} = {toml(value)} }}
        order = [{toml(name + " run")}]
        [library.{toml(name)}]
        run = ["create context"]
        [host]
        main = [{toml("open " + name)}, {toml("call " + name)}]
        """)
    linux.generate(tmp_path, "hostile", "--scenario", tmp_path / "hostile.toml", "--loader", "model",
                   "--env", f"GIVEN={HOSTILE}")
    linux.build(tmp_path, "-DWRAP=bash;-c;cat /proc/$$/environ >seen && exec $0 # [====[ ]====])")
    assert outcome(tmp_path) == "passed"
    seen = (tmp_path / "build/seen").read_text().split("\0")
    assert f"GIVEN={HOSTILE}" in seen and f"{name}={value}" in seen
    readme = (tmp_path / "project/README.md").read_text()
    prose = "\n".join(line for line in readme.splitlines() if not line.startswith("    "))
    assert "<b>" not in prose and "\x1b" not in readme and "\n#error" not in readme
