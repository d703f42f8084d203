#include "reproducer/program.hpp"

#include <charconv>
#include <utility>

#include "protocol/workload.hpp"
#include "reproducer/c_file.hpp"
#include "scenario/phrases.hpp"
#include "text/compose.hpp"

namespace clshutdown::reproducer {
namespace {

using Place = std::pair<Hook, std::uint32_t>;

// For a // comment or a string, which a backslash, a quotation mark or a trigraph could end or prolong.
std::string as_comment(std::string text) {
  std::ranges::replace_if(
      text,
      [](unsigned char letter) { return letter < ' ' || letter > '~' || std::strchr("\\\"?$", letter); },
      '_');
  return text;
}

// The source of a kernel as a string of C, with a line for each of its own.
std::string kernel_literal(const char* source) {
  std::string literal = R"("#define SALT 0\n")";
  for (const std::string& line : lines_of(source)) {
    literal += "\n    \"";
    for (const char letter : line)
      literal += letter == '"' || letter == '\\' ? std::string{'\\', letter} : std::string{letter};
    literal += "\\n\"";
  }
  return literal;
}

// The code that the finding's call should have returned. It comes from a stored file, and becomes C as a
// number only.
std::optional<int> due_code(const Finding& finding) {
  const std::string text = value_in(finding.details, "due");
  if (text.empty()) return std::nullopt;
  int code = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), code);
  if (error != std::errc() || end != text.data() + text.size())
    throw InputError(
        compose("the detail \"due\" of a finding must be a number, and is \"{}\"", one_line(text)));
  return code;
}

// Writes the file of one client, and that of the calls which an adapter makes for it.
class ClientWriter {
 public:
  ClientWriter(const Case& of, Member who, const History& seen, const Finding* found,
               const SubjectOptions& options)
      : definition(of),
        member(who),
        client(of.client(who)),
        history(seen),
        finding(found),
        module(seen.modules.with_key(who.key())) {
    prepare(own, member, options);
    prepare(adapters, client.binding == Binding::via ? client.source : member, options);
    for (const Event& event : history.events) note_facts(event);
  }

  void write(Program& program) {
    if (!follow_journal()) {
      own.guard(), adapters.guard();
      for (auto& [place, lines] : texts) lines = text_at(place);
    }
    Lines functions;
    for (auto hook = hooks.rbegin(); hook != hooks.rend(); ++hook)
      append(functions, function_for(hook->id, program));
    program.files[target_of(definition, member) + ".c"] = own.finish(functions);
    program.imports[target_of(definition, member)].merge(own.imports);
    if (adapted.empty()) return;
    Lines calls;
    for (const auto& [place, lines] : adapted) append(calls, lines);
    program.files[compose("{}.for.{}.c", target_of(definition, client.source),
                          identifier_of(definition, member))] = adapters.finish(calls);
    program.imports[target_of(definition, client.source)].merge(adapters.imports);
  }

 private:
  std::string file_of(Member library) const {
    if (library.role == Role::loader) return library == the_copy ? "LOADER_COPY" : "LOADER";
    if (library.role == Role::driver) return "DRIVER";
    const std::string name = target_of(definition, library);
    return history.header.system == System::on_linux ? compose("\"./{}.so\"", name)
                                                     : compose("\"{}.dll\"", name);
  }

  bool may_repeat() const {
    std::size_t calls = 0;
    for (const Client& one : definition.clients) calls += one.count_steps(Op::call, member);
    return calls > 1 || (calls == 1 && definition.has_step(StepClass::loop));
  }

  void prepare(CFile& file, Member caller, const SubjectOptions& options) const {
    const Client& bound = definition.client(caller);
    const bool on_linux = history.header.system == System::on_linux;
    const bool is_real = definition.has_real(Role::driver);
    const bool has_several =
        definition.drivers.size() > 1 ||
        (!definition.drivers.empty() && definition.drivers[0].has(DriverTrait::two_platforms));
    file.facts = {on_linux ? "linux" : "windows",
                  name_of(bound.binding),
                  name_of(member.role),
                  may_repeat() ? "again" : "",
                  has_several && bound.binding != Binding::direct ? "several" : "",
                  is_real && options.platform != 0 ? "other_platform" : "",
                  is_real && options.device != 0 ? "other_device" : ""};
    for (const auto& hook : hooks)
      if (!client[hook.id].empty()) file.facts.insert(hook_ids()[ordinal(hook.id)]);
    for (const StepDefinition& step : step_definitions)
      if (client.count_steps(step.id) != 0) file.facts.insert("takes:" + step_ids()[ordinal(step.id)]);
    Lines words;
    for (const std::uint32_t word : spir_v_module) words.push_back(std::to_string(word));
    file.values = {{"self", identifier_of(definition, member)},
                   {"source", bound.source == nobody ? "" : file_of(bound.source)},
                   {"open", on_linux ? "dlopen" : "LoadLibraryA"},
                   {"flags", on_linux ? ", RTLD_NOW" : ""},
                   {"close", on_linux ? "dlclose" : "FreeLibrary"},
                   {"symbol", on_linux ? "dlsym" : "(void*)GetProcAddress"},
                   {"options", definition.has_step(Op::avoid_caches) ? "fresh_options()" : "\"\""},
                   {"platform", std::to_string(options.platform)},
                   {"device", std::to_string(options.device)},
                   {"most", std::to_string(max_platforms)},
                   {"devices", std::to_string(max_devices)},
                   {"items", std::to_string(work_items)},
                   {"kernel", kernel_literal(kernel_source)},
                   {"printing", kernel_literal(printing_source)},
                   {"round", CLSHUTDOWN_TEXT_OF(CLSHUTDOWN_ROUND)},
                   {"spirv", join(words, ", ")}};
  }

  void note_facts(const Event& event) {
    const bool is_wrong = finding && event.at == finding->event;
    const auto* step = is_wrong ? history.step_around(event) : history.around(event).step;
    if (!step || step->module != module) return;
    std::set<std::string>& facts = facts_at[{step->hook, step->position}];
    facts.insert("reached");
    if (const auto* call = event.as<CallBegan>())
      facts.insert(compose("calls:{}", info_of(call->entry).name));
    if (const auto* list = event.as<PlatformsListed>())
      facts.insert(list->count > 0 && !history.during_exit(event) ? "listed" : "unlisted");
    const bool found_no_function =
        event.as<CallEnded>() && event.as<CallEnded>()->code <= runtime_loader_errors;
    if (event.as<StepMissed>() || event.as<Lacked>() || event.as<ReleaseDropped>() ||
        event.as<OpenFailed>() || found_no_function)
      missed[{step->hook, step->position}] = as_comment(history.says(event));
    if (!is_wrong) return;
    facts.insert("wrong");
    for (const Call& call : history.calls) {
      const bool began_in_step =
          call.began->at >= step->at && call.began->at <= event.at && call.began->thread == event.thread;
      const bool led_to_event = !call.ended || call.ended->at + 1 >= event.at || event.as<PlatformsListed>();
      if (began_in_step && led_to_event) wrong_entry = &call.entry();
    }
  }

  // Steps are numbered as the file has them, from the last hook up.
  std::size_t number_of(Place place) const {
    std::size_t number = place.second + 1;
    for (const auto& hook : hooks)
      if (hook.id > place.first) number += client[hook.id].size();
    return number;
  }

  Lines expand_step(CFile& file, Place place) {
    const Step& step = client[place.first][place.second];
    std::set<std::string> facts = facts_at[place];
    if (facts.contains("unlisted")) facts.erase("listed");
    if (client.links_to(step.library)) facts.insert("links");
    const std::set<std::string> earlier = file.facts;
    file.facts.merge(facts);
    const std::string phrase = spell_step(step.op, step.number, "");
    file.values["operand"] =
        trimmed(phrase.substr(std::min(phrase.size(), std::strlen(definition_of(step.op).name))));
    file.values["entry"] =
        file.facts.contains("wrong") && wrong_entry ? wrong_entry->name : file.values["operand"];
    file.values["n"] = std::to_string(number_of(place));
    file.values["number"] = std::to_string(step.number);
    file.values["library"] = step.library == nobody ? "" : identifier_of(definition, step.library);
    file.values["file"] = step.library == nobody ? "" : file_of(step.library);
    const bool is_per_platform = is(step.op, StepClass::per_platform);
    Lines lines;
    if (is(step.op, StepClass::opencl)) lines = file.expand("@open_loader");
    if (is_per_platform && !is(step.op, StepClass::releases)) append(lines, file.expand("@platform"));
    const char* text = c_texts().at(step_ids()[ordinal(step.op)]);
    append(lines, is_per_platform ? file.on_each_platform(text) : file.expand(text));
    file.facts = earlier;
    return lines;
  }

  Lines text_at(Place place) {
    if (missed.contains(place)) return {"// The suite left this out: " + missed[place]};
    if (client.binding != Binding::via || !is(client[place.first][place.second].op, StepClass::opencl))
      return expand_step(own, place);
    own.values["n"] = std::to_string(number_of(place));
    Lines& function = adapted[place] = {"", own.expand("void $self_step_$n(void) {").at(0)};
    append(function, expand_step(adapters, place));
    function.emplace_back("}");
    return own.expand("@ask_adapter");
  }

  // Takes the steps in the order in which they happened. Returns false if what the client holds is not the
  // same each time that it takes a step.
  bool follow_journal() {
    bool is_steady =
        history.ended_as_planned() || !(may_repeat() || client.count_steps(StepClass::loop) != 0);
    for (const Event& event : history.events) {
      if (event.module == module && event.as<Finalised>()) own.start_afresh(), adapters.start_afresh();
      const auto* step = event.as<StepTaken>();
      if (!step || step->module != module) continue;
      const Steps& script = client[step->hook];
      if (step->position >= script.size() || script[step->position].op != step->op)
        throw InputError(compose("the journal of \"{}\" has a step \"{}\" that its scenario lacks",
                                 definition.id, name_of(step->op)));
      const Place place{step->hook, step->position};
      const auto calls_here = [&] { return adapted.contains(place) ? adapted.at(place) : Lines{}; };
      const Lines earlier_calls = calls_here();
      const auto [text, is_first] = texts.try_emplace(place);
      const Lines earlier = std::exchange(text->second, text_at(place));
      is_steady = is_steady && (is_first || (earlier == text->second && earlier_calls == calls_here()));
    }
    for (const auto& hook : hooks)
      for (Place place{hook.id, 0}; place.second < client[hook.id].size(); ++place.second)
        if (!texts.contains(place)) texts[place] = text_at(place);
    return is_steady;
  }

  void mark_finding(Lines& lines, Program& program) const {
    const auto has = [&](const std::string& part) {
      return std::find_if(lines.rbegin(), lines.rend(),
                          [&](const std::string& one) { return one.find(part) != std::string::npos; });
    };
    auto line = wrong_entry ? has(wrong_entry->name + std::string("(")) : lines.rend();
    const std::optional<int> due = due_code(*finding);
    const bool is_bare_call = line != lines.rend() && !line->starts_with("if (");
    if (due && is_bare_call) {
      const std::string call = line->substr(0, line->size() - 1);
      const std::string answer = wrong_entry->result == Result::OBJECT
                                     ? compose("({}&code), code)", call.substr(0, call.rfind("NULL")))
                                     : call;
      *line = compose("if ({} != {}) fail(\"{} should give {}\");", answer, *due, wrong_entry->name, *due);
    }
    program.checks_answer = has("fail(") != lines.rend();
    if (line == lines.rend()) line = has(";");
    (line == lines.rend() ? lines.back() : *line) += "  // <- " + as_comment(finding->message);
  }

  Lines steps_of(Hook hook, Program& program) {
    Lines all;
    for (Place place{hook, 0}; place.second < client[hook].size(); ++place.second) {
      const Step& step = client[hook][place.second];
      const std::string library = step.library == nobody ? "" : identifier_of(definition, step.library);
      Lines lines = texts[place];
      const auto is_comment = [](const std::string& line) { return line.starts_with("//"); };
      program.lacks_steps |= step.op == Op::sweep || std::ranges::any_of(lines, is_comment);
      if (!is(step.op, StepClass::loop))
        lines.insert(lines.begin(),
                     compose("// {}. {}", number_of(place), spell_step(step.op, step.number, library)));
      if (facts_at[place].contains("wrong"))
        mark_finding(adapted.contains(place) ? adapted[place] : lines, program);
      append(all, lines);
    }
    return all;
  }

  // Whether the hook needs a function even if it has no steps.
  bool is_needed(Hook hook) const {
    const auto is_armed_at_load = [&](const auto& one) {
      return is(one.id, HookClass::armed_at_load) && !client[one.id].empty();
    };
    const auto calls_this = [&](const Client& one) { return one.count_steps(Op::call, member) != 0; };
    if (hook == Hook::constructor) return std::ranges::any_of(hooks, is_armed_at_load);
    return hook == Hook::run && std::ranges::any_of(definition.clients, calls_this);
  }

  Lines function_for(Hook hook, Program& program) {
    if (client[hook].empty() && !is_needed(hook)) return {};
    const Lines frame = own.expand(c_texts().at("hook:" + hook_ids()[ordinal(hook)]));
    Lines lines{""};
    for (const std::string& line : frame) {
      append(lines, line == "@steps" ? steps_of(hook, program) : Lines{line});
      if (line == "@steps" && &line + 1 != &frame.back()) lines.emplace_back();
    }
    return lines;
  }

  const Case& definition;
  Member member;
  const Client& client;
  const History& history;
  const Finding* finding;
  Module module;
  CFile own;
  CFile adapters;
  std::map<Place, std::set<std::string>> facts_at;
  std::map<Place, std::string> missed;
  std::map<Place, Lines> texts;
  std::map<Place, Lines> adapted;  // whole functions
  const EntryInfo* wrong_entry = nullptr;
};

}  // namespace

std::string identifier_of(const Case& definition, Member client) {
  std::string name = definition.name(client);
  const bool is_plain = name.size() < 32 && name[0] >= 'a' &&
                        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string::npos;
  std::ranges::replace(name, '-', '_');
  return is_plain && !matches("library?", name) ? name : client.key();
}

std::string target_of(const Case& definition, Member member) {
  return member.role == Role::library ? "library-" + identifier_of(definition, member) : member.key();
}

Program write_program(const Evidence& evidence, const Finding* finding, const SubjectOptions& options) {
  const Case& definition = evidence.scenario.value();
  const History history(evidence.journal);
  Program program;
  for (const Member member : definition.client_members())
    ClientWriter(definition, member, history, finding, options).write(program);
  return program;
}

}  // namespace clshutdown::reproducer
