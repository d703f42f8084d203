// Journals that are written by hand, with no scenario and no child.
#pragma once

#include "suite.hpp"

namespace clshutdown {

// A host that opens a loader, with one ICD2 driver and one layer. A test changes what it needs to.
class HandBuilt {
 public:
  HandBuilt() {
    modules().edit(host).binding = Binding::opened;
    modules().edit(host).source = loader;
    modules().edit(loader).real = true;
    modules().edit(driver).driver = {DriverTrait::icd2};
    modules().edit(layer).layer = {LayerTrait::new_init};
    journal.header.observed = {Instrument::unloads, Instrument::frees, Instrument::heap};
    journal.ending.how = Ending::How::exited;
    add(host, Bound{loader});
  }

  ModuleTable& modules() { return journal.header.modules; }
  Module module(Role role, const std::string& name) {
    return modules().add({.key = name, .role = role, .name = name, .path = name}).id;
  }
  DriverTraits& traits() { return modules().edit(driver).driver; }

  template <class Fields>
  void add(Module actor, const Fields& fields, std::uint32_t thread = 0) {
    journal.add(actor, fields, thread);
  }
  void step(Op op) { add(host, StepTaken{.hook = Hook::run, .op = op, .number = operands_of(op).front()}); }
  void begin(Entry entry) { add(host, CallBegan{.entry = entry, .holder = host, .owner = owner}); }
  void end(Entry entry, int code) { add(host, CallEnded{entry, code}); }
  // The driver's answer is left out if the call does not reach it.
  void call(Entry entry, int code, std::optional<int> answer) {
    begin(entry);
    if (answer) add(layer, LayerCalled{entry});
    if (answer) add(driver, DriverCalled{entry, *answer});
    end(entry, code);
  }

  // A call on one of the driver's objects, and its arrival somewhere.
  void send() { add(host, CallBegan{Entry::clFlush, host, driver, 1}); }
  void arrive(Module at, Entry entry = Entry::clFlush, std::uint64_t arguments = 1) {
    add(at, DriverCalled{.entry = entry, .arguments = arguments});
  }

  void pass(Module through) { add(through, LayerCalled{.entry = Entry::clFlush, .arguments = 1}); }
  // Starts a second layer above the first.
  Module stack_layer() {
    const Module upper = module(Role::layer, "upper");
    add(upper, LayerInitialised{.with_properties = true});
    return upper;
  }
  // A call without an object, and what it gets.
  void send_null(CallBegan began, int code, Module reaches = Module::none) {
    began.entry = Entry::clFlush;
    add(host, began);
    if (reaches != Module::none) arrive(reaches);
    end(Entry::clFlush, code);
  }
  // Rounds in pairs: without a failure, with one that leaks so many blocks, and without.
  void sweep(std::uint64_t leaked) {
    std::uint64_t blocks = 100;
    for (const bool fails : {false, false, true, true, false, false}) {
      if (fails) add(loader, FailureInjected{fallible(FailurePoint::allocation), 1});
      add(host, Measured{Resource::heap_blocks, blocks += fails ? leaked : 0});
    }
  }

  // The first call, in which an ICD2 loader takes the driver and the layer.
  void start(bool sets_data = true, std::uint32_t platforms = 1) {
    begin(Entry::clGetPlatformIDs);
    add(driver, Icd2Asked{});
    add(driver, PlatformsGiven{1});
    if (sets_data) add(driver, DataSet{.platform = 7, .has_data = true});
    add(driver, UnloadableAsked{});
    add(layer, LayerInitialised{.with_properties = true});
    add(layer, LayerCalled{Entry::clGetPlatformIDs});
    end(Entry::clGetPlatformIDs, 0);
    if (platforms != 0) add(host, PlatformSeen{driver, 7});
    add(host, PlatformsListed{.count = platforms});
  }
  void end_layer(int code = 0, bool in_deinit = true) {
    add(layer, LayerEnding{in_deinit});
    add(layer, LayerEnded{in_deinit, code});
  }
  void closed(std::initializer_list<Module> still_mapped = {}) {
    CloseEnded close{loader};
    for (const Module one : still_mapped) close.mapped.add(one);
    add(host, CloseBegan{loader});
    add(host, close);
  }
  void measure(Resource resource, std::uint64_t growth) {
    for (std::uint64_t cycle = 0; cycle < 6; ++cycle) add(host, Measured{resource, 100 + cycle * growth});
  }
  void exit() { add(host, ExitBegan{}); }
  void crash(Module in, FaultSite site = FaultSite::elsewhere) {
    add(in, Faulted{.signal = 11, .fatal = true, .site = site, .place = {in}});
    journal.ending = {.how = Ending::How::signalled, .status = 11};
  }
  void watch() { journal.header.watched = journal.header.blames_late_calls = true; }
  void call_late(Hook hook, bool is_after_loader, int code) {
    CalledLate late{.entry = Entry::clReleaseContext, .hook = hook, .owner = host, .count = 1};
    if (is_after_loader) late.finalised.add(loader);
    add(host, late);
    add(host, CallBegan{late.entry, host, loader});
    end(late.entry, code);
  }
  // The host acts as the loader of a real driver.
  void go_direct() {
    modules().edit(host).binding = Binding::direct;
    modules().edit(host).source = driver;
    modules().edit(driver).real = true;
    traits() = {DriverTrait::subject};
    add(host, ClaimRead{driver, true});
    add(host, PlatformSeen{driver, 7});
  }

  Journal journal;
  Module owner = Module::none;  // of the objects in the calls that follow
  const Module host = module(Role::host, "host");
  const Module loader = module(Role::loader, "loader");
  const Module layer = module(Role::layer, "layer");
  const Module driver = module(Role::driver, "driver");
};

}  // namespace clshutdown
