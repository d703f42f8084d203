// Scenarios that were written with no thought, from the whole vocabulary. None may blame the model loader.
#include "scenario/phrases.hpp"
#include "suite.hpp"

namespace clshutdown {
namespace {

class CarelessWriter {
 public:
  explicit CarelessWriter(std::size_t seed) : random(seed) {}

  // Tries until the reader accepts one.
  Case next() {
    for (;;) try {
        Case definition = read_scenario(write_scenario(draft()), "careless", os::system).at(0);
        if (includes(definition.systems, os::system)) return definition;
      } catch (const InputError&) {
      }
  }

 private:
  std::size_t below(std::size_t limit) { return random() % limit; }
  template <class List>
  auto one_of(const List& list) {
    return list[below(list.size())];
  }

  Case draft() {
    using enum DriverTrait;
    const std::vector<DriverTraits> drivers = {
        {icd1}, {icd2}, {icd2, unloadable}, {icd1, unloadable}, {icd2, thread}, {icd2, unloadable, thread}};
    Case definition{.id = "careless", .drivers = {one_of(drivers)}};
    if (below(4) == 0) definition.layers = {{LayerTrait::new_init}};
    definition.clients.resize(1 + below(3));
    for (const Member library : definition.libraries()) definition.client(library).name = library.key();
    for (const Member library : definition.libraries()) load(definition, library);
    for (const Member client : definition.client_members()) write_client(definition, client);
    return definition;
  }

  void load(Case& definition, Member library) {
    Client& host = definition.client(the_host);
    if (below(3) == 0)
      host.links.push_back(library);
    else
      host[Hook::run].push_back({Op::open, 0, library});
    host[Hook::run].push_back({Op::call, 0, library});
  }

  void write_client(Case& definition, Member member) {
    const std::vector<std::string> bindings = {"opened",       "opened",      "opened",        "linked",
                                               "linked copy",  "opened copy", "opened driver", "direct",
                                               "via library1", "static model"};
    Client& client = definition.client(member);
    parse_binding(one_of(bindings), client, definition);
    for (std::size_t count = 1 + below(8); count > 0; --count) {
      const Step step = any_step(definition);
      Steps& script = client[is(step.op, StepClass::thread_only) ? Hook::thread
                             : below(3) == 0                     ? one_of(hooks).id
                                                                 : Hook::run];
      const auto at = script.insert(script.begin() + static_cast<long>(below(script.size() + 1)), step);
      if (step.op == Op::repeat || step.op == Op::sweep)
        script.insert(at + 1 + static_cast<long>(below(script.end() - at)), {Op::end_repeat});
    }
    Steps& run = client[Hook::run];
    if (!client[Hook::thread].empty() && client.count_steps(StepClass::runs_thread_hook) == 0)
      run.insert(run.begin() + static_cast<long>(below(run.size() + 1)),
                 {below(3) == 0 ? Op::start_busy_thread : Op::start_thread});
  }

  Step any_step(const Case& definition) {
    const StepDefinition row = one_of(step_definitions);
    if (row.operand == Operand::library && !definition.libraries().empty())
      return {row.id, 0, one_of(definition.libraries())};
    if (row.operand == Operand::times) return {row.id, 6};
    if (row.operand == Operand::failure) return step_on(row.id, fallible(one_of(failure_points).id));
    if (row.operand != Operand::entry || below(2) == 0) return {row.id, one_of(operands_of(row.id))};
    return step_on(
        row.id, one_of(std::vector{Entry::clReleaseContext, Entry::clReleaseCommandQueue,
                                   Entry::clReleaseMemObject, Entry::clReleaseProgram, Entry::clReleaseKernel,
                                   Entry::clReleaseEvent, Entry::clRetainContext}));
  }

  std::mt19937 random;
};

// CLSHUTDOWN_CARELESS_CASES makes it a soak run.
TEST(CarelessScenarios, NeverBlameTheModelLoader) {
  const std::string wanted = os::environment()["CLSHUTDOWN_CARELESS_CASES"];
  const std::size_t count = !wanted.empty()                  ? std::stoul(wanted)
                            : os::system == System::on_linux ? 1000
                                                             : 100;
  std::atomic<std::size_t> blamed_on_clients{0};
  in_parallel(count, 2, [&](std::size_t seed) {
    const Case definition = CarelessWriter(seed).next();
    const Judgement judgement = judge(run_on_model(definition));
    EXPECT_NE(name_of(judgement.verdict), "error") << judgement.reason << "\n" << write_scenario(definition);
    for (const Finding& finding : judgement.findings) {
      EXPECT_NE(name_of(finding.blame), "loader") << finding.message << "\n" << write_scenario(definition);
      blamed_on_clients += finding.blame == Blame::client ? 1 : 0;
    }
  });
  EXPECT_GT(blamed_on_clients, count / 50);
}

}  // namespace
}  // namespace clshutdown
