#include "explorer/explorer.hpp"

#include "explorer/choices.hpp"
#include "suite.hpp"

namespace clshutdown::explorer {
namespace {

std::vector<Group> explore(const char* loader, const Settings& settings, Exploration* totals = nullptr,
                           std::vector<Case>* smallest = nullptr) {
  Engine engine({.loader = loader});
  const auto found = [&](const Evidence& evidence) {
    if (smallest) smallest->push_back(evidence.scenario.value());
  };
  Explorer explorer(engine, settings, {found, [](const auto&... /*progress*/) {}});
  explorer.explore();
  if (totals) *totals = explorer.totals;
  return explorer.groups;
}

const std::size_t few = os::system == System::on_linux ? 1000 : 100;

TEST(Generator, EveryProgramIsAScenarioThatTheReaderAccepts) {
  for (const System system : {System::on_linux, System::on_windows}) {
    Generator generator(7, false);
    for (int round = 0; round < 1000; ++round) {
      Case definition = case_of(generator.next().value(), system);
      definition.id = "generated";
      ASSERT_TRUE(includes(definition.systems, system));
      ASSERT_TRUE(read_scenario(write_scenario(definition), "generated", system) == std::vector{definition})
          << write_scenario(definition);
    }
  }
}

TEST(Generator, CoversEveryPairOfValuesFirst) {
  Generator generator(1, false);
  std::vector<Program> programs;
  while (!generator.has_covered_pairs()) programs.push_back(generator.next().value());
  EXPECT_LT(programs.size(), 5000) << "a default run must get past the pairs";
  for (const Axis& one : axes())
    for (const Axis& other : axes()) {
      if (&one >= &other || std::ranges::count(other.needs, one.offset) != 0) continue;
      std::set<std::pair<int, int>> seen{{0, 0}};
      for (const Program& program : programs) seen.emplace(program[one.offset], program[other.offset]);
      ASSERT_EQ(seen.size(), one.values * other.values) << one.offset << " and " << other.offset;
    }
}

TEST(Generator, ProgramsForADriverAreScenariosAndSoonCoverEveryPair) {
  Generator generator(1, false, Target::vendors);
  for (int round = 0; round < 500; ++round) {
    Case definition = case_of(generator.next().value(), os::system, Target::vendors);
    definition.id = "generated";
    ASSERT_TRUE(read_scenario(write_scenario(definition), "generated", os::system) == std::vector{definition})
        << write_scenario(definition);
  }
  EXPECT_TRUE(generator.has_covered_pairs());
}

TEST(Generator, AnExhaustiveRunTakesEveryCombinationOnce) {
  std::size_t expected = 1;
  for (const Axis& axis : axes()) expected *= axis.small_values;
  Generator generator(1, true);
  std::size_t count = 0;
  std::set<std::uint64_t> distinct;
  for (auto program = generator.next(); program; program = generator.next(), ++count)
    distinct.insert(hash_of({reinterpret_cast<const char*>(&*program), sizeof(Program)}));
  EXPECT_EQ(count, expected);
  EXPECT_EQ(distinct.size(), expected);
}

TEST(Explorer, FindsNothingInTheModelAndTheSameOrdersWithAnyNumberOfJobs) {
  Exploration one_job;
  Exploration three_jobs;
  EXPECT_TRUE(explore("model", {.seed = 5, .cases = few, .jobs = 1}, &one_job).empty());
  EXPECT_TRUE(explore("model", {.seed = 5, .cases = few, .jobs = 3}, &three_jobs).empty());
  EXPECT_EQ(one_job.cases, few);
  EXPECT_GT(one_job.judged, few / 3);
  EXPECT_EQ(one_job.orders, three_jobs.orders);
}

TEST(Explorer, ShrinksManyFailuresToOneSmallScenario) {
  std::vector<Case> smallest;
  const std::vector<Group> groups =
      explore("model:skips-khr-icd-check", {.cases = few, .jobs = 2}, nullptr, &smallest);
  ASSERT_EQ(groups.size(), 1);
  EXPECT_EQ(groups[0].id, "explored.malformed-driver-ignored/no-khr-icd");
  EXPECT_GT(groups[0].occurrences, 1);
  EXPECT_EQ(smallest.at(0).clients.size(), 1);
  EXPECT_EQ(smallest[0].clients[0][Hook::run], (Steps{{Op::enumerate}, {Op::return_from_main}}));
}

TEST(Explorer, AnyIdFitsInAScenarioFile) {
  const std::vector<std::string>& traits = names_of<DriverTrait>();
  Case definition = case_of({}, os::system);
  definition.id = id_for({.rule = "no-call-into-dead-code", .level = Level::advisory, .kind = "hang"},
                         {traits.begin(), traits.end()});
  EXPECT_EQ(read_scenario(write_scenario(definition), "generated", os::system).at(0).id, definition.id);
}

// Such a library is unloaded by whichever dlclose comes next, perhaps one that its own dependency is making.
TEST(Generator, NeverClosesALibraryThatAThreadLocalHolds) {
  Program program{};
  program.clients[1].load = Load::opened_and_closed;
  program.clients[1].release = release_places().size() - 1;
  EXPECT_TRUE(case_of(program, System::on_linux).clients[1][Hook::thread_local_destructor].empty());
  program.clients[1].load = Load::opened;
  EXPECT_FALSE(case_of(program, System::on_linux).clients[1][Hook::thread_local_destructor].empty());
}

}  // namespace
}  // namespace clshutdown::explorer
