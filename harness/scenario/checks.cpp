#include "scenario/checks.hpp"

#include "scenario/phrases.hpp"
#include "text/compose.hpp"

namespace clshutdown {
namespace {

void require(bool condition, std::string_view otherwise) {
  if (!condition) throw InputError(std::string(otherwise));
}

std::size_t count_steps(const Client& client, std::initializer_list<Op> ops, Module target = Module::none) {
  std::size_t count = 0;
  for (const Steps& script : client.scripts)
    for (const Step& step : script)
      count += step.target == target && std::find(ops.begin(), ops.end(), step.op) != ops.end() ? 1 : 0;
  return count;
}

std::size_t count_steps(const Case& in, std::initializer_list<Op> ops, Module target = Module::none) {
  std::size_t count = 0;
  for (const Client& client : in.clients) count += count_steps(client, ops, target);
  return count;
}

// Whether `to` can be reached from `from` along the edges that `leads` accepts.
template <class Leads>
bool reaches(const Case& in, Module from, Module to, Leads leads, std::size_t depth = 0) {
  if (depth > max_libraries) return false;
  const std::vector<Module> all = in.client_modules();
  return std::any_of(all.begin(), all.end(), [&](Module next) {
    return leads(in.client(from), next) && (next == to || reaches(in, next, to, leads, depth + 1));
  });
}

void check_library(const Case& in, Module module) {
  const Client& library = in.client(module);
  const auto links = [](const Client& from, Module to) { return from.links_to(to); };
  const auto calls = [](const Client& from, Module to) { return count_steps(from, {Op::call}, to) != 0; };
  const auto loads = [](const Client& from, Module to) {
    return from.links_to(to) || count_steps(from, {Op::open}, to) != 0;
  };
  require(!reaches(in, module, module, links),
          compose("\"{}\" links itself, directly or in a circle", library.name));
  require(!reaches(in, module, module, calls),
          compose("\"{}\" calls itself, directly or in a circle", library.name));
  require(reaches(in, Module::host, module, loads), compose("nothing links or opens \"{}\"", library.name));
  for (const Hook hook :
       {Hook::run, Hook::local_static_destructor, Hook::late_static_destructor, Hook::late_atexit})
    require(library[hook].empty() || count_steps(in, {Op::call}, module) != 0,
            compose("\"{}\" has {} steps, but nothing calls it", library.name, name_of(hook)));
}

void check_binding(const Case& in, Module module) {
  const Client& client = in.client(module);
  for (const Steps& script : client.scripts)
    require(client.binding != Binding::none || std::none_of(script.begin(), script.end(), needs_loader),
            "a client with loader = \"none\" cannot call OpenCL");
  const bool opens = client.binding == Binding::opened || client.binding == Binding::direct;
  require(opens || count_steps(client, {Op::open_loader, Op::close_loader}) == 0,
          "only a client with loader = \"opened\" or \"direct\" can open or close it");
  require(client.binding == Binding::direct || count_steps(client, {Op::set_dispatch_data}) == 0,
          "only a client with loader = \"direct\" can set dispatch data");
  require(client.source != Module::driver1 || !in.drivers.empty(), "there is no driver to open");
  if (client.binding != Binding::via) return;
  const Binding adapters = in.client(client.source).binding;
  require(
      adapters != Binding::via && adapters != Binding::none,
      compose("\"{}\" needs a loader of its own to make calls for another client", in.name(client.source)));
}

void confine(Case& in, bool condition, Systems to, const char* why) {
  if (!condition || in.systems == to) return;
  require(in.systems == Systems::both, compose("the case exists on neither system: {} {}", in.why, why));
  in.systems = to;
  in.why = why;
}

}  // namespace

void check_drivers(const std::vector<DriverTraits>& drivers) {
  using enum DriverTrait;
  require(drivers.size() <= max_drivers, compose("a case has at most {} drivers", max_drivers));
  const DriverTraits last = drivers.back();
  require(!last.has(icd1) || !last.has(icd2), "a driver is icd1 or icd2, not both");
  require(!last.has(resident) || !last.has(unloadable), "a driver is resident or unloadable, not both");
  require(last.has(icd2) || !last.has_any(refuses_set, refuses_second_set, first_tag_only, second_tag_only,
                                          no_set_function, no_address_function),
          "this trait needs icd2 beside it");
  require(
      !(last.has(subject) || drivers[0].has(subject)) || drivers == std::vector{DriverTraits{}.add(subject)},
      "the driver \"subject\" has no other trait, and no other driver stands beside it");
}

void check_layers(const std::vector<LayerTraits>& layers) {
  using enum LayerTrait;
  require(layers.size() <= max_layers, compose("a case has at most {} layers", max_layers));
  int generations = 0;
  for (const LayerTrait trait : {old_init, new_init, new_only, no_deinit, subject})
    generations += layers.back().has(trait) ? 1 : 0;
  require(generations == 1, "a layer is exactly one of old, new, new-only, no-deinit and subject");
  require(layers.size() == 1 || !layers.back().has(subject), "the layer \"subject\" comes first");
}

void check_variables(const Variables& variables) {
  for (const auto& [name, value] : variables)
    require(!name.empty() && name.find('=') == std::string::npos &&
                (name + value).find('\0') == std::string::npos,
            compose("\"{}\" cannot be set in an environment", name));
}

void check_script(const Steps& script, Module client, Hook hook) {
  // One place is kept for the "return" that a main without an ending gets.
  require(script.size() < max_steps || (script.size() == max_steps && is_ending(script.back().op)),
          compose("a hook has at most {} steps", max_steps - 1));
  const bool in_main = client == Module::host && hook == Hook::run;
  bool repeating = false;
  for (const Step& step : script) {
    if (step.op == Op::repeat || step.op == Op::end_repeat) {
      require(repeating != (step.op == Op::repeat),
              "\"repeat N\" and \"end repeat\" come in pairs and do not nest");
      repeating = !repeating;
    }
    const bool starts_threads = step.op == Op::start_thread || step.op == Op::start_busy_thread;
    require(!starts_threads || (hook == Hook::run && !repeating),
            "a thread is started once, from main or run");
    require(hook == Hook::thread || (step.op != Op::stall && step.op != Op::pause),
            "only the thread can stall or pause");
    require(hook != Hook::thread || step.op != Op::finish_thread, "the thread cannot wait for itself");
    if (!is_ending(step.op)) continue;
    require(&step == &script.back() && !repeating, "an ending is the last step");
    require(step.op != Op::return_from_main || in_main, "only main can return");
    require(hook == Hook::run || hook == Hook::thread, "only main, run or the thread can end the process");
  }
  require(!repeating, "\"repeat N\" needs an \"end repeat\"");
}

void check_client(const Case& in, Module module) {
  const Client& client = in.client(module);
  require(client.links.size() <= max_links, compose("a client links at most {} modules", max_links));
  for (const Module link : client.links)
    require(is_library(link) || is_loader(link), compose("\"{}\" cannot be linked", in.name(link)));
  require(
      client[Hook::thread].empty() == (count_steps(client, {Op::start_thread, Op::start_busy_thread}) == 0),
      "\"start thread\" and the thread's steps go together");
  for (const Module library : in.client_modules())
    require(count_steps(client, {Op::close}, library) == 0 || count_steps(client, {Op::open}, library) != 0,
            compose("\"{}\" closes \"{}\" without opening it", client.name, in.name(library)));
  check_binding(in, module);
  if (is_library(module)) check_library(in, module);
}

void check_case(Case& in) {
  using enum DriverTrait;
  require(count_steps(in, {Op::start_thread, Op::start_busy_thread, Op::race_first_calls}) <= 1,
          "a case has one thread or one race at most");
  require(in.layers.empty() || !in.has_static_loader(), "layers cannot be combined with a static loader");
  require(!in.layer(Module::layer1).has(LayerTrait::subject) || in.vendors_module() == Module::layer1,
          "a case judges a vendor's driver or a vendor's layer, not both");
  require(std::any_of(in.clients.begin(), in.clients.end(),
                      [](const Client& one) { return one.binding != Binding::none; }),
          "no client calls OpenCL");
  const auto any_driver = [&](auto... traits) {
    return std::any_of(in.drivers.begin(), in.drivers.end(),
                       [&](DriverTraits one) { return one.has_any(traits...); });
  };
  require(!in.has_step(Op::wake_driver_thread) || any_driver(thread), "no driver has a thread to wake");
  // These steps pass zero for most arguments, which only a mock is bound to survive.
  require(!any_driver(subject) ||
              count_steps(in, {Op::call_entry, Op::call_every_entry, Op::call_extensions}) == 0,
          "entry points are called by name on mock drivers only");
  for (const Client& client : in.clients)
    require(in.copy != Copy::missing || !client.links_to(Module::loader_copy),
            "a missing loader cannot be linked");

  confine(in, count_steps(in, {Op::fork, Op::ignore_sigpipe, Op::check_sigpipe}) != 0, Systems::linux_only,
          "Windows has neither fork nor SIGPIPE.");
  confine(in, any_driver(empty_file, crlf_file, no_newline, listed_twice), Systems::linux_only,
          "Windows lists drivers in the registry, not in .icd files.");
  confine(in, !in.client(Module::host)[Hook::destructor_function].empty(), Systems::linux_only,
          "A Windows executable has no DllMain.");
  confine(in, count_steps(in, {Op::exit_process, Op::terminate_process}) != 0, Systems::windows_only,
          "ExitProcess and TerminateProcess are Windows functions.");
  confine(in, in.has_binding(Binding::delayed), Systems::windows_only, "Linux has no delay-loading.");
}

}  // namespace clshutdown
