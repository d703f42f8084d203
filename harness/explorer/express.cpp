// Turns the values of the axes into a case.
#include "explorer/axes.hpp"
#include "protocol/entry.hpp"
#include "scenario/checks.hpp"
#include "scenario/phrases.hpp"

namespace clshutdown::explorer {
namespace {

using enum DriverTrait;

constexpr auto consents =
    std::to_array({"", "unloadable", "answers-false", "answers-true", "near-miss-name answers-true",
                   "unloadable two-platforms second-platform-resident"});
constexpr auto oddities = std::to_array(
    {"", "two-platforms", "khr-suffix", "thread", "reentrant", "no-platforms", "no-platforms thread",
     "no-khr-icd", "no-platform-function", "no-suffix", "missing-library", "empty-file", "icd2 lacks-entries",
     "icd2 refuses-second-set", "icd2 refuses-set", "icd2 first-tag-only", "icd2 second-tag-only",
     "icd2 no-set-function"});
constexpr auto layer_kinds =
    std::to_array({"", "new", "old calls-at-end", "no-deinit", "new-only", "new fails-init"});
static_assert(consents.size() == ordinal(Consent::count) && oddities.size() == ordinal(Oddity::count) &&
              layer_kinds.size() == ordinal(LayerKind::count));

template <class Trait, std::size_t count>
std::array<Traits<Trait>, count> parsed(const std::array<const char*, count>& texts) {
  std::array<Traits<Trait>, count> traits;
  std::transform(texts.begin(), texts.end(), traits.begin(), parse_traits<Trait>);
  return traits;
}

bool has_broken_icd2(DriverTraits driver) {
  return driver.has_any(first_tag_only, second_tag_only, no_set_function);
}

bool is_usable(DriverTraits driver) {
  return !has_broken_icd2(driver) &&
         !driver.has_any(no_platforms, no_khr_icd, no_platform_function, no_suffix, missing_library,
                         empty_file, refuses_set, refuses_second_set);
}

Step create(Object object) { return {Op::create, Module::none, as_index(object)}; }
void append(Steps& steps, const Steps& more) { steps.insert(steps.end(), more.begin(), more.end()); }

class Expression {
 public:
  Expression(const Program& values, System on) : program(values), windows(on == System::on_windows) {
    add_drivers();
    add_layers();
    if (program.threads == Threads::held_in_initialisation) leave_only_the_thread();
    add_clients();
    for (const Module module : result.client_modules()) write_scripts(module);
    link_libraries();
    write_main();
    // No text asks a loader to bear either, and a layer has only one table to pass calls to.
    if (any_driver(reentrant) || (!result.layers.empty() && result.uses(Module::loader_copy)))
      result.ceiling = Ceiling::advisory;
    check_case(result);
  }

  Case result;

 private:
  bool any_driver(DriverTrait trait) const {
    return std::any_of(result.drivers.begin(), result.drivers.end(),
                       [&](DriverTraits one) { return one.has(trait); });
  }
  ClientAxes& axes_of(Module module) { return program.clients[origins[position(module, Module::host)]]; }

  void add_drivers() {
    static const auto consent_traits = parsed<DriverTrait>(consents);
    static const auto oddity_traits = parsed<DriverTrait>(oddities);
    for (const DriverAxes& values : program.drivers) {
      if (values.generation == Generation::absent) continue;
      DriverTraits driver = oddity_traits[ordinal(values.oddity)];
      if ((driver.has(empty_file) && windows) || (driver.has(thread) && any_driver(thread))) driver = {};
      // A driver that leaves a thread running may not claim to be unloadable.
      if (!driver.has(thread)) driver.bits |= consent_traits[ordinal(values.consent)].bits;
      if (!driver.has(icd2)) driver.add(values.generation == Generation::icd2 ? icd2 : icd1);
      result.drivers.push_back(driver);
    }
    if (std::none_of(result.drivers.begin(), result.drivers.end(), is_usable))
      result.drivers.push_back(DriverTraits{}.add(icd1));
    result.needs_icd2 = any_driver(lacks_entries);
  }

  void add_layers() {
    static const auto kinds = parsed<LayerTrait>(layer_kinds);
    for (const LayerKind kind : program.layers)
      if (kind != LayerKind::absent) result.layers.push_back(kinds[ordinal(kind)]);
    if (program.environment == Switch::legacy) result.variables[legacy_switch] = "1";
    if (program.environment == Switch::legacy_in_words) result.variables[legacy_switch] = "true";
    if (program.environment == Switch::no_unloading) result.variables[no_unloading_switch] = "1";
  }

  // Any other call would wait for the initialisation that is being held up.
  void leave_only_the_thread() {
    program.clients = {};
    program.cycles = Cycles::one;
  }

  Reach allowed(Reach reach, bool is_host) const {
    // The model loader's view of a driver must not be taken for the subject's, nor its leaks.
    const bool judges_icd2 =
        result.needs_icd2 || std::any_of(result.drivers.begin(), result.drivers.end(), has_broken_icd2);
    if (reach == Reach::static_model && (!result.layers.empty() || judges_icd2)) return Reach::opened;
    if ((reach == Reach::static_model || reach == Reach::opened_copy) && program.cycles == Cycles::measured)
      return Reach::opened;
    if (reach == Reach::delayed && !windows) return Reach::linked;
    return reach == Reach::none && is_host && program.threads != Threads::none ? Reach::opened : reach;
  }

  void add_clients() {
    constexpr std::pair<Binding, Module> routes[] = {{Binding::opened, Module::loader},
                                                     {Binding::linked, Module::loader},
                                                     {Binding::opened, Module::loader_copy},
                                                     {Binding::none, Module::none},
                                                     {Binding::static_model, Module::static_loader},
                                                     {Binding::delayed, Module::loader}};
    for (std::size_t index = 1; index < program.clients.size(); ++index) {
      if (program.clients[index].load == Load::absent) continue;
      result.clients.push_back({.name = name_of(nth(Module::host, origins.size()))});
      origins.push_back(index);
    }
    for (const Module module : result.client_modules()) {
      Client& client = result.client(module);
      std::tie(client.binding, client.source) =
          routes[ordinal(allowed(axes_of(module).reach, module == Module::host))];
    }
    if (!result.uses(Module::loader))
      std::tie(result.clients[0].binding, result.clients[0].source) = routes[0];
  }

  Steps work_of(Work work, LateCall late_call) const {
    const auto call = [](Entry entry) { return Step{Op::call_entry, Module::none, as_index(entry)}; };
    if (late_call == LateCall::every_entry) return {{Op::launch}, {Op::finish}, create(Object::sampler)};
    if (work == Work::launch) return {{Op::launch}, {Op::finish}};
    if (work == Work::icd_functions) return {{Op::look_up_icd_functions}};
    if (work == Work::new_entries)
      return {create(Object::context), call(Entry::clSetContextDestructorCallback), call(Entry::clSVMAlloc)};
    return {work == Work::context ? create(Object::context) : Step{Op::enumerate}};
  }

  Hook hook_of(Module module, Release release) {
    if (release <= Release::at_once) return Hook::run;
    const auto hook = static_cast<Hook>(hook_count - 1 - (ordinal(release) - 2));
    const bool is_host = module == Module::host;
    const bool is_missing =
        (hook == Hook::destructor_function && is_host && windows) ||
        (hook == Hook::thread_local_destructor && is_host && program.threads != Threads::none);
    // A thread_local puts a closed library's unloading off, until some dlclose takes it from under a caller.
    const bool is_put_off =
        hook == Hook::thread_local_destructor && !is_host && axes_of(module).load >= Load::opened_and_closed;
    return is_missing || is_put_off ? Hook::static_destructor : hook;
  }

  // The host's work goes into `run` for now; write_main puts the rest of main around it.
  void write_scripts(Module module) {
    Client& client = result.client(module);
    ClientAxes& values = axes_of(module);
    if (client.binding == Binding::none || program.threads == Threads::held_in_initialisation) return;
    if (program.cycles == Cycles::measured && values.release == Release::never)
      values.release = Release::at_once;
    const Hook hook = hook_of(module, values.release);
    if (program.cycles == Cycles::measured || hook == Hook::run) values.late_call = LateCall::release;
    // Windows forbids FreeLibrary in a DLL's detach, and nobody may close a loader under a thread.
    const bool closes = values.closes_loader == Flag::yes && client.binding == Binding::opened &&
                        !(windows && is_library(module) && hook != Hook::run) &&
                        !(module == Module::host && program.threads == Threads::held_in_driver);

    if (closes) client[Hook::run].push_back({Op::open_loader});
    // What is never made cannot be released.
    const bool releases = values.release != Release::never;
    append(
        client[Hook::run],
        work_of(releases && values.work == Work::enumerate ? Work::context : values.work, values.late_call));
    constexpr Op late_ops[] = {Op::release_all, Op::query_device, Op::call_every_entry, Op::enumerate};
    if (values.late_call != LateCall::release) client[hook].push_back({late_ops[ordinal(values.late_call)]});
    if (releases) client[hook].push_back({Op::release_all});
    if (closes) client[hook].push_back({Op::close_loader});
  }

  void link_libraries() {
    for (const Module module : result.client_modules()) {
      if (module == Module::host) continue;
      bool is_linked = false;
      for (Module earlier = Module::library1; earlier < module; earlier = nth(earlier, 1)) {
        if (axes_of(module).linked_by[origins[position(earlier, Module::host)] - 1] == Flag::no) continue;
        result.client(earlier).links.push_back(module);
        is_linked = true;
      }
      if (axes_of(module).load == Load::by_a_library && !is_linked) axes_of(module).load = Load::linked;
    }
    Client& host = result.clients[0];
    for (const Module library : libraries_by(&ClientAxes::load_rank))
      if (axes_of(library).load == Load::linked) host.links.push_back(library);
    if (program.loader_link != LoaderLink::none && host.binding != Binding::delayed)
      host.links.insert(program.loader_link == LoaderLink::first ? host.links.begin() : host.links.end(),
                        Module::loader);
    for (Client& client : result.clients)
      if (client.binding == Binding::linked && !client.links_to(Module::loader))
        client.links.push_back(Module::loader);
  }

  std::vector<Module> libraries_by(Rank ClientAxes::*rank) {
    std::vector<Module> libraries = result.client_modules();
    libraries.erase(libraries.begin());
    std::stable_sort(libraries.begin(), libraries.end(),
                     [&](Module left, Module right) { return axes_of(left).*rank < axes_of(right).*rank; });
    return libraries;
  }

  Steps one_cycle(const Steps& own_work) {
    const std::vector<Module> loading = libraries_by(&ClientAxes::load_rank);
    Steps steps = program.host_works_last == Flag::no ? own_work : Steps{};
    for (const Module library : loading) {
      const Load load = axes_of(library).load;
      if (load == Load::opened || load == Load::opened_and_closed) steps.push_back({Op::open, library});
      if (load != Load::by_a_library) steps.push_back({Op::call, library});
    }
    for (const Module library : loading)
      if (axes_of(library).load == Load::by_a_library) steps.push_back({Op::call, library});
    if (program.host_works_last == Flag::yes) append(steps, own_work);
    for (const Module library : libraries_by(&ClientAxes::unload_rank))
      if (axes_of(library).load == Load::opened_and_closed) steps.push_back({Op::close, library});
    if (program.survivors_go_on == Flag::no) return steps;
    for (const Module library : loading)
      if (const Load load = axes_of(library).load; load == Load::linked || load == Load::opened)
        steps.push_back({Op::call, library});
    if (!own_work.empty() && own_work.back().op != Op::close_loader) steps.push_back({Op::query_device});
    return steps;
  }

  void write_main() {
    Client& host = result.clients[0];
    Steps main;
    if (program.threads == Threads::race) main.push_back({Op::race_first_calls});
    if (program.cycles != Cycles::one)
      main.push_back({Op::repeat, Module::none, program.cycles == Cycles::two ? 2U : 6U});
    append(main, one_cycle(host[Hook::run]));
    if (program.cycles == Cycles::measured) main.push_back({Op::measure});
    if (program.cycles != Cycles::one) main.push_back({Op::end_repeat});
    if (any_driver(thread) && program.threads != Threads::held_in_initialisation)
      main.push_back({Op::wake_driver_thread});
    if (program.threads >= Threads::held_in_driver) {
      const bool in_driver = program.threads == Threads::held_in_driver;
      host[Hook::thread] = {
          {Op::stall, Module::none, as_index(in_driver ? StallPoint::driver : StallPoint::initialisation)},
          {in_driver ? Op::query_device : Op::enumerate}};
      main.push_back({Op::start_thread});
    }
    const End end = windows || program.end <= End::immediately ? program.end : End::by_exit;
    main.push_back({static_cast<Op>(ordinal(Op::return_from_main) + ordinal(end))});
    host[Hook::run] = std::move(main);
  }

  Program program;
  bool windows;
  std::vector<std::size_t> origins{0};  // for each client, its place among the axes
};

}  // namespace

Case express(Program program, System system) { return std::move(Expression(program, system).result); }

}  // namespace clshutdown::explorer
