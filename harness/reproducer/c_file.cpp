#include "reproducer/c_file.hpp"

#include "protocol/capacities.hpp"
#include "protocol/object.hpp"
#include "protocol/step.hpp"
#include "text/compose.hpp"
#include "text/vocabulary.hpp"

namespace clshutdown::reproducer {
namespace {

std::string with_values(std::string line, const Variables& values) {
  for (std::size_t at = 0; (at = line.find('$', at)) != std::string::npos;) {
    const std::size_t length = line.find_first_not_of("abcdefghijklmnopqrstuvwxyz", at + 1) - at;
    const std::string& value = values.at(line.substr(at, length).substr(1));
    line.replace(at, length, value);
    at += value.size();
  }
  return line;
}

bool is_call(const std::string& word, char next) {
  return word.size() > 2 && word.starts_with("cl") && std::isupper(word[2]) != 0 && next == '(';
}

bool declares_handle(const Lines& words) {
  if (words.size() < 2) return false;
  const bool is_array_or_function = words[1].find_first_of("[(") != std::string::npos;
  return (words[0] == "void*" || handle_types().contains(words[0])) && !is_array_or_function;
}

Lines indented(Lines lines) {
  std::size_t depth = 0;
  for (std::string& line : lines) {
    const std::string code(trimmed(line));
    depth -= code.starts_with('}') ? 1 : 0;
    line = code.empty() ? "" : std::string(2 * depth, ' ') + code;
    depth += trimmed(code.substr(0, code.find("//"))).ends_with('{') ? 1 : 0;
  }
  return lines;
}

}  // namespace

void CFile::guard() {
  facts.insert("guarded");
  for (const Handle& handle : handles) facts.insert(handle.name);
}

bool CFile::holds(const std::string& condition) const {
  return condition.starts_with('!') ? !holds(condition.substr(1))
                                    : facts.contains(condition) || held.contains(condition);
}

const CFile::Handle* CFile::find(const std::string& name) const {
  return find_by(handles, &Handle::name, name);
}

Lines CFile::expand(std::string_view text) {
  Lines lines;
  for (const std::string& given : lines_of(text)) {
    std::string line(trimmed(given));
    if (line.starts_with('[')) {
      const Lines conditions = words_of(with_values(line.substr(1, line.find(']') - 1), values));
      if (!std::ranges::all_of(conditions, [&](const auto& one) { return holds(one); })) continue;
      line = trimmed(line.substr(line.find(']') + 1));
    }
    if (line.empty()) continue;
    const std::string filled = with_values(line, values);
    append(lines, line.starts_with('@') ? directive(words_of(filled.substr(1)))
                                        : statement(filled, line.find("$open") != std::string::npos));
  }
  return lines;
}

Lines CFile::statement(const std::string& line, bool opens_library) {
  if (is_finishing) return {line};
  const Lines words = words_of(line);
  if (!declares_handle(words)) return {with_index(line)};
  const std::string name = words[1].substr(0, words[1].find(';'));
  if (!find(name)) handles.push_back({words[0], name, opens_library});
  held.insert(name);
  return words.size() == 2 ? Lines{} : statement(line.substr(words[0].size() + 1), false);
}

Lines CFile::directive(const Lines& words) {
  const std::string& name = words.at(0);
  if (name == "release" && words.size() == 2) return let_go(words[1], true);
  if (name == "finish") return finish_queues(words.at(1));
  if (name == "retain") return retain(words.size() == 2 ? Lines{words[1]} : names_of<Object>());
  if (name == "forget") return let_go(words.at(1), false);
  if (name == "entry") return entry_call(words.at(1) == "held");
  if (name == "steps") return {"@steps"};
  Lines lines;
  if (name == "variables") {
    const std::string each = holds("several") ? compose("[{}]", max_platforms) : "";
    for (const Handle& one : handles)
      lines.push_back(compose("static {} {}{};", one.type, one.name, one.is_library ? "" : each));
  } else if (name == "uses") {
    const std::string number = values["n"];
    for (const StepDefinition& step : step_definitions) {
      values["n"] = compose("{}_{}", number, ordinal(step.id));
      const std::string& id = step_ids()[ordinal(step.id)];
      if (is_part_of_everything(step.id) && !is(step.id, StepClass::extension) && was_taken(id))
        append(lines, unless_held(id));
    }
    values["n"] = number;
  } else {
    lines = unless_held(name);
  }
  return lines;
}

// The client leaves out the uses that its device lacks, and so makes none of their own calls.
bool CFile::was_taken(const std::string& use) const {
  bool has_all = true;
  for (const std::string& line : lines_of(c_texts().at(use)))
    change_words(line, [&](const std::string& word, char next) {
      if (is_call(word, next) && !trimmed(line).starts_with('[')) has_all = has_all && holds("calls:" + word);
      return word;
    });
  return has_all || !holds("reached");
}

Lines CFile::unless_held(const std::string& name) {
  if (!holds("guarded") || !find(name)) return held.contains(name) ? Lines{} : expand(c_texts().at(name));
  const std::string lacks = with_index("!" + name);
  Lines lines = expand(c_texts().at(name));
  if (lines.size() == 1)
    return {lines[0].starts_with("if (") ? compose("if ({} && {}", lacks, lines[0].substr(4))
                                         : compose("if ({}) {}", lacks, lines[0])};
  lines.insert(lines.begin(), compose("if ({}) {{", lacks));
  lines.emplace_back("}");
  return lines;
}

Lines CFile::finish_queues(const std::string& prefix) {
  Lines lines;
  for (const Handle& one : std::vector(handles))
    if (one.name.starts_with(prefix))
      append(lines,
             expand(compose("[{0} !guarded] clFinish({0});\n[guarded] if ({0}) clFinish({0});", one.name)));
  return lines;
}

// Each of these objects that it holds gets a second handle, which `release all` releases.
Lines CFile::retain(const Lines& names) {
  Lines lines;
  for (const std::string& name : names) {
    if (!holds(name) || name == name_of(Object::platform)) continue;
    const std::string type = find(name)->type;
    append(lines, expand(compose("{0} retained_{1}$n = {1};\n{2}({1});", type, name,
                                 handle_types().at(type).retainer)));
  }
  return lines;
}

// "everything" goes as in `release all`: first what the `use` steps have made, then children before parents.
Lines CFile::let_go(const std::string& name, bool releases) {
  std::vector<Handle> chosen;
  std::copy_if(handles.rbegin(), handles.rend(), std::back_inserter(chosen), [&](const Handle& one) {
    return holds(one.name) && (name == "everything" ? !one.is_library : name == one.name);
  });
  const auto rank = [](const Handle& one) {
    const std::optional<Object> object = find_named<Object>(one.name);
    return object ? ordinal(*object) : objects.size();
  };
  std::ranges::stable_sort(chosen, std::greater(), rank);
  Lines lines;
  for (const Handle& one : chosen) {
    const std::string releaser =
        handle_types().contains(one.type) ? handle_types().at(one.type).releaser : "";
    if (releases && one.name == name_of(Object::platform)) continue;
    held.erase(one.name);
    if (releases && !releaser.empty())
      append(lines, expand(compose("[!guarded] {0}({1});\n[guarded] if ({1}) {0}({1}), {1} = NULL;", releaser,
                                   one.name)));
    else if (holds("several") && !one.is_library && !is_in_loop)
      append(lines, expand(compose("[guarded] for (int p = 0; p < $most; ++p) {}[p] = NULL;", one.name)));
    else
      append(lines, expand(compose("[guarded] {} = NULL;", one.name)));
  }
  return lines;
}

// As the clients make it: with the objects that they hold, and nothing for the rest.
Lines CFile::entry_call(bool passes_objects) {
  const auto named = std::ranges::find_if(exported_entries, [&](const EntryInfo& info) {
    return info.name == values["entry"] && info.since <= 300;
  });
  if (named == exported_entries.end())
    return {"// The suite makes these calls from its table of entry points."};
  Lines arguments;
  for (const std::string& type : parameters_of(named->entry)) {
    const bool is_list = type.starts_with("const cl_") && type.ends_with('*');
    const auto handle = handle_types().find(is_list ? type.substr(6, type.size() - 7) : type);
    if (handle != handle_types().end() && passes_objects && holds(handle->second.object))
      arguments.push_back((is_list ? "&" : "") + handle->second.object);
    else if (handle != handle_types().end() || type.find('*') != std::string::npos)
      arguments.emplace_back("NULL");
    else
      arguments.emplace_back(type == "cl_uint" && passes_objects ? "1" : "0");
  }
  return expand(compose("{}({});", named->name, join(arguments, ", ")));
}

std::string CFile::with_index(const std::string& line) const {
  return change_words(line, [&](const std::string& word, char next) {
    const bool is_array = holds("several") && find(word) && !find(word)->is_library;
    return !is_array || next == '[' ? word : word + (is_in_loop ? "[p]" : "[0]");
  });
}

Lines CFile::on_each_platform(std::string_view text) {
  is_in_loop = true;
  Lines lines = expand(text);
  is_in_loop = false;
  if (!holds("several") || lines.empty() || lines[0].starts_with("//")) return lines;
  lines.insert(lines.begin(), "for (cl_uint p = 0; p < platforms; ++p) {");
  lines.emplace_back("}");
  return lines;
}

std::string CFile::finish(const Lines& functions) {
  std::set<std::string> seen;
  Lines lines;
  const auto put_in_front = [&](Lines more) {
    for (std::string& line : more)
      line = change_words(line, [&](const std::string& word, char next) {
        const bool is_looked_up = is_call(word, next) && (holds("opened") || holds("direct"));
        seen.insert({word, is_call(word, next) ? "CL_API_CALL" : "", is_looked_up ? "CL" : ""});
        if (is_call(word, next) && !is_looked_up) imports.insert(word);
        return is_looked_up ? compose("CL({})", word) : word;
      });
    lines.insert(lines.begin(), more.begin(), more.end());
  };
  put_in_front(functions);
  is_finishing = true;
  for (auto row = c_words().rbegin(); row != c_words().rend(); ++row) {
    if (!row->words.empty() &&
        std::ranges::none_of(row->words, [&](const auto& word) { return seen.contains(word); }))
      continue;
    put_in_front(expand(row->text));
  }
  return std::string(trimmed(join(indented(lines), "\n"))) + "\n";
}

}  // namespace clshutdown::reproducer
