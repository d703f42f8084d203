#include "scenario/matrix.hpp"

#include <algorithm>
#include <cctype>
#include <cstring>

#include "journal/step_words.hpp"
#include "text/compose.hpp"
#include "text/words.hpp"

namespace clshutdown {
namespace {

constexpr std::size_t longest_filled_string = 4096;

struct Value {
  std::string label;
  std::vector<std::pair<std::string, const toml::node*>> names;
};
using Axis = std::vector<Value>;

std::string label_of(const std::string& value) {
  std::string label = join(words_of(value), "-");
  const auto is_odd = [](unsigned char letter) {
    return letter < 0x80 && !std::isalnum(letter) && letter != '_';
  };
  std::ranges::replace_if(label, is_odd, '-');
  return label.empty() ? "none" : label;
}

// The steps of the class `use`, labelled with what they use.
const toml::table& every_use() {
  static const toml::table table = [] {
    toml::table uses;
    for (const StepDefinition& step : step_definitions)
      if (is(step.id, StepClass::use))
        uses.insert(std::string_view(step.name).substr(std::strlen("use ")), step.name);
    return uses;
  }();
  return table;
}

// Each point at which a thread can be stopped.
const toml::array& every_point() {
  static const toml::array points = [] {
    toml::array all;
    for (const std::uint32_t point : operands_of(Op::stop_workers)) all.push_back(std::to_string(point));
    return all;
  }();
  return points;
}

// An axis is a list of strings, or a table from labels to strings, lists or tables of those.
Axis read_axis(const std::string& name, const toml::node& node) {
  if (node.value<std::string>() == "every use") return read_axis(name, every_use());
  if (node.value<std::string>() == "every point") return read_axis(name, every_point());
  Axis axis;
  if (!node.is_table())
    for (const toml::node* value : elements_of(node))
      axis.push_back({label_of(string_of(*value)), {{name, value}}});
  else
    for (const auto& [label, value] : in_file_order(*node.as_table())) {
      axis.push_back({label_of(label), {}});
      if (!value->is_table())
        axis.back().names.emplace_back(name, value);
      else
        for (const auto& [field, part] : *value->as_table())
          axis.back().names.emplace_back(compose("{}.{}", name, field.str()), &part);
    }
  if (axis.empty()) throw error_at(node.source(), compose("the axis \"{}\" has no values", name));
  return axis;
}

}  // namespace

std::string Choice::fill(std::string_view text) const {
  std::string filled;
  for (std::size_t open = 0; (open = text.find('{')) != std::string_view::npos;) {
    const std::size_t close = text.find('}', open);
    if (close == std::string_view::npos) break;
    const std::string name(text.substr(open + 1, close - open - 1));
    const auto value = values.find(name);
    if (value == values.end()) {
      std::vector<std::string> names;
      for (const auto& entry : values) names.push_back(entry.first);
      throw unknown("axis", name, names);
    }
    filled.append(text.substr(0, open)).append(string_of(*value->second));
    if (filled.size() > longest_filled_string)
      throw InputError(compose("this string grows past the limit of {} bytes", longest_filled_string));
    text.remove_prefix(close + 1);
  }
  return filled.append(text);
}

std::string Choice::text(const toml::node& node) const {
  return at(node, [&] { return fill(string_of(node)); });
}

std::vector<Filled> Choice::list(const toml::node& node) const {
  constexpr std::size_t longest_list = 1000;
  std::vector<Filled> filled;
  for (const toml::node* element : elements_of(node)) {
    const std::string raw = string_of(*element);
    const auto whole = raw.starts_with('{') && raw.ends_with('}') ? values.find(raw.substr(1, raw.size() - 2))
                                                                  : values.end();
    for (const toml::node* part : elements_of(whole == values.end() ? *element : *whole->second))
      if (std::string one = text(*part); !one.empty()) filled.push_back({std::move(one), part});
    if (filled.size() > longest_list)
      throw error_at(node.source(), compose("this list grows past the limit of {} elements", longest_list));
  }
  return filled;
}

void for_each_choice(const toml::table& scenario, const std::function<void(const Choice&)>& visit) {
  std::vector<Axis> axes;
  std::size_t count = 1;
  if (const toml::node* matrix = scenario.get("matrix"))
    for (const auto& [name, node] : in_file_order(table_of(*matrix))) {
      axes.push_back(read_axis(name, *node));
      count *= axes.back().size();
      if (count > most_cases_in_a_scenario || axes.size() > most_axes)
        throw error_at(node->source(), compose("the matrix is past the limit of {} cases or {} axes",
                                               most_cases_in_a_scenario, most_axes));
    }
  std::map<const toml::node*, bool> exceptions;
  if (const toml::node* except = scenario.get("except"))
    for (const toml::node* pattern : elements_of(*except)) exceptions[pattern] = false;

  for (std::size_t number = 0; number < count; ++number) {
    Choice choice;
    std::size_t period = count;
    for (const Axis& axis : axes) {
      period /= axis.size();
      const Value& value = axis[number / period % axis.size()];
      choice.suffix += "/" + value.label;
      choice.values.insert(value.names.begin(), value.names.end());
    }
    bool excepted = false;
    for (auto& [pattern, used] : exceptions)
      if (matches("/" + string_of(*pattern), choice.suffix)) excepted = used = true;
    if (!excepted) visit(choice);
  }
  for (const auto& [pattern, used] : exceptions)
    if (!used)
      throw error_at(pattern->source(), compose("\"{}\" matches no case of the matrix", string_of(*pattern)));
}

}  // namespace clshutdown
