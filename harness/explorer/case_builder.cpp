// Turns the values of the axes into a case.
#include "explorer/axes.hpp"
#include "explorer/choices.hpp"
#include "scenario/checks.hpp"

namespace clshutdown::explorer {
namespace {

using enum DriverTrait;

bool has_broken_icd2(const DriverTraits& driver) { return any_is(driver, TraitClass::broken_icd2); }

bool is_usable(const DriverTraits& driver) {
  return !has_broken_icd2(driver) && !any_is(driver, TraitClass::malformed) &&
         !any_is(driver, TraitClass::may_be_left_out) && !any_is(driver, TraitClass::creates_nothing);
}

bool may_be_closed(Load load) { return load == Load::opened_and_closed || load == Load::by_a_library; }

std::pair<Binding, Member> route_of(Reach reach) {
  switch (reach) {
    case Reach::opened: return {Binding::opened, the_loader};
    case Reach::linked: return {Binding::linked, the_loader};
    case Reach::opened_copy: return {Binding::opened, the_copy};
    case Reach::static_model: return {Binding::static_model, the_static_loader};
    case Reach::delayed: return {Binding::delayed, the_loader};
    case Reach::none:
    case Reach::count: break;
  }
  return {Binding::none, nobody};
}

Op step_for(LateCall call) {
  switch (call) {
    case LateCall::query: return Op::query_device;
    case LateCall::every_entry: return Op::call_every_entry;
    case LateCall::enumerate: return Op::enumerate;
    case LateCall::routes: return Op::route_every_entry;
    case LateCall::release:
    case LateCall::count: break;
  }
  return Op::release_all;
}

Step create(Object object) { return step_on(Op::create, object); }

class CaseBuilder {
 public:
  CaseBuilder(const Program& values, System on, Target target)
      : program(values), windows(on == System::on_windows), for_vendors(target == Target::vendors) {
    if (for_vendors)
      result.drivers = {{subject}};
    else
      add_drivers();
    add_layers();
    choose_who_fails();
    if (program.threads == Threads::held_in_initialisation) leave_only_the_thread();
    add_clients();
    for (const Member member : result.client_members()) write_scripts(member);
    link_libraries();
    write_main();
    set_crash_level(result);
    check_case(result);
  }

  Case result{.id = "explored"};

 private:
  bool any_driver(DriverTrait trait) const {
    return std::ranges::any_of(result.drivers, [&](DriverTraits one) { return one.has(trait); });
  }
  template <class Trait>
  bool is_foreign(const Set<Trait>& traits) const {
    return any_is(traits, windows ? TraitClass::linux_only : TraitClass::windows_only);
  }
  ClientAxes& axes_of(Member member) { return program.clients[origin_of(member)]; }
  std::size_t origin_of(Member client) const { return client == the_host ? 0 : origins[client.number]; }

  void add_drivers() {
    for (const DriverAxes& values : program.drivers) {
      if (values.generation == Generation::absent) continue;
      DriverTraits driver = explored_driver_traits()[values.trait];
      if (is_foreign(driver) || (driver.has(thread) && any_driver(thread))) driver = {};
      // A driver that leaves a thread running may not claim to be unloadable.
      if (!driver.has(thread)) driver.add(consents()[values.consent]);
      if (!driver.has(icd2)) driver.add(values.generation == Generation::icd2 ? icd2 : icd1);
      result.drivers.push_back(driver);
    }
    const auto is_alone = [](DriverTraits one) { return any_is(one, TraitClass::alone); };
    if (const auto alone = std::ranges::find_if(result.drivers, is_alone); alone != result.drivers.end())
      result.drivers = {DriverTraits(*alone)};
    if (std::ranges::none_of(result.drivers, is_usable)) result.drivers.push_back(DriverTraits{}.add(icd1));
    if (any_driver(lacks_entries) || any_driver(lacks_every_entry) || any_driver(tags_only))
      result.needs.add(Feature::icd2);
  }

  // Only a mock with the trait gives answers that can fail.
  void choose_who_fails() {
    const std::optional<Fallible> failure = failures()[program.failure];
    if (!failure || failure == fallible(FailurePoint::allocation) ||
        failure == fallible(FailurePoint::library_load))
      return;
    if (!any_is(result.drivers[0], TraitClass::alone) && !any_driver(failing))
      result.drivers.push_back({icd2, instances, unloadable, failing});
    if (!result.layers.empty()) result.layers[0].add(LayerTrait::failing);
  }

  void add_layers() {
    for (const ListPlace kind : program.layers)
      if (kind != 0) result.layers.push_back(layer_kinds()[is_foreign(layer_kinds()[kind]) ? 1 : kind]);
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
    if (reach == Reach::static_model && !result.layers.empty()) return Reach::opened;
    if (reach == Reach::delayed && !windows) return Reach::linked;
    return reach == Reach::none && is_host && program.threads != Threads::none ? Reach::opened : reach;
  }

  void add_clients() {
    for (std::size_t index = 1; index < program.clients.size(); ++index) {
      if (program.clients[index].load == Load::absent) continue;
      result.clients.push_back({.name = Member{Role::library, origins.size()}.key()});
      origins.push_back(index);
    }
    for (const Member member : result.client_members()) {
      Client& client = result.client(member);
      std::tie(client.binding, client.source) = route_of(allowed(axes_of(member).reach, member == the_host));
    }
    if (!result.uses(the_loader))
      std::tie(result.clients[0].binding, result.clients[0].source) = route_of(Reach::opened);
  }

  Steps work_of(Work work, LateCall late_call) const {
    const auto call = [](Entry entry) { return step_on(Op::call_entry, entry); };
    if (late_call == LateCall::every_entry) return {{Op::launch}, {Op::finish}, create(Object::sampler)};
    if (work == Work::launch) return {{Op::launch}, {Op::finish}};
    if (work == Work::routes) return {create(Object::context), {Op::route_every_entry}};
    if (work == Work::nulls) return {create(Object::context), {Op::call_without_objects}};
    if (work == Work::questions) return {create(Object::context), {Op::question_loader}};
    if (work == Work::icd_functions) return {{Op::look_up_icd_functions}};
    if (work == Work::new_entries)
      return {create(Object::context), call(Entry::clSetContextDestructorCallback), call(Entry::clSVMAlloc)};
    return {work == Work::context ? create(Object::context) : Step{Op::enumerate}};
  }

  // Work must be finished before the driver can be unloaded under it.
  Steps use_of(Member member, bool closes_loader) {
    const ClientAxes& values = axes_of(member);
    const Op use = uses()[values.use == 0 ? 0 : program.clients[0].use];
    if (use == Op::query_device) return {create(Object::context)};
    const bool may_be_unloaded = closes_loader || may_be_closed(values.load);
    return values.leaves_work == Flag::yes && !may_be_unloaded ? Steps{{use}} : Steps{{use}, {Op::finish}};
  }

  Hook usable_hook(Member member, Hook hook) {
    const bool is_host = member == the_host;
    const bool is_missing =
        (hook == Hook::destructor_function && is_host && windows) ||
        (hook == Hook::thread_local_destructor && is_host && program.threads != Threads::none);
    // A thread_local puts a closed library's unloading off, until some dlclose takes it from under a caller.
    const bool is_put_off =
        hook == Hook::thread_local_destructor && !is_host && may_be_closed(axes_of(member).load);
    return is_missing || is_put_off ? Hook::static_destructor : hook;
  }

  // The host's work goes into `run` for now; write_main puts the rest of main around it.
  void write_scripts(Member member) {
    Client& client = result.client(member);
    ClientAxes& values = axes_of(member);
    if (client.binding == Binding::none || program.threads == Threads::held_in_initialisation) return;
    const std::optional<Hook> place = release_places()[values.release];
    const bool releases = place || program.cycles == Cycles::measured;
    const Hook hook = usable_hook(member, place.value_or(Hook::run));
    if (program.cycles == Cycles::measured || hook == Hook::run) values.late_call = LateCall::release;
    // Windows forbids FreeLibrary in a DLL's detach, and nobody may close a loader under a thread.
    const bool closes = values.closes_loader == Flag::yes && client.binding == Binding::opened &&
                        !(windows && member != the_host && hook != Hook::run) &&
                        !(member == the_host && program.threads == Threads::held_in_driver);

    if (closes) client[Hook::run].push_back({Op::open_loader});
    // What is never made cannot be released.
    append(client[Hook::run],
           for_vendors ? use_of(member, closes)
                       : work_of(releases && values.work == Work::enumerate ? Work::context : values.work,
                                 values.late_call));
    if (values.late_call != LateCall::release) client[hook].push_back({step_for(values.late_call)});
    if (releases) client[hook].push_back({Op::release_all});
    if (closes) client[hook].push_back({Op::close_loader});
  }

  void link_libraries() {
    for (const Member member : result.libraries()) {
      bool is_linked = false;
      for (const Member earlier : result.libraries()) {
        if (earlier == member) break;
        if (axes_of(member).linked_by[origin_of(earlier) - 1] == Flag::no) continue;
        result.client(earlier).links.push_back(member);
        is_linked = true;
      }
      if (axes_of(member).load == Load::by_a_library && !is_linked) axes_of(member).load = Load::linked;
    }
    Client& host = result.clients[0];
    for (const Member library : libraries_by(&ClientAxes::load_rank))
      if (axes_of(library).load == Load::linked) host.links.push_back(library);
    if (program.loader_link != LoaderLink::none && host.binding != Binding::delayed)
      host.links.insert(program.loader_link == LoaderLink::first ? host.links.begin() : host.links.end(),
                        the_loader);
    for (Client& client : result.clients)
      if (client.binding == Binding::linked && !client.links_to(the_loader))
        client.links.push_back(the_loader);
  }

  std::vector<Member> libraries_by(std::uint8_t ClientAxes::*rank) {
    std::vector<Member> libraries = result.libraries();
    std::ranges::stable_sort(libraries, {}, [&](Member library) { return axes_of(library).*rank; });
    return libraries;
  }

  Steps one_cycle(const Steps& own_work) {
    const std::vector<Member> loading = libraries_by(&ClientAxes::load_rank);
    Steps steps = program.host_works_last == Flag::no ? own_work : Steps{};
    for (const Member library : loading) {
      const Load load = axes_of(library).load;
      if (load == Load::opened || load == Load::opened_and_closed) steps.push_back({Op::open, 0, library});
      if (load != Load::by_a_library) steps.push_back({Op::call, 0, library});
    }
    for (const Member library : loading)
      if (axes_of(library).load == Load::by_a_library) steps.push_back({Op::call, 0, library});
    if (program.host_works_last == Flag::yes) append(steps, own_work);
    for (const Member library : libraries_by(&ClientAxes::unload_rank))
      if (axes_of(library).load == Load::opened_and_closed) steps.push_back({Op::close, 0, library});
    if (program.survivors_go_on == Flag::no) return steps;
    for (const Member library : loading)
      if (const Load load = axes_of(library).load; load == Load::linked || load == Load::opened)
        steps.push_back({Op::call, 0, library});
    if (!own_work.empty() && own_work.back().op != Op::close_loader) steps.push_back({Op::query_device});
    return steps;
  }

  // A failure may cost the driver that a thread is to be held in or woken by, and a library that links a
  // loader would bind to the interposer.
  Steps hardships() const {
    Steps steps;
    if (program.guard != Guard::none)
      steps.push_back({program.guard == Guard::starts ? Op::guard_starts : Op::guard_ends});
    if (any_driver(interposer) && !result.has_binding(Binding::linked)) steps.push_back({Op::interpose});
    const std::optional<Fallible> failure = failures()[program.failure];
    if (!failure || program.threads != Threads::none || any_driver(thread)) return steps;
    steps.push_back(step_on(Op::fail, *failure));
    if (program.spared_calls != 0) steps.push_back({Op::spare, program.spared_calls});
    return steps;
  }

  Steps schedule() const {
    const std::uint32_t point = stop_points()[program.stop];
    if (point == 0) return {};
    Steps steps{{Op::stop_workers, point}};
    if (program.threads == Threads::race) steps.push_back({Op::stop_caller, point});
    if (program.resumes_early == Flag::yes) steps.push_back({Op::resume_after_finalisers});
    return steps;
  }

  void write_main() {
    Client& host = result.clients[0];
    Steps main = hardships();
    append(main, schedule());
    if (program.avoids_caches == Flag::yes) main.push_back({Op::avoid_caches});
    if (program.threads == Threads::race)
      main.push_back({for_vendors ? Op::race_stages : Op::race_first_calls});
    if (program.cycles != Cycles::one) main.push_back({Op::repeat, program.cycles == Cycles::two ? 2U : 6U});
    append(main, one_cycle(host[Hook::run]));
    if (program.cycles == Cycles::measured) main.push_back({Op::measure});
    if (program.cycles != Cycles::one) main.push_back({Op::end_repeat});
    if (any_driver(thread) && program.threads != Threads::held_in_initialisation)
      main.push_back({Op::wake_driver_thread});
    if (program.threads == Threads::held_in_driver || program.threads == Threads::held_in_initialisation) {
      const bool in_driver = program.threads == Threads::held_in_driver;
      host[Hook::thread] = {step_on(Op::stall, in_driver ? StallPoint::driver : StallPoint::initialisation),
                            {in_driver ? Op::query_device : Op::enumerate}};
      main.push_back({Op::start_thread});
    }
    const Op ending = endings()[program.ending];
    main.push_back(
        {is(ending, windows ? StepClass::linux_only : StepClass::windows_only) ? Op::exit : ending});
    host[Hook::run] = std::move(main);
  }

  Program program;
  bool windows;
  bool for_vendors;
  std::vector<std::size_t> origins;  // for each library, its place among the axes
};

}  // namespace

// No text asks a loader to bear such a driver, and a layer has only one table to pass calls to.
void set_crash_level(Case& definition) {
  DriverTraits drivers;
  for (const DriverTraits& one : definition.drivers) drivers.add(one);
  const bool shares_layers = !definition.layers.empty() && definition.uses(the_copy);
  const bool may_crash_anywhere = shares_layers || any_is(drivers, TraitClass::provokes);
  definition.crash_level =
      may_crash_anywhere || drivers.has(reentrant) ? CrashLevel::advisory : CrashLevel::safety;
  Steps& excuses = definition.excuses;
  excuses.clear();
  for (const Client& client : definition.clients)
    for (const Steps& script : client.scripts)
      for (const Step& step : script)
        if (may_crash_anywhere && !contains(excuses, step)) excuses.push_back(step);
}

Case case_of(Program program, System system, Target target) {
  return std::move(CaseBuilder(program, system, target).result);
}

}  // namespace clshutdown::explorer
