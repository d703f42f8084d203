"""Watching programs that know nothing of the suite."""
import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from clients import compile_in, prepare_for_mingw

SOURCES = Path(__file__).parent / "programs/watched"
ROOT = Path(__file__).parents[3]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """The program names the loader before the cache, so that the cache outlives it. `cured` names it last."""
    folder = tmp_path_factory.mktemp("watched")
    compile_in(folder, "gcc", "-shared", "-fPIC", SOURCES / "small_driver.c", "-o", "libsmall.so")
    compile_in(folder, "g++", "-shared", "-fPIC", SOURCES / "cache.cpp", "-o", "libcache.so")
    compile_in(folder, "g++", "-std=c++17", "-fno-plt", "-c", SOURCES / "program.cpp")
    cache = ["-L.", "-lcache", f"-Wl,-rpath,{folder}"]
    compile_in(folder, "g++", "program.o", "-lOpenCL", *cache, "-o", "program")
    compile_in(folder, "g++", "program.o", *cache, "-lOpenCL", "-o", "cured")
    return folder


@pytest.fixture
def watch(clshutdown, built, tmp_path):
    """Watches the program do those things. The result has the run's `row` and its `causes`."""
    def run(*deeds, options=(), program="./program", loader="model", **keywords):
        out = tmp_path / "out"
        shutil.rmtree(out, ignore_errors=True)
        done = clshutdown("watch", "--driver", built / "libsmall.so", "--out", out, *options,
                          *(["--loader", loader] if loader else []), "--", program, *deeds,
                          cwd=built, **keywords)
        done.out = out
        if (out / "results.json").exists():
            results = json.loads((out / "results.json").read_text())
            (done.row,), done.causes = results["results"], results["causes"]
            done.found = {(one["kind"], one["blame"]) for one in done.row["findings"]}
        return done

    return run


def test_a_program_without_late_calls_passes_strictly_and_its_status_is_reported(watch):
    done = watch("tidy", "exit", 3, options=["--strict", "--status", 3])
    assert (done.returncode, done.row["verdict"], done.row["scenario"]) == (0, "pass", "watch.program")
    assert done.row["observations"] == {"ending": "status 3", "never released": "nothing"}
    assert "exited with status 3" in done.stderr and "no-late-calls" in done.row["checked"]


def test_the_program_has_its_own_input_output_variables_descriptors_and_signals(program, built):
    (built / "small.icd").write_text(f"{built}/libsmall.so\n")
    variables = {"Z": "1", "OCL_ICD_VENDORS": f"{built}/", "GLIBC_TUNABLES": "glibc.malloc.check=0"}
    options = {"input": "its input\n", "env": variables, "cwd": built, "capture_output": True, "text": True}
    alone = subprocess.run(["./program", "tidy", "show"], **options)
    watched = subprocess.run([program, "watch", "--", *alone.args], **options)
    assert watched.stdout == alone.stdout and "its input" in alone.stdout and watched.returncode == 0


def test_a_cache_that_outlives_the_loader_is_told_with_its_remedies(watch):
    done = watch("cache")
    assert done.stdout == "the cache got -59\n"
    assert done.returncode == 0 and done.found == {("refused-after-loader", "client")}
    assert done.row["findings"][0]["level"] == "advisory"
    for words in ["clReleaseMemObject", "-59", "a global's destructor of libcache.so", "Cache::~Cache",
                  "cache.cpp:", "finalised: model-loader.so", "empty the cache", "tolerate", "link order"]:
        assert words in done.stderr
    assert watch("cache", options=["--strict"]).returncode == 1


def test_a_late_call_that_succeeds_is_an_advisory_too(watch):
    installed, cured = watch("cache", loader=None), watch("cache", program="./cured")
    assert installed.found == {("call-after-loader", "client")} and "will answer -59" in installed.stderr
    assert cured.found == {("late-call", "client")} and "name the loader last" not in cured.stderr
    assert installed.stdout == cured.stdout == "the cache got 0\n"


@pytest.mark.parametrize("name, code", [("./program", "-59"), ("./cured", "0")])
def test_the_scenario_gives_the_same_answer_alone(watch, clshutdown, tmp_path, name, code):
    done = watch("cache", "atexit", program=name)
    assert "gives the same answers" in done.stderr
    again = clshutdown("run", "--scenario", done.out / done.row["scenario_file"], "--out", tmp_path / "again")
    (row,) = json.loads((tmp_path / "again/results.json").read_text())["results"]
    assert row["verdict"] == "warn" and f"got {code}" in again.stdout
    late = "late clReleaseMemObject"
    assert row["observations"][late] == done.row["observations"][late]


@pytest.mark.parametrize("deed, origin", [
    ("global", "a global's destructor of program"),
    ("static", "a function-local static's destructor of program"),
    ("thread-local", "a thread_local's destructor"), ("atexit", "an exit handler of program"),
    ("destructor", "a destructor function of program")])
def test_each_kind_of_hook_is_named(watch, deed, origin):
    done = watch(deed)
    (finding,) = done.row["findings"]
    assert f"from {origin}, and got 0" in finding["message"] and "gives the same answers" in done.stderr


@pytest.mark.parametrize("flags", [["-Wl,-z,lazy"], ["-O2", "-Wl,-z,now"], ["-no-pie", "-fno-pic"],
                                   ["-fsanitize=address"]], ids=" ".join)
def test_calls_are_seen_however_they_are_bound(watch, built, tmp_path, flags):
    (tmp_path / "late.c").write_text(
        "#include <CL/cl.h>\n#include <stdlib.h>\ncl_uint count;\n"
        "void late(void) { clGetPlatformIDs(0, 0, &count); }\nint main(void) { return atexit(late); }\n")
    compile_in(tmp_path, "gcc", *flags, "late.c", "-lOpenCL", "-o", "late")
    done = watch(program=tmp_path / "late", env={"ASAN_OPTIONS": "detect_leaks=0"})
    assert done.row["observations"]["late clGetPlatformIDs"] == "0" and "late.c:4" in done.stderr


@pytest.mark.parametrize("ending, status, late", [
    (["exit", 3], 3, True), (["errx"], 4, True), (["_exit", 3], 3, False)])
def test_each_way_to_end_is_seen(watch, ending, status, late):
    done = watch("global", *ending, options=["--status", status])
    assert done.row["verdict"] == ("warn" if late else "pass")


def test_objects_that_are_never_released_are_told_with_their_place(watch):
    done = watch("forget", "calls", 10, "tidy")
    assert done.row["observations"]["never released"] == "2 buffers" and done.row["verdict"] == "pass"
    assert "2 buffers from clCreateBuffer" in done.stderr
    assert "forget_two_buffers" in watch("forget", options=["-v"]).stderr


def test_many_calls_leave_room_for_the_ending(watch):
    done = watch("calls", 1000000, "many", 50000, options=["--max-events", 256])
    assert done.row["verdict"] == "warn" and "50000 calls of clReleaseMemObject" in done.stderr
    assert "made 1100005 OpenCL calls" in done.stderr
    assert done.row["observations"]["never released"] == "1 context"


def test_a_thread_that_is_still_in_opencl_is_found(watch):
    done = watch("thread")
    assert done.found == {("thread-in-opencl", "client")} and "one in clFinish" in done.stderr


@pytest.mark.parametrize("deeds", [
    ["system", "./program 'global'"], ["child", "popen", "./program global"],
    ["child", "spawn", "./program", "global"], ["tidy", "child", "execl", "./program", "global"],
    ["child", "fork", "global"]], ids=" ".join)
def test_child_processes_are_followed(watch, deeds):
    assert watch(*deeds).found == {("late-call", "client")}


def test_a_child_that_releases_its_parents_objects_is_warned(watch):
    done = watch("global", "child", "fork")
    assert done.returncode == 0 and done.found == {("late-call", "client"), ("used-inherited", "client")}


def test_a_script_is_one_case_whose_worst_process_counts(watch):
    # The suite is held meanwhile, so that it finds them all at one look.
    script = ("kill -STOP $PPID; for i in 1 2 3 4 5 6 7 8 9 10; do ./program tidy; done; ./program cache;"
              "kill -CONT $PPID; exit 7")
    done = watch("-c", script, program="sh", options=["--status", 7])
    # The first eight are kept, and then the one that shows something new.
    assert (done.row["verdict"], len(done.row["journals"]), done.row["shown"]) == ("warn", 9, 8)
    assert "exited with status 7, and 11 of its processes" in done.stderr


def test_a_process_that_a_script_leaves_behind_is_waited_for(watch):
    done = watch("-c", "./program tidy; (sleep 0.2; ./program global) &", program="sh")
    assert done.found == {("late-call", "client")}


@pytest.mark.parametrize("deeds, mistake, found", [
    (["global"], "crash", ("crash", "driver")), (["global"], "hang", ("hang", "driver")),
    (["global", "handle-sigterm"], "hang", ("hang", "driver")), (["global"], "wait", ("hang", "driver")),
    (["twice"], "keep", ("crash", "client")), (["tidy", "crash-at-exit"], "", ("crash", "client"))])
def test_harm_during_the_exit_blames_whoever_has_done_it(watch, deeds, mistake, found):
    done = watch(*deeds, env={"SMALL_DRIVER": mistake})
    assert done.returncode == 1 and done.causes[0]["party"].startswith(found[1])
    assert done.found - {("late-call", "client"), ("used-after-release", "client")} == {found}


def test_freed_memory_is_poisoned_only_on_request(watch):
    assert watch("global", env={"SMALL_DRIVER": "free"}).row["verdict"] == "warn"
    done = watch("global", options=["--poison"], env={"SMALL_DRIVER": "free"})
    assert done.returncode == 1 and done.causes[0]["id"].startswith("driver:used-after-free")


def test_a_call_into_a_loader_that_the_program_has_closed_blames_the_program(watch, program):
    done = watch("closed", program.parents[1] / "lib/clshutdown/model-loader.so", loader=None)
    assert done.returncode == 1 and done.found == {("crash", "client"), ("called-closed-loader", "client")}


@pytest.mark.parametrize("command", [["./program", "global", "crash"],
                                     ["sh", "-c", "./program global crash; true"]])
def test_a_crash_before_the_end_blames_nobody(watch, command):
    done = watch(*command[1:], program=command[0])
    assert (done.returncode, done.row["verdict"], done.found) == (125, "inconclusive", set())
    assert "crashed before it ended, outside OpenCL" in done.row["reason"] and "program.cpp:" in done.stderr


def test_what_cannot_be_watched_is_refused_with_the_cause(watch, built, tmp_path):
    (tmp_path / "empty.c").write_text("int main(void) { return 0; }\n")
    compile_in(tmp_path, "gcc", "-static", "empty.c", "-o", "static")
    shutil.copy(built / "program", tmp_path / "privileged").chmod(0o4755)
    foreign = bytearray((built / "program").read_bytes())
    foreign[18] = 183
    (tmp_path / "foreign").write_bytes(foreign)
    (tmp_path / "foreign").chmod(0o755)
    for program, cause in [("true", "never called OpenCL"), ("./program", "never called OpenCL"),
                           (tmp_path / "static", "linked statically"), (tmp_path / "privileged", "set-uid"),
                           (tmp_path / "foreign", "AArch64"), ("./missing", "no such file")]:
        done = watch(program=program)
        assert done.returncode == 125 and cause in done.stderr, program


@pytest.mark.parametrize("is_early", [False, True])
@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_an_interruption_reaches_the_program_and_what_was_seen_is_kept(
        program, built, tmp_path, send, is_early):
    variables = dict(os.environ)
    if is_early:
        compile_in(built, "gcc", "-shared", "-fPIC", SOURCES / "slow_spawn.c", "-o", "libslow.so")
        variables["LD_PRELOAD"] = "./libslow.so"
    words = [program, "watch", "--driver", "./libsmall.so", "--out", tmp_path,
             "--", "./program", "forget", "pause"]
    with subprocess.Popen(words, cwd=built, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True,
                          env=variables, start_new_session=True,
                          preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as watching:
        assert watching.stdout.readline() == "ready\n"
        send(watching.pid, signal.SIGINT)
        try:
            assert "died of SIGINT" in watching.communicate(timeout=60)[1] and watching.returncode == 125
        finally:
            watching.kill()
    (row,) = json.loads((tmp_path / "results.json").read_text())["results"]
    assert row["verdict"] == "inconclusive" and "2 buffers" in row["observations"]["never released"]


@pytest.mark.parametrize("deed", ["sem-wait-at-exit", "pause-at-exit"])
def test_a_program_that_a_signal_can_wake_is_left_alone(program, built, deed):
    words = [program, "watch", "--driver", "./libsmall.so", "--", "./program", "tidy", deed]
    with subprocess.Popen(words, cwd=built, stdout=subprocess.PIPE, text=True) as watching:
        assert watching.stdout.readline() == "ready\n"
        with pytest.raises(subprocess.TimeoutExpired):
            watching.wait(1)
        watching.terminate()
        assert watching.stdout.read() == "saved\n" and watching.wait(60) == 0


def test_asking_a_hung_program_for_its_stack_does_not_wake_it(watch):
    done = watch("tidy", "pause-at-exit", options=["--timeout", 0.3])
    assert done.found == {("hang", "client")} and done.stdout == "ready\n" and "await_sigterm" in done.stderr


def test_a_killed_watch_takes_the_program_and_its_children_along(program, built, tmp_path):
    words = [program, "watch", "--driver", "./libsmall.so", "--", "sh", "-c", "./program tidy pause; true"]
    with subprocess.Popen(words, cwd=built, stdout=subprocess.PIPE, text=True,
                          env={**os.environ, "TMPDIR": str(tmp_path)}) as watching:
        assert watching.stdout.readline() == "ready\n"
        watching.kill()
        # The pipe ends when the last process that holds it has gone.
        assert watching.communicate(timeout=30)[0] == "" and not os.listdir(tmp_path)


def test_what_a_program_leaves_running_outlives_a_watch_that_ends(watch):
    done = watch("-c", "./program tidy; sleep 600 >&- 2>&- & echo $!", program="sh")
    command = Path(f"/proc/{int(done.stdout)}/cmdline").read_text()
    os.kill(int(done.stdout), signal.SIGKILL)
    assert command.startswith("sleep") and done.returncode == 125 and "still running" in done.stderr


def test_a_stored_run_is_like_any_other(watch, clshutdown, tmp_path):
    before = shutil.copytree(watch("cache", loader=None).out, tmp_path / "before")
    known = tmp_path / "known.toml"
    known.write_text(clshutdown("baseline", before).stdout)
    options = ["--strict", "--baseline", known]
    assert watch("cache", loader=None, options=options).returncode == 0
    assert watch("cache", "global", loader=None, options=options).returncode == 1
    after = watch("cache", options=options)
    assert after.returncode == 1
    assert "NEW watch.program: no-late-calls" in clshutdown("diff", before, after.out).stdout
    assert "clshutdown watch" in clshutdown("judge", after.out).stdout
    assert clshutdown("report", before, after.out, "--html", tmp_path / "page.html").returncode in (0, 1)
    assert "clReleaseMemObject" in (tmp_path / "page.html").read_text()
    refusal = clshutdown("repro", "watch.program", "--from", after.out, "--out", tmp_path / "repro")
    assert "no scenario" in refusal.stderr


@pytest.mark.wine
def test_a_windows_program_is_watched_under_wine(clshutdown, tmp_path):
    prepare_for_mingw(tmp_path, "libz.a")
    build = [tmp_path, "x86_64-w64-mingw32-g++-posix", "-std=c++17", "-Iinclude", "-static"]
    compile_in(tmp_path, "x86_64-w64-mingw32-gcc-posix", "-Iinclude", "-shared", SOURCES / "small_driver.c",
               "-o", "small.dll")
    compile_in(*build, "-shared", SOURCES / "cache.cpp", "-o", "cache.dll",
               "-Wl,--out-implib,libcache.a,--exclude-libs,ALL")
    # The linker sorts imports by the paths of their libraries, and Windows detaches the last one first.
    compile_in(*build, SOURCES / "program.cpp", "libcache.a", "libz.a", "-o", "program.exe")

    def watch(*command):
        done = subprocess.run(["wine", ROOT / "build/windows/bin/clshutdown.exe", "watch",
                               "--loader", "model", "--driver", "small.dll", "--out", "out", "--", *command],
                              cwd=tmp_path, capture_output=True, text=True, timeout=120)
        return done, json.loads((tmp_path / "out/results.json").read_text())["results"][0]

    done, row = watch("program.exe", "cache", "global")
    assert done.stdout == "the cache got -59\n" and "gives the same answers" in done.stderr
    assert [one["kind"] for one in row["findings"]] == ["late-call", "refused-after-loader"]
    assert "DLL_PROCESS_DETACH of cache.dll" in done.stderr and "cache.cpp:" in done.stderr
    assert "got -59" in clshutdown("run", "--scenario", tmp_path / "out" / row["scenario_file"]).stdout

    done, row = watch("cmd", "/c", "program.exe", "forget", "tidy")
    assert row["verdict"] == "pass"
    assert row["observations"] == {"ending": "status 0", "never released": "2 buffers"}
    done, row = watch("cmd", "/c", "set SMALL_DRIVER=keep& program.exe twice")
    assert (row["findings"][0]["kind"], row["findings"][0]["blame"]) == ("crash", "client")
    done, row = watch("program.exe", "tidy", "crash")
    assert done.returncode == 125 and "outside OpenCL" in row["reason"]
