// Stages one case where it stays, and starts its child on this terminal.
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "engine/engine.hpp"
#include "scenario/selection.hpp"

namespace clshutdown {

int debug_command(const Options& options) {
  std::vector<Case> cases = select_cases(known_cases(options), {options.name}, os::system);
  const auto exact =
      std::find_if(cases.begin(), cases.end(), [&](const Case& one) { return one.id == options.name; });
  if (exact == cases.end() && cases.size() > 1)
    throw InputError(
        compose("\"{}\" names {} cases; choose one, such as {}", options.name, cases.size(), cases[0].id));
  SubjectOptions launched = options.subject;
  launched.wrap = options.debugger;
  Subject subject = find_subject(launched);
  // Which parts of a stack take part, and in which mode, only trials can tell.
  if (subject.parts.size() > 2) subject.parts = Engine(options.subject).subject().parts;
  if (subject.parts.size() == 2 && !subject.parts[1].trouble.empty())
    throw SubjectError(subject.parts[1].trouble);

  Stage stage(subject);
  Runner& runner = stage.runner;
  Header header;
  const Case& definition = exact == cases.end() ? cases[0] : *exact;
  const Lineup lineup = lineup_for(definition, subject);
  os::Command command = stage.prepare(cast(definition, lineup), lineup, header);
  // The session becomes a file, so that the child can be started again after this program has gone.
  const Path session = runner.folder.path / "plan";
  write_file(session, {reinterpret_cast<const char*>(runner.session.memory), sizeof(Session)});
  std::filesystem::resize_file(session, Session::size_for(runner.session.capacity));
  command.variables[session_variable] = utf8(session);
  runner.folder.keep = true;

  std::string text =
      compose("The case is staged in {}, which stays until you delete it. To start it by hand:\n",
              utf8(runner.folder.path));
  Variables inherited = os::environment();
  for (const auto& [name, value] : command.variables)
    if (inherited[name] != value)
      text += compose("  {} {}\n", os::system == System::on_linux ? "export" : "set",
                      os::shell_word(compose("{}={}", name, value)));
  print(text + compose("  {}\n", os::shell_word(command.words.back())));
  return os::run_attached(command) == 0 ? nothing_failed : something_failed;
}

}  // namespace clshutdown
