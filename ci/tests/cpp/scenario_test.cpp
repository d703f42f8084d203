#include "scenario/phrases.hpp"
#include "suite.hpp"

namespace clshutdown {
namespace {

std::string mistake_in(const std::string& body) {
  try {
    cases_of(body);
  } catch (const InputError& error) {
    return error.what();
  }
  return "no mistake";
}

std::string repeated(const std::string& text, std::size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

TEST(Scenario, AMistakeGetsItsLineAndTheNearestName) {
  const std::string host = "[host]\nmain = ['enumerate']\n";
  const std::pair<std::string, std::string> examples[] = {
      {"[host]\nmain = [\n'enumerate',\n'relase all']",
       R"(test.toml:6: unknown step "relase all"; the nearest is "release all")"},
      {"[host]\nstatic-destuctor = []",
       R"(test.toml:4: unknown key "static-destuctor"; the nearest is "static-destructor")"},
      {"drivrs = []\n" + host, R"(test.toml:3: unknown key "drivrs"; the nearest is "drivers")"},
      {"drivers = ['icd2 unloadble']\n" + host,
       R"(test.toml:3: unknown trait "unloadble"; the nearest is "unloadable")"},
      {"order-windows = ['lodaer finalised']\n" + host,
       R"(test.toml:3: unknown module "lodaer"; the nearest is "loader")"},
      {"[matrix]\nend = ['exit']\n[host]\nmain = ['{ned}']",
       R"(test.toml:6: unknown axis "ned"; the nearest is "end")"},
      {"[host]\nmain = [1]", "test.toml:4: a string in quotes is expected here"},
      {"[host]\nmain = ['return', 'enumerate']", "test.toml:4: an ending is the last step"},
      {"[host]\nmain = ['repeat 101', 'end repeat']", "test.toml:4: \"101\" is not a number from 1 to 100"},
      {"[host]\nmain = ['repeat 2', 'enumerate']", "test.toml:4: \"repeat N\" needs an \"end repeat\""},
      {host + "[library.a]\nrun = []", "test.toml:5: nothing links or opens \"a\""},
      {host + "links = ['a']\n[library.a]\nlinks = ['a']",
       "test.toml:6: \"a\" links itself, directly or in a circle"},
      {"os = 'linux'\n" + host, "test.toml:1: the key \"why\" is missing"},
      {"format = 2\n" + host, "test.toml:3: this version of clshutdown reads format 1 only"},
      {"except = ['x']\n" + host, "test.toml:3: \"x\" matches no case of the matrix"},
      {"[host]", "test.toml:3: no client calls OpenCL"},
  };
  for (const auto& [body, message] : examples) EXPECT_EQ(mistake_in(body), message);
}

TEST(Scenario, InputPastALimitIsRefused) {
  std::string matrix = "[matrix]\n";
  for (const char name : std::string("abcde"))
    matrix += name + std::string(" = ['0','1','2','3','4','5','6','7','8','9']\n");
  for (const std::string& body :
       {matrix, "x" + repeated(".x", 100000) + " = 1", "[x" + repeated(".'=,'", 100000) + "]",
        "[host]\nmain = [" + repeated("'launch',", 2000) + "]"})
    EXPECT_NE(mistake_in(body).find("limit"), std::string::npos) << body.substr(0, 20);
  EXPECT_NE(mistake_in("x = " + repeated("[", 100000)).find("depth"), std::string::npos);
  EXPECT_NE(mistake_in("[host]\nmain = [" + repeated("'launch',", 48) + "]").find("at most 47 steps"),
            std::string::npos);
}

TEST(Scenario, AMatrixExpandsInFileOrderWithListsAndFields) {
  const std::vector<Case> cases = cases_of(R"(except = ["b/icd1"]
[matrix]
work = { b = { steps = ["launch", "finish"], hook = "late-atexit" }, a = { steps = "enumerate", hook = "main" } }
driver = ["icd1", "icd2  unloadable"]
[host]
"{work.hook}" = ["{work.steps}"])");
  ASSERT_EQ(cases.size(), 3);
  EXPECT_EQ(cases[0].id, "test.case/b/icd2-unloadable");
  EXPECT_EQ(cases[0].clients[0][Hook::late_atexit], (Steps{{Op::launch}, {Op::finish}}));
  EXPECT_TRUE(cases[0].drivers.at(0).has(DriverTrait::unloadable));
  EXPECT_EQ(cases[1].clients[0][Hook::run], (Steps{{Op::enumerate}, {Op::return_from_main}}));
}

TEST(Scenario, ACaseOfOneSystemSaysWhy) {
  EXPECT_EQ(cases_of("[host]\nmain = ['enumerate', 'fork']")[0].systems, Systems::linux_only);
  for (const Case& one : shipped_cases()) EXPECT_EQ(one.systems == Systems::both, one.why.empty()) << one.id;
}

TEST(Scenario, EveryShippedCaseReadsBackAsItWasWritten) {
  for (const System system : {System::on_linux, System::on_windows})
    for (const Case& one : load_cases({data_folder("scenarios")}, system))
      EXPECT_TRUE(read_scenario(write_scenario(one), one.id, system) == std::vector{one}) << one.id;
}

TEST(Scenario, NoTwoShippedCasesAreTheSameProgram) {
  std::map<std::string, std::string> ids;
  for (const Case& one : select_cases(shipped_cases(), {"*"}, os::system)) {
    // The long sweep takes every point, and so also those of a default run.
    if (needs_a_pattern(one)) continue;
    Case program{.clients = one.clients,
                 .drivers = one.drivers,
                 .layers = one.layers,
                 .copy = one.copy,
                 .variables = one.variables,
                 .provocation = one.provocation};
    for (const Member member : program.client_members()) program.client(member).name = member.key();
    const auto [earlier, is_new] = ids.emplace(write_scenario(program), one.id);
    EXPECT_TRUE(is_new) << one.id << " repeats " << earlier->second;
  }
}

TEST(Scenario, ADamagedFileIsRefusedWithItsPlaceOrReadsBack) {
  std::mt19937 random(1);
  std::size_t accepted = 0;
  for (int round = 0; round < 2000; ++round) {
    const std::string text =
        damaged(write_scenario(shipped_cases()[random() % shipped_cases().size()]), random);
    try {
      const std::vector<Case> cases = read_scenario(text, "f", os::system);
      ASSERT_TRUE(read_scenario(write_scenario(cases.at(0)), "f", os::system) == cases) << text;
      ++accepted;
    } catch (const InputError& error) {
      ASSERT_TRUE(matches("f:?*: ?*", error.what())) << error.what() << "\n" << text;
    }
  }
  EXPECT_GT(accepted, 20);
}

TEST(Pattern, NamesACaseAScenarioOrAFamily) {
  for (const char* pattern :
       {"exit", "exit.clean", "exit.clean/return", "*/icd1", "exit.*", "e?it", "exit.clean/return/icd1"})
    EXPECT_TRUE(names_case(pattern, "exit.clean/return/icd1")) << pattern;
  for (const char* pattern : {"", "exi", "clean", "exit.clean/ret", "*/icd2"})
    EXPECT_FALSE(names_case(pattern, "exit.clean/return/icd1")) << pattern;
}

TEST(Vocabulary, EveryStepReadsBackWithEveryOperand) {
  const Case definition = cases_of("[host]\nmain = ['open a', 'enumerate']\n[library.a]")[0];
  for (const StepDefinition& row : step_definitions)
    for (const std::uint32_t number : operands_of(row.id)) {
      const Step step{row.id, number, row.operand == Operand::library ? definition.libraries()[0] : nobody};
      EXPECT_TRUE(parse_step(spell(step, definition), definition) == step) << spell(step, definition);
    }
}

template <class Enum>
bool has_distinct_names() {
  return std::set(names_of<Enum>().begin(), names_of<Enum>().end()).size() == names_of<Enum>().size();
}

TEST(Vocabulary, NoTwoRowsOfATableShareAName) {
  EXPECT_TRUE(has_distinct_names<Op>() && has_distinct_names<Hook>() && has_distinct_names<Object>());
  EXPECT_TRUE(has_distinct_names<DriverTrait>() && has_distinct_names<LayerTrait>());
  EXPECT_TRUE(has_distinct_names<Kind>());
}

TEST(Pattern, FillsInCountsAndChoosesAndNeverReadsADetailAsAPattern) {
  const Details details{{"name", "{one?x}"}, {"one", "1"}, {"two", "2"}, {"no", "false"}};
  EXPECT_EQ(fill_in("{name}: {one#cat}, {two#cat}", details), "{one?x}: 1 cat, 2 cats");
  EXPECT_EQ(fill_in("{one?a{no?b|{two}}|c}{no?d}{absent?e|f}", details), "a2f");
}

}  // namespace
}  // namespace clshutdown
