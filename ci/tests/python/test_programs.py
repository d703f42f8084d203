"""A program's whole life, as `watch` and `run --program` judge it on the null device."""
import itertools
import re
import resource
import shlex
from pathlib import Path

import pytest

from clients import LATE, SOURCES, TOLERATES, WITHOUT, compile_in, with_results


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clients")
    compile_in(folder, "g++", "-c", SOURCES / "program.cpp")
    compile_in(folder, "g++", "program.o", "-lOpenCL", "-o", "program")
    compile_in(folder, "g++", "-shared", "-fPIC", "-fno-gnu-unique", SOURCES / "plugin.cpp", "-lOpenCL",
               "-o", "plugin.so")
    return folder


@pytest.fixture
def judge(clshutdown, built, tmp_path):
    numbers = itertools.count()

    def run(*words, habit="", driver="mock"):
        out = tmp_path / f"out{next(numbers)}"
        return with_results(clshutdown(words[0], "--driver", driver, "--out", out, *words[1:], cwd=built,
                                       env={"HABIT": habit, "RUNS": str(tmp_path / "runs")}), out)

    return run


@pytest.fixture
def watch(judge):
    return lambda *deed, **keywords: judge("watch", "--strict", "--", "./program", *deed, **keywords)


@pytest.fixture
def run(judge):
    def run_program(deed, *options, **keywords):
        return judge("run", *options, "--program", "./program", "--", deed, **keywords)

    return run_program


def test_a_sound_program_earns_each_yes_and_skips_what_cannot_matter(run, tmp_path):
    done = run("tidy", "--strict", "--require", "makes-no-late-calls,tolerates-shutdown,ends-without-opencl")
    assert done.returncode == 0 and done.answers == {LATE: "yes", TOLERATES: "yes", WITHOUT: "yes"}
    ran = {case for case, row in done.rows.items() if row["verdict"] != "skip"}
    assert ran == {"program.as-it-is", "program.absent/no-platform", "program.absent/no-device"}
    assert len((tmp_path / "runs").read_text().split()) == len(ran)


@pytest.mark.parametrize("deed, habit, found, answer, status", [
    ("late", "", set(), "yes", 0), ("chatty", "", set(), "yes", 0),
    ("late", "complains", {"complaint"}, "no", 0),
    ("chatty", "complains", {"complaint"}, "no", 0), ("late", "gives-up", {"status-changed"}, "no", 1)])
def test_what_a_program_makes_of_a_refusal(run, tmp_path, deed, habit, found, answer, status):
    done = run(deed, habit=habit)
    assert (done.returncode, done.found - {"late-call"}) == (status, found)
    assert (done.answers[LATE], done.answers[TOLERATES]) == ("no", answer)
    assert len((tmp_path / "runs").read_text().split()) <= 10
    demanding = run(deed, "program.refused", "--require", "tolerates-shutdown", habit=habit)
    assert demanding.returncode == (answer == "no")


def test_a_part_of_the_cases_earns_no_answer_that_needs_the_others(run):
    done = run("tidy", "program.absent/no-device", "--require", "ends-without-opencl")
    assert done.returncode == 1 and done.answers == {} and "lacks cases" in done.stdout


def test_a_sleeping_thread_runs_into_a_slow_exit(run):
    done = run("worker", "program.slow-exit")
    assert done.found == {"thread-in-opencl"}


@pytest.mark.parametrize("habit, kind", [("trusts", "crash"), ("waits", "hang")])
def test_a_program_may_fail_without_a_device_but_not_crash_or_hang(run, habit, kind):
    done = run("tidy", "program.absent", habit=habit)
    assert (done.returncode, done.found, done.answers) == (1, {kind}, {WITHOUT: "no"})
    assert len(done.causes) == 1 and done.causes[0].startswith(f"client:{kind}")


def test_a_program_that_fails_is_not_green_unless_that_is_its_usual_status(judge, run):
    assert judge("watch", "--", "./program", "fails").returncode == 125
    assert judge("watch", "--status", 1, "--", "./program", "fails").returncode == 0
    refused = run("fails")
    assert refused.returncode == 125 and "--status 1" in refused.stderr
    assert run("fails", "--status", 1).returncode == 0


def test_a_program_that_finds_no_device_is_not_green(judge):
    done = judge("watch", "--status", 2, "--env", "CLSHUTDOWN_NULL_DEVICE=none", "--", "./program", "tidy")
    assert done.returncode == 125 and "found no OpenCL device" in done.stderr


@pytest.mark.parametrize("deed, kind", [
    ("use-released", "used-after-release"), ("wait-for-released", "used-after-release"),
    ("unfinished", "command-unfinished"), ("child-uses-queue", "used-inherited"),
    ("child-opens-again", "used-inherited"), ("raw-child", "late-call")])
def test_each_mistake_is_one_cause_of_the_client(watch, deed, kind):
    done = watch(deed)
    assert done.returncode == 1 and kind in done.found
    assert len(done.causes) == 1 and done.causes[0].startswith(f"client:{kind}")


@pytest.mark.parametrize("deed", ["live-through-others", "finish", "wait-through-another", "poll",
                                  "call-back", "blocking-read", "end-a-child", "raw-exit",
                                  "cancel-a-caller", "use-key-0"])
def test_sound_habits_pass_strictly(watch, deed):
    done = watch(deed)
    assert (done.returncode, done.found) == (0, set())
    assert done.stdout == ("call-back\n" if deed == "call-back" else "")


def test_threads_may_work_for_any_time_once_main_has_left(judge):
    assert judge("watch", "--strict", "--timeout", 0.1, "--", "./program", "leave-main").returncode == 0


@pytest.mark.parametrize("deed, cause, function", [
    ("leave-main-for-good", "client:hang+after-pthread-exit", "wait_for_ever"),
    ("leave-main-and-hang-in-exit", "client:hang+ending", "wait_for_ever"),
    ("overflow-in-exit", "client:crash@overflow+ending", "overflow")])
def test_an_unusual_ending_is_told_with_its_stack(watch, deed, cause, function):
    done = watch(deed)
    assert (done.returncode, done.causes) == (1, [cause])
    assert re.search(rf" in +{function} +program.cpp:", done.stderr)


def test_a_call_through_an_extension_pointer_is_seen_and_keeps_its_arguments(watch, built):
    compile_in(built, "gcc", "-shared", "-fPIC", SOURCES / "../watched/small_driver.c", "-o", "libsmall.so")
    done = watch("extension", driver=built / "libsmall.so")
    assert done.stdout == "3\n" and done.found == {"late-call"}
    assert done.rows["watch.program"]["observations"]["late clMemFreeSMALL"] == "3"


def test_a_program_with_a_loader_of_its_own_is_not_green(watch, program):
    done = watch("own-loader", program.parents[1] / "lib/clshutdown/null-device.so")
    assert done.returncode == 125 and "opens a driver itself" in done.rows["watch.program"]["reason"]


@pytest.mark.parametrize("deed, habit, when", [("close-plugin", "aborts", "while plugin.so was unloaded"),
                                               ("plugin-in-thread", "thread-aborts", "as a thread ended")])
def test_an_unloading_and_the_end_of_a_thread_are_endings(watch, deed, habit, when):
    sound = watch(deed, "./plugin.so", habit="caches" if habit == "aborts" else "thread-releases")
    assert sound.returncode == 0 and "1 call of clReleaseContext by plugin.so" in sound.stderr
    assert "Calls after main had ended: none" in sound.stderr
    done = watch(deed, "./plugin.so", habit=habit)
    (finding,) = done.rows["watch.program"]["findings"]
    assert (finding["kind"], finding["party"]) == ("crash", "client: plugin.so")
    assert when in finding["message"]


def test_a_deadlock_in_an_unloading_is_found(watch):
    done = watch("close-plugin", "./plugin.so", habit="deadlocks")
    (finding,) = done.rows["watch.program"]["findings"]
    assert finding["message"] == "the process hung while plugin.so was unloaded"
    assert finding["party"] == "client: plugin.so"


def test_a_program_whose_library_needs_much_static_thread_local_storage_runs(judge, built):
    (built / "large.c").write_text('__attribute__((tls_model("initial-exec"))) __thread char large[65536];\n'
                                   "char* its_place(void) { return large; }\n")
    compile_in(built, "gcc", "-shared", "-fPIC", "large.c", "-o", "liblarge.so")
    compile_in(built, "g++", "program.o", "-Wl,--no-as-needed", built / "liblarge.so", "-lOpenCL", "-o",
               "large")
    assert judge("watch", "--", "./large", "late").found == {"late-call"}


def test_a_baseline_accepts_a_library_as_a_whole(judge, tmp_path):
    def status(library):
        known = tmp_path / "known.toml"
        known.write_text(f'[[known]]\ncause = "client:*+{library}"\nreason = "Not ours."\n')
        return judge("watch", "--strict", "--baseline", known, "--", "./program",
                     "plugin-in-thread", "./plugin.so", habit="caches").returncode

    assert (status("plugin"), status("program")) == (0, 1)


def test_a_stored_run_is_like_any_other(run, clshutdown, built, tmp_path):
    before = run("late")
    (tmp_path / "known.toml").write_text(clshutdown("baseline", before.out).stdout)
    assert run("late", "--strict", "--baseline", tmp_path / "known.toml").returncode == 0
    after = run("late", "--baseline", tmp_path / "known.toml", habit="complains")
    assert after.returncode == 1 and "MISSING tolerates-shutdown" in after.stdout
    assert "ends-quietly" in clshutdown("diff", before.out, after.out).stdout
    assert "CHANGED" not in clshutdown("judge", after.out).stdout
    assert f"| {TOLERATES} | **no** |" in clshutdown("report", after.out, "--markdown", "-").stdout
    again = shlex.split(after.rows["program.refused"]["again"])[1:]
    assert "the release failed" in clshutdown(*again, cwd=built, env={"HABIT": "complains"}).stdout
    shards = [run("late", "--shard", f"{number}/2").rows for number in (1, 2)]
    assert {**shards[0], **shards[1]}.keys() == before.rows.keys()


def test_debug_starts_the_program_under_its_provocation(clshutdown, built):
    done = clshutdown("debug", "program.refused", "--driver", "mock", "--with", "env", "--program",
                      "./program", "--", "late",
                      cwd=built, env={"HABIT": "complains"})
    assert done.stdout == "the release failed\n"


def test_a_provoked_crash_can_leave_no_core_file(judge, tmp_path):
    # Only a crash reporter needs the limit 1. Without one, qemu would leave a file under it.
    has_reporter = Path("/proc/sys/kernel/core_pattern").read_text().startswith("|")
    script = f"grep 'core file' /proc/self/limits > {shlex.quote(str(tmp_path))}/limit; exec ./program clean"
    judge("run", "program.as-it-is", "--program", "sh", "--", "-c", script)
    hard_limit = resource.getrlimit(resource.RLIMIT_CORE)[1]
    assert (tmp_path / "limit").read_text().split()[4] == ("1" if has_reporter and hard_limit != 0 else "0")
