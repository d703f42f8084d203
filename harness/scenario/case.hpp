// One program to run and judge: a scenario with one value for each axis of its matrix.
#pragma once

#include "journal/header.hpp"
#include "rules/crash_level.hpp"
#include "scenario/member.hpp"

namespace clshutdown {

// Which file stands in the place of the second loader.
enum class Copy : std::uint8_t { subject, outdated, missing };
constexpr const char* spellings(Copy /*tag*/) { return "subject outdated missing"; }

// Something that happens to a module. For `hook`, one of its hooks begins.
enum class Moment : std::uint8_t {
  hook,
  exit,
  opened,
  unmapped,
  finalised,
  destroyed,
  torn_down,
  stalled,
  callback
};
constexpr const char* spellings(Moment /*tag*/) {
  return "hook exit opened unmapped finalised destroyed torn-down stalled callback";
}

struct Mark {
  Member member;
  Moment moment;
  Hook hook{};

  bool operator==(const Mark&) const = default;
};

// The operand is in `library`, or else in `number`.
struct Step {
  Op op = Op::enumerate;
  std::uint32_t number = 0;
  Member library;

  bool operator==(const Step&) const = default;
};
using Steps = std::vector<Step>;

// A step whose operand is an object, an entry point or a stall point.
template <class Enum>
Step step_on(Op op, Enum operand) {
  return {op, static_cast<std::uint32_t>(operand)};
}

struct Client {
  std::string name;
  bool is_subject = false;  // the user's library or program takes its place
  Binding binding = Binding::none;
  Member source;
  std::vector<Member> links;
  std::array<Steps, hooks.size()> scripts;

  Steps& operator[](Hook hook) { return scripts[ordinal(hook)]; }
  const Steps& operator[](Hook hook) const { return scripts[ordinal(hook)]; }
  bool links_to(Member member) const { return contains(links, member); }
  std::size_t count_steps(Op op, Member library = nobody) const;
  std::size_t count_steps(StepClass wanted) const;
  bool operator==(const Client&) const = default;
};

struct Case {
  std::string id;
  std::string summary;
  std::vector<std::string> origins;  // reports of what it does
  std::vector<std::string> related;  // reports of something like it
  Systems systems = Systems::both;
  std::string why;  // it exists on one system only

  std::vector<Client> clients{Client{.name = "host"}};
  std::vector<DriverTraits> drivers;
  std::vector<LayerTraits> layers;
  Copy copy = Copy::subject;
  Variables variables;
  std::vector<std::string>
      unset;  // variables that even the engine must leave out; only its own feature tests have any

  // Which of several drivers under test it is about, if its client can act as the loader of only one.
  std::optional<std::size_t> only_driver;
  bool assume_unloadable = false;  // even without the option
  bool blames_late_calls = false;  // as a watched program's are
  Trace trace;                     // only a second run has one
  Provocation provocation = Provocation::none;

  Set<Feature> needs;
  CrashLevel crash_level = CrashLevel::safety;
  Steps excuses;  // the steps in which that level holds; if empty, it holds wherever `order` leads
  std::vector<std::string> expects;  // rules that the client breaks on purpose
  std::vector<Mark> order;
  Variables shows;    // observations without which the case has not made its point
  Variables asserts;  // observations without which it fails

  Client& client(Member member) { return clients.at(member == the_host ? 0 : member.number + 1); }
  const Client& client(Member member) const { return clients.at(member == the_host ? 0 : member.number + 1); }

  std::vector<Member> client_members() const;
  std::vector<Member> libraries() const;
  std::vector<Member> members() const;
  // A library's own name, or the member's key.
  std::string name(Member member) const;

  bool uses(Member loader) const;
  bool has_binding(Binding binding) const;
  bool has_step(Op op) const;
  bool has_step(StepClass wanted) const;
  // Whether a vendor's library stands among the drivers, or among the layers.
  bool has_real(Role role) const;
  // The client whose place the user's library or program takes, or nobody.
  Member subject_client() const;
  bool runs_program() const { return clients[0].is_subject; }
  bool has_real_vendor() const { return has_real(Role::driver) || has_real(Role::layer); }

  bool operator==(const Case&) const = default;
};

// The cases that only find out what a subject has.
inline constexpr const char* feature_test_family = "feature-test.";
inline bool is_feature_test(const Case& definition) { return definition.id.starts_with(feature_test_family); }

// The case's modules as a journal's header lists them, without their files.
ModuleTable modules_of(const Case& definition);

}  // namespace clshutdown
