"""Real layers stand on the mock driver and layer, so these answer as the specification says."""
import re
import subprocess
from pathlib import Path

import pytest

# The sections of cl.h, by the function that takes their queries.
SECTIONS = {
    "platform": "Platform", "device": "Device", "context": "Context", "command_queue": "CommandQueue",
    "mem": "MemObject", "image": "Image", "pipe": "Pipe", "sampler": "Sampler", "program": "Program",
    "program_build": "ProgramBuild", "kernel": "Kernel", "kernel_arg": "KernelArg",
    "kernel_work_group": "KernelWorkGroup", "event": "Event", "profiling": "EventProfiling"}
LEFT_OUT = {
    "CL_PROGRAM_BINARIES",  # its buffer is an input too
    "CL_KERNEL_GLOBAL_WORK_SIZE",  # it is for built-in kernels
    "CL_SAMPLER_MIP_FILTER_MODE", "CL_SAMPLER_LOD_MIN", "CL_SAMPLER_LOD_MAX"}  # these need an extension


def core_queries():
    header = Path("/usr/include/CL/cl.h").read_text()
    for section, kind in SECTIONS.items():
        text = re.search(rf"/\* cl_{section}_info +\*/(.*?)\n/\* cl_", header, re.DOTALL)[1]
        for name, value in re.findall(r"#define (CL_\w+) +(0x\w+)", text):
            if name not in LEFT_OUT:
                yield f"clGet{kind}Info", int(value, 16)


@pytest.fixture(scope="module")
def reports(clshutdown, program, tmp_path_factory):
    """What the sentinel layer says of every entry point and every use, as sets by their first word."""
    folder = tmp_path_factory.mktemp("sentinel")
    (folder / "queries.inc").write_text("".join(f'{{"{of}", {name}}},\n' for of, name in core_queries()))
    subprocess.run(["g++", "-std=c++20", "-w", "-shared", "-fPIC", "-DCL_TARGET_OPENCL_VERSION=300",
                    f'-DLOG="{folder}/log"', f'-DQUERIES="{folder}/queries.inc"',
                    f"-I{program.parents[1] / 'include'}", "-o", folder / "sentinel.so",
                    Path(__file__).parent / "programs/sentinel_layer.cpp"], check=True)
    (folder / "mine.toml").write_text('''
        id = "mine.outputs"
        summary = "Every call passes the layer."
        drivers = ["icd1"]
        layers = ["subject"]
        env.OCL_ICD_FORCE_LEGACY_TERMINATION = "1"
        host.links = ["loader"]
        host.main = ["launch", "create sampler", "call every entry"]''')
    run = ["run", "--loader", "model", "--layer", "mock", "--layer", folder / "sentinel.so", "--repeat", 1]
    for cases in (["--scenario", folder / "mine.toml"], ["workload.warm"]):
        done = clshutdown(*run, *cases)
        assert done.returncode == 0, done.stdout + done.stderr
    said = {"called": set(), "answered": set(), "unwritten": set(), "wrong": set()}
    for what, function, number in map(str.split, (folder / "log").read_text().splitlines()):
        said[what].add((function, int(number)))
    return said


@pytest.mark.slow
def test_every_entry_point_writes_every_output(reports, program):
    table = (program.parents[1] / "include/clshutdown/entry_points.inc").read_text()
    assert {function for function, _ in reports["called"]} == set(re.findall(r", (cl[A-Z]\w+), \(", table))
    assert reports["unwritten"] == set()


@pytest.mark.slow
def test_every_core_query_is_answered_within_its_buffer(reports):
    assert reports["answered"] == set(core_queries()) and reports["wrong"] == set()
