#include "scenario/checks.hpp"

#include "scenario/phrases.hpp"
#include "text/compose.hpp"

namespace clshutdown {
namespace {

void require(bool condition, std::string_view otherwise) {
  if (!condition) throw InputError(std::string(otherwise));
}

std::size_t count_steps(const Case& definition, StepClass wanted) {
  std::size_t count = 0;
  for (const Client& client : definition.clients) count += client.count_steps(wanted);
  return count;
}

// Whether `to` can be reached from `from` along the edges that `leads` accepts.
template <class Leads>
bool reaches(const Case& definition, Member from, Member to, Leads leads, std::size_t depth = 0) {
  if (depth > max_libraries) return false;
  const std::vector<Member> all = definition.client_members();
  return std::ranges::any_of(all, [&](Member next) {
    return leads(definition.client(from), next) &&
           (next == to || reaches(definition, next, to, leads, depth + 1));
  });
}

void check_library(const Case& definition, Member member) {
  const Client& library = definition.client(member);
  const auto links = [](const Client& from, Member to) { return from.links_to(to); };
  const auto calls = [](const Client& from, Member to) { return from.count_steps(Op::call, to) != 0; };
  const auto loads = [](const Client& from, Member to) {
    return from.links_to(to) || from.count_steps(Op::open, to) != 0;
  };
  require(!reaches(definition, member, member, links),
          compose("\"{}\" links itself, directly or in a circle", library.name));
  require(!reaches(definition, member, member, calls),
          compose("\"{}\" calls itself, directly or in a circle", library.name));
  require(reaches(definition, the_host, member, loads),
          compose("nothing links or opens \"{}\"", library.name));
  const bool is_called =
      std::ranges::any_of(definition.clients, [&](const Client& one) { return calls(one, member); });
  for (const auto& hook : hooks)
    require(library[hook.id].empty() || !is(hook.id, HookClass::needs_call) || is_called,
            compose("\"{}\" has {} steps, but nothing calls it", library.name, hook.name));
}

void check_binding(const Case& definition, Member member) {
  const Client& client = definition.client(member);
  for (const Steps& script : client.scripts)
    require(client.binding != Binding::none || std::ranges::none_of(script, needs_loader),
            "a client with loader = \"none\" cannot call OpenCL");
  const bool opens = client.binding == Binding::opened || client.binding == Binding::direct;
  require(opens || client.count_steps(StepClass::handles_loader) == 0,
          "only a client with loader = \"opened\" or \"direct\" can open or close it");
  require(client.binding == Binding::direct || client.count_steps(StepClass::direct_only) == 0,
          "only a client with loader = \"direct\" can set dispatch data");
  require(client.source != first_driver || !definition.drivers.empty(), "there is no driver to open");
  if (client.binding != Binding::via) return;
  const Binding adapters = definition.client(client.source).binding;
  require(adapters != Binding::via && adapters != Binding::none,
          compose("\"{}\" needs a loader of its own to make calls for another client",
                  definition.name(client.source)));
}

void confine(Case& definition, bool condition, Systems to, const std::string& why) {
  if (!condition || definition.systems == to) return;
  require(definition.systems == Systems::both,
          compose("the case exists on neither system: {} {}", definition.why, why));
  definition.systems = to;
  definition.why = why;
}

template <class Trait>
void confine_by_traits(Case& definition, const Set<Trait>& traits) {
  for (const auto& trait : definitions(Trait{})) {
    confine(definition, traits.has(trait.id) && is(trait.id, TraitClass::linux_only), Systems::linux_only,
            compose("Windows has no trait \"{}\".", trait.name));
    confine(definition, traits.has(trait.id) && is(trait.id, TraitClass::windows_only), Systems::windows_only,
            compose("Linux has no trait \"{}\".", trait.name));
  }
}

void check_subject_client(Case& definition) {
  const Member subject = definition.subject_client();
  if (subject == nobody) return;
  require(std::ranges::count_if(definition.clients, [](const Client& one) { return one.is_subject; }) == 1,
          "only one client can be the subject");
  confine(definition, definition.provocation == Provocation::poison, Systems::linux_only,
          "Windows has no poisoning of a program's heap.");
  require(!definition.runs_program() || (definition.clients.size() == 1 &&
                                         definition.has_real(Role::driver) && definition.layers.empty()),
          "a program brings its own libraries, and takes no mock driver or layer");
  for (const Client& client : definition.clients) {
    require(client.count_steps(Op::tear_down, subject) == 0 && client.source != subject,
            "the subject can only be linked, opened, called and closed");
    require(definition.provocation != Provocation::no_loader ||
                (!client.links_to(subject) && !client.links_to(the_loader)),
            "without a loader, the host could not start with these links");
  }
}

}  // namespace

void check_drivers(const std::vector<DriverTraits>& drivers) {
  using enum DriverTrait;
  require(drivers.size() <= max_drivers, compose("a case has at most {} drivers", max_drivers));
  const DriverTraits last = drivers.back();
  require(!last.has(icd1) || !last.has(icd2), "a driver is icd1 or icd2, not both");
  require(!last.has(resident) || !last.has(unloadable), "a driver is resident or unloadable, not both");
  require(last.has(icd2) || !any_is(last, TraitClass::needs_icd2), "this trait needs icd2 beside it");
  require(drivers.size() == 1 || (!any_is(last, TraitClass::alone) && !any_is(drivers[0], TraitClass::alone)),
          "OCL_ICD_VENDORS can name only one driver, so no other stands beside it");
  require(!last.has(tags_only) || !any_is(last, TraitClass::broken_icd2),
          "a driver with only tags must be sound ICD2");
  const bool is_plain_subject = last == DriverTraits{subject} || last == DriverTraits{subject, no_platforms};
  require(!(last.has(subject) || drivers[0].has(subject)) || (is_plain_subject && last == drivers[0]),
          "the driver \"subject\" has no other trait but no-platforms, and no mock driver stands beside it");
}

void check_layers(const std::vector<LayerTraits>& layers) {
  using enum LayerTrait;
  require(layers.size() <= max_layers, compose("a case has at most {} layers", max_layers));
  int generations = 0;
  std::vector<std::string> names;
  for (const auto& trait : layer_traits) {
    if (!is(trait.id, TraitClass::generation)) continue;
    names.emplace_back(trait.name);
    generations += layers.back().has(trait.id) ? 1 : 0;
  }
  require(generations == 1, "a layer is exactly one of these: " + join(names, ", "));
  require(layers.size() == 1 || !layers.back().has(subject) || layers.end()[-2].has(subject),
          "the layer \"subject\" comes first");
}

void check_variables(const Variables& variables) {
  for (const auto& [name, value] : variables)
    require(!name.empty() && name.find('=') == std::string::npos &&
                (name + value).find('\0') == std::string::npos,
            compose("\"{}\" cannot be set in an environment", name));
}

void check_script(const Steps& script, Member client, Hook hook) {
  // One place is kept for the "return" that a main without an ending gets.
  require(
      script.size() < max_steps || (script.size() == max_steps && is(script.back().op, StepClass::ending)),
      compose("a hook has at most {} steps", max_steps - 1));
  const bool in_main = client == the_host && hook == Hook::run;
  bool repeating = false;
  for (const Step& step : script) {
    if (is(step.op, StepClass::loop)) {
      require(repeating == (step.op == Op::end_repeat),
              "\"repeat N\" and \"end repeat\" come in pairs and do not nest, and \"sweep\" is a repeat");
      repeating = !repeating;
    }
    const bool starts_threads = is(step.op, StepClass::runs_thread_hook);
    require(!starts_threads || (hook == Hook::run && !repeating),
            "a thread is started once, from main or run");
    require(hook == Hook::thread || !is(step.op, StepClass::thread_only),
            "only the thread can stall or pause");
    require(hook != Hook::thread || step.op != Op::finish_thread, "the thread cannot wait for itself");
    if (!is(step.op, StepClass::ending)) continue;
    require(&step == &script.back() && !repeating, "an ending is the last step");
    require(!is(step.op, StepClass::main_only) || in_main,
            compose("only main can {}", definition_of(step.op).name));
    require(hook == Hook::run || hook == Hook::thread, "only main, run or the thread can end the process");
  }
  require(!repeating, "\"repeat N\" needs an \"end repeat\"");
}

void check_client(const Case& definition, Member member) {
  const Client& client = definition.client(member);
  require(client.links.size() <= max_links, compose("a client links at most {} modules", max_links));
  for (const Member link : client.links)
    require(link.role == Role::library || link.role == Role::loader,
            compose("\"{}\" cannot be linked", definition.name(link)));
  require(client[Hook::thread].empty() == (client.count_steps(StepClass::runs_thread_hook) == 0),
          "\"start thread\" and the thread's steps go together");
  for (const Member library : definition.libraries())
    require(client.count_steps(Op::close, library) == 0 || client.count_steps(Op::open, library) != 0,
            compose("\"{}\" closes \"{}\" without opening it", client.name, definition.name(library)));
  check_binding(definition, member);
  if (member != the_host) check_library(definition, member);
}

void check_case(Case& definition) {
  using enum DriverTrait;
  check_subject_client(definition);
  require(count_steps(definition, StepClass::starts_threads) <= 1,
          "a case has one thread or one race at most");
  require(definition.layers.empty() || !definition.uses(the_static_loader),
          "layers cannot be combined with a static loader");

  require(
      std::ranges::any_of(definition.clients, [](const Client& one) { return one.binding != Binding::none; }),
      "no client calls OpenCL");
  const auto any_driver = [&](auto... traits) {
    return std::ranges::any_of(definition.drivers, [&](DriverTraits one) { return one.has_any(traits...); });
  };
  require(!definition.has_step(Op::wake_driver_thread) || any_driver(thread),
          "no driver has a thread to wake");
  // These steps pass zero for most arguments, which only a mock is bound to survive.
  require(!any_driver(subject) || !definition.has_step(StepClass::mocks_only),
          "entry points are called by name on mock drivers only");
  require(!definition.has_real(Role::layer) || !definition.has_step(StepClass::mock_layers_only),
          "made-up objects are passed through mock layers only");
  require(!definition.has_step(Op::interpose) || any_driver(interposer), "no driver is an interposer");
  for (const Client& client : definition.clients)
    require(definition.copy != Copy::missing || !client.links_to(the_copy),
            "a missing loader cannot be linked");

  for (const StepDefinition& step : step_definitions) {
    if (is(step.id, StepClass::linux_only))
      confine(definition, definition.has_step(step.id), Systems::linux_only,
              compose("Windows has no step \"{}\".", step.name));
    if (is(step.id, StepClass::windows_only))
      confine(definition, definition.has_step(step.id), Systems::windows_only,
              compose("Linux has no step \"{}\".", step.name));
  }
  for (const DriverTraits& driver : definition.drivers) confine_by_traits(definition, driver);
  for (const LayerTraits& layer : definition.layers) confine_by_traits(definition, layer);
  confine(definition, !definition.client(the_host)[Hook::destructor_function].empty(), Systems::linux_only,
          "A Windows executable has no DllMain.");
  confine(definition, definition.has_binding(Binding::delayed), Systems::windows_only,
          "Linux has no delay-loading.");
}

}  // namespace clshutdown
