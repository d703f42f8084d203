// The command line.
#include <CLI/CLI.hpp>
#include <cstdio>
#include <utility>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "engine/private_folder.hpp"

namespace clshutdown {
namespace {

class CommandLine {
 public:
  CommandLine() {
    app.set_version_flag("--version", "clshutdown " CLSHUTDOWN_VERSION);
    app.require_subcommand(0, 1);
    app.footer(
        "Example: clshutdown run --loader build/libOpenCL.so --out results\n\n"
        "Exit status: 0 nothing failed; 1 something failed; 2 bad arguments or input file;\n"
        "125 the subject could not be tested, a case was inconclusive, or nothing was judged.");
    add_commands();
  }

  int carry_out(std::vector<std::string> words) {
    // Python reads these two commands' options, and prints their help.
    if (!words.empty() && (words[0] == "report" || words[0] == "repro")) return python_command(words);
    if (!words.empty() && !words[0].starts_with('-') && !commands.contains(words[0])) {
      std::vector<std::string> names;
      for (const auto& entry : commands) names.push_back(entry.first);
      throw unknown("command", words[0], names);
    }
    // Whatever follows "--" is the watched program's, even if it looks like an option or a list.
    if (const auto mark = std::ranges::find(words, "--");
        mark != words.end() && (words[0] == "watch" || has_program(words))) {
      options.program.assign(mark + 1, words.end());
      words.erase(mark, words.end());
    }
    try {
      app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
    } catch (const CLI::ParseError& error) {
      return app.exit(error) == 0 ? nothing_failed : bad_input;
    }
    if (app.get_subcommands().empty()) return std::fputs(app.help().c_str(), stderr), bad_input;
    for (const std::string& setting : settings) options.subject.set_variable(setting);
    if (!program_file.empty()) {
      options.subject.program = std::exchange(options.program, {});
      options.subject.program.insert(options.subject.program.begin(), program_file);
    }
    return commands.at(app.get_subcommands()[0]->get_name())(options);
  }

 private:
  using Function = int (*)(const Options&);
  using Declaration = void (CommandLine::*)(CLI::App&);

  // Only the command that is given has its options declared: each CTest test pays for them.
  void command(const std::string& name, Function function, Declaration declare, const std::string& does,
               const std::string& example) {
    commands[name] = function;
    CLI::App* added = app.add_subcommand(name, does)->footer("Example: clshutdown " + example);
    if (declare) added->preparse_callback([=, this](std::size_t /*words*/) { (this->*declare)(*added); });
  }

  // An empty value, as an unset shell variable gives, must not quietly mean the default.
  template <class Value>
  CLI::Option* text(CLI::App& to, const std::string& name, Value& value, const std::string& type,
                    const std::string& help) {
    return to.add_option(name, value, help)
        ->type_name(type)
        ->allow_extra_args(false)
        ->check([](const std::string& given) { return given.empty() ? "the value is empty" : ""; });
  }

  void add_loader(CLI::App& to) {
    text(to, "--loader", options.subject.loader, "PATH|model[:FAULT]",
         "The ICD loader, as a shared or a static library");
    text(to, "--env", settings, "NAME=VALUE", "A variable for each child; may be repeated");
  }

  static bool has_program(const std::vector<std::string>& words) {
    return std::ranges::any_of(
        words, [](const std::string& word) { return word == "--program" || word.starts_with("--program="); });
  }

  CLI::Option* add_status(CLI::App& to) {
    return to
        .add_option("--status", options.subject.status, "The program's usual exit status, if that is not 0")
        ->type_name("N");
  }

  // After the other options of the subject.
  void add_client(CLI::App& to) {
    auto* library =
        text(to, "--library", options.subject.library, "PATH|mock[:FAULT]", "Your library that uses OpenCL");
    text(to, "--call", options.subject.function, "FUNCTION",
         "Its int FUNCTION(void), which does one round of work and returns 0")
        ->needs(library);
    auto* program =
        text(to, "--program", program_file, "PATH", "Your program that uses OpenCL; its arguments follow --")
            ->excludes(library);
    add_status(to)->needs(program);
    for (const char* name :
         {"--wrap", "--installed", "--second-loader", "--platform", "--device", "--assume-unloadable"})
      if (CLI::Option* other = to.get_option_no_throw(name)) other->excludes(program, library);
  }

  void add_second_loader(CLI::App& to) {
    text(to, "--second-loader", options.subject.second_loader, "PATH|model",
         "The other loader, in cases that have two; by default a copy of the first");
  }

  void add_vendors(CLI::App& to) {
    text(to, "--driver", options.subject.drivers, "PATH|mock[:FAULT]",
         "A vendor's driver, as a library, an .icd file or a folder of those; may be repeated");
    text(to, "--layer", options.subject.layers, "PATH|mock[:FAULT]",
         "A vendor's layer, as a library, a .lay file or a folder of those; may be repeated, from the lowest "
         "up");
    to.add_flag("--installed", options.subject.installed, "This machine's own loader, drivers and layers");
  }

  void add_device(CLI::App& to) {
    to.add_option("--platform", options.subject.platform, "Which of the driver's platforms, from 0")
        ->check(CLI::Range(0, 7));
    to.add_option("--device", options.subject.device, "Which of the platform's devices, from 0")
        ->check(CLI::Range(0, 63));
    to.add_flag("--assume-unloadable", options.subject.assume_unloadable,
                "Unload a driver that does not claim it, and report what stands in the way");
  }

  void add_scenarios(CLI::App& to) {
    text(to, "--scenario", options.scenarios, "FILE",
         "Scenario file, or folder of them, in place of the suite's; may be repeated");
    to.add_flag("--with-suite", options.with_suite, "Keep the suite's scenarios beside those of --scenario");
  }

  void add_shard(CLI::App& to) {
    text(to, "--shard", options.shard, "I/N", "Take the Ith of N disjoint shares, from 1");
  }

  void add_selection(CLI::App& to) {
    to.add_option("PATTERN", options.patterns,
                  "A case, scenario, family, rule or cause; * and ? are wildcards");
    text(to, "--exclude", options.excluded, "PATTERN", "Leave these cases out; may be repeated");
    text(to, "--failed-in", options.failed_in, "DIR", "Only the cases that failed in this stored run");
    add_scenarios(to);
    add_shard(to);
  }

  void add_verdicts(CLI::App& to) {
    text(to, "--baseline", options.baselines, "FILE",
         "Known findings, which do not fail the run; may be repeated");
    to.add_flag("--strict", options.strict, "Advisory findings fail too");
    to.add_flag("-v,--verbose", options.verbose,
                "Show every case with its observations and output, and whole stacks");
  }

  void add_jobs(CLI::App& to) {
    to.add_option("-j,--jobs", options.jobs, "Children at a time; the default is one for each processor")
        ->check(CLI::Range(1, 256));
  }

  void add_execution(CLI::App& to) {
    text(to, "--out", options.out, "DIR", "Keep results.json and the journals here");
    add_jobs(to);
    to.add_option("--timeout", options.subject.timeout, "Seconds for each child")
        ->check(CLI::Range(0.01, 86400.0));
    text(to, "--wrap", options.subject.wrap, "COMMAND",
         "Start each child with this in front, such as \"valgrind -q\"");
    text(to, "--require", options.required, "CLAIM|FEATURE,...",
         "Fail unless the run earns these claims, and the subject has these features or answers")
        ->delimiter(',');
    add_max_events(to);
    add_verdicts(to);
  }

  void add_max_events(CLI::App& to) {
    to.add_option("--max-events", options.subject.max_events, "The length of each child's journal")
        ->check(CLI::Range(least_max_events, most_max_events))
        ->capture_default_str();
  }

  void declare_run(CLI::App& run) {
    add_selection(run), add_loader(run), add_second_loader(run), add_vendors(run), add_device(run),
        add_execution(run), add_client(run);
    run.add_option("--repeat", options.repeat, "Run each case this often, and report rates")
        ->check(CLI::Range(1, 100000));
    // For clshutdown_add_tests. A run of every case also judges the children that find the features.
    run.add_option("--cache", options.subject.cache)->group("")->needs("PATTERN");
  }

  void declare_explore(CLI::App& explore) {
    add_loader(explore), add_vendors(explore), add_device(explore), add_execution(explore),
        add_shard(explore);
    explore
        .add_option("--cases", options.cases,
                    "How many programs; the default is 5000, or 500 with a driver or layer")
        ->check(CLI::Range(1, 100000000));
    explore.add_option("--seed", options.seed, "The same seed gives the same programs")
        ->check(CLI::NonNegativeNumber);
    explore.add_flag("--exhaustive", options.exhaustive,
                     "Every program of one library and one driver, in place of a search");
  }

  void declare_debug(CLI::App& debug) {
    debug.add_option("CASE", options.name)->required();
    add_scenarios(debug), add_loader(debug), add_second_loader(debug), add_vendors(debug), add_device(debug),
        add_client(debug);
    text(debug, "--with", options.debugger, "COMMAND", "The debugger, such as \"gdb --args\"");
  }

  void declare_selftest(CLI::App& selftest) {
    selftest.add_option("PATTERN", options.patterns,
                        "Only these cases, and the seeded faults that they show");
    add_jobs(selftest);
  }

  void declare_watch(CLI::App& watch) {
    text(watch, "--loader", options.subject.loader, "PATH|model",
         "A loader to stand in for the program's own");
    text(watch, "--driver", options.subject.drivers, "PATH|mock",
         "A driver to stand in for the machine's, as a library, an .icd file or a folder, or the null "
         "device; may be repeated");
    text(watch, "--layer", options.subject.layers, "PATH", "Likewise, a layer");
    text(watch, "--env", settings, "NAME=VALUE", "A variable for the program; may be repeated");
    text(watch, "--out", options.out, "DIR", "Keep results.json, the journals and a scenario file here");
    text(watch, "--name", options.name, "NAME",
         "The case is watch.NAME; by default it is named after the program");
    watch.add_flag("--poison", options.poison,
                   "Poison what is freed once main has ended, so that a use of it crashes");
    watch
        .add_option("--timeout", options.subject.timeout,
                    "Seconds that the exit, an unloading or the end of a thread may take; by default any")
        ->check(CLI::Range(0.01, 86400.0));
    add_status(watch), add_max_events(watch), add_verdicts(watch);
    watch.add_option("PROGRAM", options.program, "The program and its arguments, after --");
  }

  void declare_list(CLI::App& list) {
    add_selection(list), add_loader(list), add_second_loader(list), add_vendors(list), add_client(list);
  }

  void declare_faults(CLI::App& faults) {
    faults.add_flag("--libraries", options.libraries, "Those for --library")
        ->excludes(faults.add_flag("--layers", options.layers, "Those for --layer"));
  }

  void declare_explain(CLI::App& explain) {
    auto& what = *explain.add_option_group("What to show");
    what.require_option(1)->add_option("RULE|CASE|CLAIM", options.name);
    what.add_flag("--markdown", options.markdown, "The whole catalogue, as a page");
    add_scenarios(explain);
  }

  void add_folders(CLI::App& to, int least = 1, int most = 100000) {
    to.add_option("DIR", options.folders, "A folder that --out named")->expected(least, most)->required();
  }

  void declare_judge(CLI::App& judge) { add_folders(judge, 1, 1), add_verdicts(judge); }

  void declare_baseline(CLI::App& baseline) {
    add_folders(baseline);
    text(baseline, "--update", options.update, "FILE",
         "Add what is new to this baseline, and remove what has gone");
  }

  void declare_diff(CLI::App& diff) {
    add_folders(diff, 2, 2);
    diff.add_flag("-v,--verbose", options.verbose, "Name every case of each change");
  }

  void declare_export(CLI::App& exporting) {
    add_folders(exporting);
    exporting.add_flag("--causes", options.causes, "Only the causes, of all these runs together")
        ->excludes(text(exporting, "--journal", options.journals, "NAME",
                        "This journal of the run, as its results name it; may be repeated"));
    // These are what report and repro ask for, and have no format that lasts.
    exporting.add_flag("--columns", options.columns)->group("");
    exporting.add_flag("--find-files", options.finds_files)->group("");
    exporting.add_option("--reproducer", options.reproduced)->group("");
    exporting.add_flag("--no-shrink", options.keeps_size)->group("");
  }

  void add_commands() {
    command("run", run_command, &CommandLine::declare_run, "Run cases and judge them",
            "run exit 'unload.*' --loader build/libOpenCL.so --out results");
    command("explore", explore_command, &CommandLine::declare_explore,
            "Generate programs, and shrink those that fail",
            "explore --loader build/libOpenCL.so --cases 5000 --out found");
    command("debug", debug_command, &CommandLine::declare_debug,
            "Start one case's child on this terminal, and keep its staging",
            "debug double-init.two-copies/icd2/later-closed --loader build/libOpenCL.so --with 'gdb --args'");
    command("selftest", selftest_command, &CommandLine::declare_selftest,
            "Find out whether the suite can be trusted on this machine", "selftest");
    command("watch", watch_command, &CommandLine::declare_watch,
            "Watch an unmodified program end, and judge its late calls",
            "watch --loader model --out results -- ./my-program its arguments");
    command("list", list_command, &CommandLine::declare_list, "List the cases that run would take",
            "list 'double-init.*'");
    command("faults", faults_command, &CommandLine::declare_faults, "List the seeded faults", "faults");
    command("explain", explain_command, &CommandLine::declare_explain, "Show a rule, a case or a claim",
            "explain no-unload-during-exit");
    command("judge", judge_command, &CommandLine::declare_judge, "Judge stored journals again",
            "judge results --strict");
    command("baseline", baseline_command, &CommandLine::declare_baseline,
            "Print a baseline for some runs, or update one", "baseline results > known.toml");
    command("diff", diff_command, &CommandLine::declare_diff,
            "Show which causes, verdicts and observations changed", "diff before after");
    command("export", export_command, &CommandLine::declare_export,
            "Print a run's results or a journal in the current format", "export results");
    command("report", nullptr, nullptr,
            "Merge runs into HTML, JUnit XML, Markdown, OpenCL-CTS JSON or a statement", "");
    command("repro", nullptr, nullptr, "Write a stand-alone reproducer for a case or a cause", "");
  }

  CLI::App app{"The conformance suite for how an OpenCL stack ends.", "clshutdown"};
  Options options;
  std::string program_file;
  std::vector<std::string> settings;
  std::map<std::string, Function> commands;
};

int complain(const std::exception& error, ExitStatus status) {
  std::fputs(printable(compose("clshutdown: {}\n", trimmed(error.what()))).c_str(), stderr);
  return status;
}

}  // namespace
}  // namespace clshutdown

int main(int count, char** arguments) {
  using namespace clshutdown;
  try {
    const std::vector<std::string> words = os::start_program(count, arguments);
    os::supervise(remove_stale_private_folders);
    const int status = CommandLine().carry_out({words.begin() + 1, words.end()});
    if (std::ferror(stdout) != 0 && !os::interrupted())
      throw std::runtime_error("cannot write to the standard output");
    return status;
  } catch (const Interrupted&) {
    os::yield_to_interruption();
  } catch (const InputError& error) {
    return complain(error, bad_input);
  } catch (const std::exception& error) {
    return complain(error, not_tested);
  }
}
