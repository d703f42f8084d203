// Times each case three ways in turn: through the harness, as the same child started bare, and as an empty
// process. Usage: clshutdown_bench ROUNDS
#include <chrono>
#include <cstdio>

#include "engine/engine.hpp"
#include "engine/installation.hpp"
#include "explorer/generator.hpp"
#include "scenario/selection.hpp"
#include "text/compose.hpp"
#include "verdict/judge.hpp"

namespace clshutdown {
namespace {

template <class Work>
double milliseconds(Work work) {
  const auto began = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - began).count();
}

void measure(const char* name, const std::vector<Case>& cases, int rounds) {
  Engine engine({.loader = "model"});
  Stage stage(engine.subject());
  const os::Command empty{
      {utf8(os::own_executable().replace_filename("clshutdown_empty")) + os::executable_suffix},
      engine.subject().variables};
  double through_harness = 0;
  double bare = 0;
  double nothing = 0;
  for (int round = 0; round < rounds; ++round)
    for (const Case& definition : cases) {
      through_harness += milliseconds([&] { judge(engine.run(definition)); });
      Journal journal;
      os::Command command = stage.prepare(definition, {}, journal.header);
      // A bare child inherits no descriptor, so it opens this process's.
      if (os::system == System::on_linux)
        command.variables[session_variable] =
            compose("{}/fd/{}", utf8(std::filesystem::canonical("/proc/self")), stage.runner.session.handle);
      bare += milliseconds([&] { os::run_attached(command); });
      take_events(*stage.runner.session.memory, journal);
      if (!History(journal).exit) throw std::runtime_error(definition.id + " did not run bare");
      nothing += milliseconds([&] { os::run_attached(empty); });
    }
  const auto runs = static_cast<double>(cases.size()) * rounds;
  std::printf(
      "%s, %.0f runs: case %.2f ms, bare child %.2f ms (%.2f times), empty process %.2f ms (%.2f times)\n",
      name, runs, through_harness / runs, bare / runs, through_harness / bare, nothing / runs,
      through_harness / nothing);
}

}  // namespace
}  // namespace clshutdown

int main(int count, char** arguments) {
  using namespace clshutdown;
  const int rounds = count == 2 ? std::stoi(arguments[1]) : 1;
  std::vector<Case> cases =
      select_cases(load_cases({data_folder("scenarios")}, os::system), {"*"}, os::system);
  std::erase_if(cases, [](const Case& one) {
    return one.has_real_vendor() || one.has_binding(Binding::static_subject);
  });
  measure("the suite", cases, rounds);

  // The programs that cover pairs are the largest, and a long search is nearly all of the others.
  explorer::Generator generator(1, false);
  while (!generator.has_covered_pairs()) generator.next();
  for (Case& one : cases) one = explorer::case_of(generator.next().value(), os::system);
  measure("generated programs", cases, rounds);
}
