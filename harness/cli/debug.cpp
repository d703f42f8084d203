// Stages one case where it stays, and starts its child on this terminal.
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "engine/engine.hpp"
#include "results/causes.hpp"
#include "scenario/selection.hpp"

namespace clshutdown {

namespace {

// Runs the case once to learn where its worst finding is. A debugger stops at a crash by itself.
Trace stop_for(const Case& definition, Engine& engine) {
  Results results;
  results.cases.push_back(result_for(definition));
  results.cases[0].add(judge(engine.run(definition)));
  find_causes(results);
  if (results.causes.empty()) return print("The case has no finding to stop at.\n"), Trace{};
  const Finding& finding = results.causes[0].finding;
  Trace trace = finding.diagnosis.trace;
  trace.stops_debugger = true;
  const char* place = trace.nth != 0
                          ? "A debugger will stop where that comes about, and \"up\" leads to the subject"
                      : trace.guarded_size != 0 ? "The block is guarded, so a debugger will stop at the write"
                                                : "A debugger will stop at the crash";
  print(printable(compose("{}: {}\n{}.\n", finding.rule, one_line(finding.message), place)));
  return trace;
}

// The probe follows the debugger into the program.
int debug_program(const Case& definition, const Options& options) {
  if (options.subject.program.empty()) throw InputError(compose("{} needs --program", definition.id));
  Watch watch{options.subject, launcher_words(options.debugger), definition.provocation};
  append(watch.command, options.subject.program);
  for (const auto& [name, value] : definition.variables) watch.subject.variables[name] = value;
  std::vector<Journal> journals;
  const Ending ending = watch_program(watch, journals).ending;
  return ending.how == Ending::How::exited && ending.status == options.subject.status ? nothing_failed
                                                                                      : something_failed;
}

}  // namespace

int debug_command(const Options& options) {
  if (options.name.starts_with("watch."))
    throw InputError(
        "a watched program needs no staging: give the debugger to watch, as in clshutdown watch -- gdb "
        "--args ./my-program");
  std::vector<Case> cases = select_cases(known_cases(options), {options.name}, os::system);
  if (cases.size() > 1)
    throw InputError(
        compose("\"{}\" names {} cases; choose one, such as {}", options.name, cases.size(), cases[0].id));
  Case definition = cases[0];
  if (definition.runs_program()) return debug_program(definition, options);
  Engine engine(options.subject);
  if (const auto absent = absent_parts(definition, engine.subject());
      !absent.empty() && !absent[0]->trouble.empty())
    throw SubjectError(absent[0]->trouble);
  definition.trace = stop_for(definition, engine);
  Subject subject = engine.subject();
  subject.launcher = launcher_words(options.debugger);
  Stage stage(subject);
  Runner& runner = stage.runner;
  Header header;
  const Participants participants = participants_for(definition, subject);
  os::Command command = stage.prepare(cast(definition, participants), participants, header);
  // The session becomes a file, so that the child can be started again after this program has gone.
  const Path session = runner.folder.path / "plan";
  write_file(session, {reinterpret_cast<const char*>(runner.session.memory), sizeof(Session)});
  std::filesystem::resize_file(session, Session::size_for(runner.session.capacity));
  command.variables[session_variable] = utf8(session);
  runner.folder.keep();

  std::string text =
      compose("The case is staged in {}, which stays until you delete it. To start it by hand:\n",
              utf8(runner.folder.path));
  Variables inherited = os::environment();
  for (const auto& [name, value] : command.variables)
    if (inherited[name] != value)
      text += compose("  {} {}\n", os::system == System::on_linux ? "export" : "set",
                      os::shell_word(compose("{}={}", name, value)));
  text += compose("  {}\n", os::shell_word(command.words.back()));
  if (header.wine)
    text += "Start Wine with WINEDLLOVERRIDES=opencl=n then, or it takes its own OpenCL.dll.\n";
  print(text);
  return os::run_attached(command) == 0 ? nothing_failed : something_failed;
}

}  // namespace clshutdown
