#include "journal/journal_json.hpp"

#include "journal/describe.hpp"
#include "journal/fields.hpp"
#include "text/json_keys.hpp"

namespace clshutdown {

static void list_keys(Keys& keys, ModuleInfo& module) {
  keys.required("id", module.key);
  keys.required("role", module.role);
  keys.required("name", module.name);
  keys.required("path", module.path);
  keys.required("real", module.real);
  if (module.role == Role::driver) keys.optional("traits", module.driver);
  if (module.role == Role::layer) keys.optional("traits", module.layer);
  if (module.role == Role::loader) {
    keys.optional("fingerprint", module.fingerprint);
    keys.optional("missing", module.missing);
    keys.optional("linked_in", module.linked_in);
  }
  if (is_client(module.role)) keys.optional("binding", module.binding);
  keys.if_set("fixture", module.is_fixture);
  keys.if_set("label", module.label);
  keys.if_set("broken_alone", module.broken_alone);
  if (module.broken_alone) keys.optional("found_alone", module.found_alone);
}

static void list_keys(Keys& keys, Header& header) {
  keys.required("os", header.system);
  keys.required("wine", header.wine);
  keys.required("switches", header.switches);
  keys.required("observed", header.observed);
  keys.optional("max_events", header.max_events);
  keys.optional("assume_unloadable", header.assume_unloadable);
  keys.optional("watched", header.watched);
  keys.optional("blames_late_calls", header.blames_late_calls);
  keys.optional("stand_in", header.stand_in);
  keys.optional("lacks", header.lacks);
  keys.optional("control_failure", header.control_failure);
  keys.optional("control_reports", header.control_reports);
  keys.optional("features", header.features.known);
  keys.optional("assertions", header.assertions);
  keys.if_set("failure_with_mocks", header.failure_with_mocks);
  keys.if_set("wrapped_loaders_findings", header.wrapped_loaders_findings);
  keys.if_set("usual_status", header.usual_status);
  if (!header.watched) return;
  keys.optional("provocation", header.provocation);
  keys.optional("is_one_of_many", header.is_one_of_many);
  keys.optional("had_usual_status", header.had_usual_status);
  keys.optional("new_output", header.new_output);
  keys.optional("unfollowed", header.unfollowed);
  keys.optional("was_ended_by_program", header.was_ended_by_program);
}

static void list_keys(Keys& keys, Ending& ending) {
  keys.required("ending", ending.how);
  keys.required("status", ending.status);
  keys.required("output", ending.output);
  keys.required("output_flooded", ending.output_flooded);
  keys.required("journal_flooded", ending.journal_flooded);
  keys.required("strays", ending.strays);
  keys.optional("output_unread", ending.output_unread);
}

Json json_of(const Header& header) {
  Json line{{"format", current_format}, {"modules", Json::array()}};
  for (const ModuleInfo& module : header.modules) {
    Json& object = line["modules"].emplace_back(Keys::write(module));
    if (is_client(module.role) || module.source != Module::none)
      object["source"] = header.modules[module.source].key;
    for (const auto& [offset, lines] : module.symbols)
      for (const SourceLine& one : lines)
        object["symbols"].push_back(
            {{"offset", offset}, {"function", one.function}, {"file", one.file}, {"line", one.line}});
  }
  line.update(Keys::write(header));
  return line;
}

Header read_header(const Json& line) {
  auto header = Keys::read<Header>(line);
  ModuleTable& modules = header.modules;
  for (const Json& object : line.at("modules")) {
    auto module = Keys::read<ModuleInfo>(object);
    for (const Json& one : object.value("symbols", Json::array()))
      module.symbols[one.at("offset")].push_back({one.at("function"), one.at("file"), one.at("line")});
    if (modules.with_key(module.key) != Module::none || module.key == modules[Module::none].key)
      throw InputError(compose("the id \"{}\" is taken", module.key.substr(0, 100)));
    modules.add(std::move(module));
  }
  for (const Json& object : line.at("modules"))
    modules.edit(parse_module_key(object.at("id"), modules)).source =
        parse_module_key(object.value("source", "none"), modules);
  return header;
}

Json json_of(const Event& event, const Header& header) {
  Json line = {{"kind", name_of(event.kind)}, {"module", header.modules[event.module].key}};
  if (event.thread != 0) line["thread"] = event.thread;
  for (const Field& field : fields_of(event.kind))
    line[field.name] = field.type.write(value_of(field, event), header.modules);
  if (is_routine(event)) line["routine"] = true;
  line["says"] = describe(event, header);
  return line;
}

// A field that is left out is zero, so that a kind can gain fields without a new format.
void read_event(const Json& line, Journal& journal) {
  const ModuleTable& modules = journal.header.modules;
  const auto kind = named_field<Kind>(line, "kind");
  Record record{};
  for (const Field& field : fields_of(kind))
    if (line.contains(field.name)) field.type.read(record.fields + field.offset, line[field.name], modules);
  if (!add_if_sound(journal, kind, parse_module_key(line.at("module"), modules), line.value("thread", 0U),
                    record.fields))
    throw InputError("this event does not fit the journal's header");
}

Json json_of(const Ending& ending, System system) {
  Json line = Keys::write(ending);
  line.update({{"checker_reports", Json::array()}, {"says", describe(ending, system)}});
  for (const CheckerReport& report : ending.checker_reports)
    line["checker_reports"].push_back({{"error", report.error}, {"function", report.function}});
  return line;
}

Ending read_ending(const Json& line) {
  auto ending = Keys::read<Ending>(line);
  for (const Json& report : line.value("checker_reports", Json::array()))
    ending.checker_reports.push_back({report.at("error"), report.at("function")});
  return ending;
}

}  // namespace clshutdown
