#include <cctype>

#include "rules/rule.hpp"
#include "scenario/checks.hpp"
#include "scenario/matrix.hpp"
#include "scenario/phrases.hpp"
#include "scenario/scenario_file.hpp"
#include "text/compose.hpp"

namespace clshutdown {
namespace {

constexpr std::size_t longest_id = 200;
constexpr std::size_t most_expanded_mebibytes = 64;

void check_id(const std::string& id) {
  const auto is_allowed = [](unsigned char letter) {
    return letter >= 0x80 || std::isalnum(letter) ||
           std::string_view("._-/+").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (id.empty() || id.size() > longest_id || id[0] == '-' || !std::ranges::all_of(id, is_allowed))
    throw InputError(
        compose("an id has 1 to {} letters, digits and . _ - / + and does not begin with -", longest_id));
}

class CaseReader {
 public:
  CaseReader(const toml::table& file, const Choice& values, System on)
      : scenario(file), choice(values), system(on) {}

  Case read() {
    read_description();
    read_mocks();
    name_libraries();
    const toml::node& host = required(scenario, "host");
    client_tables.insert(client_tables.begin(), &table_of(host));
    for (const Member member : result.client_members()) read_client(member);
    read_provocation();
    for (const Member member : result.client_members())
      at(table_for(member), [&] { check_client(result, member); });
    read_expectations();
    at(host, [&] { check_case(result); });
    return std::move(result);
  }

 private:
  // "KEY-linux" or "KEY-windows" replaces KEY there. The other system's is read too, for its mistakes.
  template <class Parse>
  auto for_system(const toml::table& table, const std::string& key, Parse parse) const {
    std::vector<decltype(parse(std::string()))> chosen;
    for (const std::string& variant : {key, key + "-linux", key + "-windows"}) {
      if (!table.contains(variant)) continue;
      decltype(chosen) values;
      each(table, variant, [&](const std::string& text) { values.push_back(parse(text)); });
      if (variant == key || variant.ends_with(name_of(system))) chosen = std::move(values);
    }
    return chosen;
  }

  template <class Take>
  void each(const toml::table& table, std::string_view key, Take take) const {
    if (const toml::node* node = table.get(key))
      for (const Filled& filled : choice.list(*node)) at(*filled.node, [&] { take(filled.text); });
  }

  Variables read_map(std::string_view key) const {
    Variables map;
    if (const toml::node* node = scenario.get(key))
      for (const auto& entry : table_of(*node))
        if (std::string value = choice.text(entry.second); !value.empty())
          map[at(entry.second, [&] { return choice.fill(entry.first.str()); })] = std::move(value);
    return map;
  }

  const toml::table& table_for(Member client) const {
    return *client_tables[&result.client(client) - result.clients.data()];
  }

  void read_description() {
    const toml::node& id = required(scenario, "id");
    result.id = string_of(id) + choice.suffix;
    at(id, [&] { check_id(string_of(id)), check_id(result.id); });
    result.summary = string_of(required(scenario, "summary"));
    each(scenario, "origin", [&](const std::string& origin) { result.origins.push_back(origin); });
    each(scenario, "related", [&](const std::string& report) { result.related.push_back(report); });
    each(scenario, "os", [&](const std::string& os) {
      result.systems =
          parse_named<System>("os", os) == System::on_linux ? Systems::linux_only : Systems::windows_only;
      result.why = string_of(required(scenario, "why"));
    });
  }

  void read_mocks() {
    const auto add_driver = [&](const std::string& text) {
      result.drivers.push_back(parse_traits<DriverTrait>(text));
      check_drivers(result.drivers);
    };
    if (scenario.contains("drivers"))
      each(scenario, "drivers", add_driver);
    else if (scenario["matrix"]["driver"])
      add_drivers_of_axis(add_driver);
    else
      add_driver("icd2");
    each(scenario, "layers", [&](const std::string& text) {
      result.layers.push_back(parse_traits<LayerTrait>(text));
      check_layers(result.layers);
    });
    each(scenario, "copy", [&](const std::string& text) { result.copy = parse_named<Copy>("copy", text); });
    result.variables = read_map("env");
    if (const toml::node* env = scenario.get("env")) at(*env, [&] { check_variables(result.variables); });
  }

  template <class Add>
  void add_drivers_of_axis(Add add) const {
    const auto value = choice.values.find("driver");
    if (value == choice.values.end())
      throw error_at(scenario.get("matrix")->source(),
                     "the values of the driver axis must be strings or lists");
    for (const Filled& filled : choice.list(*value->second)) at(*filled.node, [&] { add(filled.text); });
  }

  void name_libraries() {
    const toml::node* libraries = scenario.get("library");
    if (!libraries) return;
    for (const auto& [name, node] : in_file_order(table_of(*libraries))) {
      if (result.clients.size() > max_libraries)
        throw error_at(node->source(), compose("a scenario has at most {} libraries", max_libraries));
      if (words_of(name) != std::vector{name} || name.find('{') != std::string::npos ||
          is_reserved_name(name) || name == "extensions")
        throw error_at(node->source(), compose("a library cannot be named \"{}\"", name));
      result.clients.push_back({.name = name});
      client_tables.push_back(&table_of(*node));
    }
  }

  void read_client(Member member) {
    const toml::table& table = table_for(member);
    Client& client = result.client(member);
    std::vector<std::string> keys;
    keys.reserve(hooks.size());
    for (const auto& hook : hooks) keys.push_back(hook_key(member.role, hook.id));
    keys.insert(keys.end(), {"file", "loader", "links", "links-linux", "links-windows"});

    for (const auto& entry : in_file_order(table)) {
      const std::string key = at(*entry.second, [&] { return choice.fill(entry.first); });
      const auto index = static_cast<std::size_t>(std::ranges::find(keys, key) - keys.begin());
      if (index == keys.size()) throw error_at(entry.second->source(), unknown("key", key, keys).what());
      if (index >= hooks.size()) continue;
      each(table, entry.first,
           [&](const std::string& text) { client.scripts[index].push_back(parse_step(text, result)); });
      at(*entry.second, [&] { check_script(client.scripts[index], member, hooks[index].id); });
    }
    client.links =
        for_system(table, "links", [&](const std::string& name) { return parse_member(name, result); });
    each(table, "file", [&](const std::string& text) {
      if (text != "subject") throw unknown("file", text, {"subject"});
      if (table.size() != 1)
        throw InputError(
            "a client whose file is the subject has no other key, since it brings its own links and code");
      client.is_subject = true;
    });
    if (client.is_subject) return parse_binding("opened", client, result);
    infer_binding(client);
    each(table, "loader", [&](const std::string& text) { parse_binding(text, client, result); });
    if (client.binding == Binding::linked && !client.links_to(client.source))
      client.links.push_back(client.source);
    if (member == the_host &&
        (client[Hook::run].empty() || !is(client[Hook::run].back().op, StepClass::ending)))
      client[Hook::run].push_back({Op::return_from_main});
  }

  void infer_binding(Client& client) const {
    if (client.links_to(the_loader)) return parse_binding("linked", client, result);
    if (client.links_to(the_copy)) return parse_binding("linked copy", client, result);
    for (const Steps& script : client.scripts)
      if (std::ranges::any_of(script, needs_loader)) return parse_binding("opened", client, result);
  }

  // A library or program gets the real drivers, unless the scenario names others.
  void read_provocation() {
    if (result.subject_client() != nobody && !scenario.contains("drivers") && !scenario["matrix"]["driver"])
      result.drivers = {{DriverTrait::subject}};
    each(scenario, "provocation", [&](const std::string& text) {
      result.provocation = parse_named<Provocation>("provocation", text);
      if (result.subject_client() == nobody)
        throw InputError("a provocation needs a client with file = \"subject\"");
      if (result.provocation == Provocation::poison && !result.runs_program())
        throw InputError("beside a library, what is freed is always poisoned");
    });
  }

  void read_expectations() {
    each(scenario, "needs",
         [&](const std::string& need) { result.needs.add(parse_named<Feature>("feature", need)); });
    each(scenario, "excuses",
         [&](const std::string& step) { result.excuses.push_back(parse_step(step, result)); });
    each(scenario, "level",
         [&](const std::string& level) { result.crash_level = parse_named<CrashLevel>("level", level); });
    each(scenario, "expect", [&](const std::string& rule) {
      const std::vector<std::string> allowed = rule_ids(RuleClass::client_may_declare);
      if (!contains(allowed, rule)) throw unknown("rule for clients", rule, allowed);
      result.expects.push_back(rule);
    });
    result.order =
        for_system(scenario, "order", [&](const std::string& text) { return parse_mark(text, result); });
    if (const toml::node* blames = scenario.get("blames-late-calls")) {
      if (!blames->is_boolean()) throw error_at(blames->source(), "true or false is expected here");
      result.blames_late_calls = blames->value_or(false);
    }
    result.shows = read_map("shows");
    result.asserts = read_map("asserts");
  }

  const toml::table& scenario;
  const Choice& choice;
  System system;
  Case result;
  std::vector<const toml::table*> client_tables;
};

}  // namespace

std::vector<Case> read_scenario(std::string_view text, const std::string& file_name, System system) {
  const toml::table scenario = parse_toml(text, file_name);
  check_format(scenario, 1);
  allow_only(scenario, {"format",     "id",          "summary",       "origin",  "os",
                        "why",        "matrix",      "except",        "drivers", "layers",
                        "copy",       "env",         "needs",         "level",   "expect",
                        "order",      "order-linux", "order-windows", "shows",   "host",
                        "library",    "related",     "excuses",       "asserts", "blames-late-calls",
                        "provocation"});
  std::vector<Case> cases;
  for_each_choice(scenario, [&](const Choice& choice) {
    // Each case is read from the whole file, and may keep most of it.
    if (cases.size() * text.size() > most_expanded_mebibytes << 20U)
      throw error_at(scenario.source(),
                     compose("the file's size times its number of cases is past the limit of {} MiB",
                             most_expanded_mebibytes));
    cases.push_back(CaseReader(scenario, choice, system).read());
  });
  if (cases.empty()) throw error_at(scenario.get("except")->source(), "this leaves no case");
  return cases;
}

}  // namespace clshutdown
