"""Builds the clients of programs/clients, and reads what a run says of them."""
import json
import re
import subprocess
from pathlib import Path

SOURCES = Path(__file__).parent / "programs/clients"
FUNCTION = "a_round_of_work_with_a_long_name"
LATE = "makes no late calls"
TOLERATES = "tolerates a loader that has shut down"
RELOADS = "may be unloaded and loaded again"
WITHOUT = "ends without OpenCL installed"


def compile_in(folder, *words):
    subprocess.run([*map(str, words), "-w", "-g", "-DCL_TARGET_OPENCL_VERSION=300"], cwd=folder, check=True)


def prepare_for_mingw(folder, import_library="libOpenCL.a"):
    """Puts the OpenCL headers in the folder's `include`, and an import library for OpenCL.dll beside that."""
    (folder / "include").mkdir()
    (folder / "include/CL").symlink_to("/usr/include/CL")
    names = sorted(set(re.findall(r"\n(cl[A-Z]\w+)\(", (folder / "include/CL/cl.h").read_text())))
    (folder / "OpenCL.def").write_text("\n".join(["LIBRARY OpenCL.dll", "EXPORTS", *names]))
    subprocess.run(["x86_64-w64-mingw32-dlltool", "-d", "OpenCL.def", "-l", import_library], cwd=folder,
                   check=True)


def with_results(done, out):
    """Adds the run's `rows` by case, its `answers` and `claims`, its `causes`, and the kinds `found`."""
    done.out = out
    if (out / "results.json").exists():
        results = json.loads((out / "results.json").read_text())
        done.rows = {row["scenario"]: row for row in results["results"]}
        done.answers = {one["question"]: one["answer"] for one in results["answers"]
                        if one["kind"] != "claim"}
        done.claims = {one["id"]: one["answer"] for one in results["answers"] if one["kind"] == "claim"}
        done.causes = [one["id"] for one in results["causes"]]
        done.found = {one["kind"] for row in results["results"] for one in row["findings"]}
    return done
