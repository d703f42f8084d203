#include "reproducer/c_texts.hpp"

namespace clshutdown::reproducer {

const std::map<std::string, const char*>& c_texts() {
  static const std::map<std::string, const char*> texts{
#define CLSHUTDOWN_PART(name, c_text) {#name, c_text},
#define CLSHUTDOWN_WORD(words, c_text)
#include "reproducer/c_parts.inc"
#define CLSHUTDOWN_OBJECT(id, name, creator, retainer, releaser, classes, sentence, c_text) {#id, c_text},
#include "protocol/objects.inc"
#define CLSHUTDOWN_STEP(id, phrase, operand, classes, sentence, c_text) {#id, c_text},
#include "protocol/steps.inc"
#define CLSHUTDOWN_HOOK(id, name, classes, sentence, c_text) {"hook:" #id, c_text},
#include "protocol/hooks.inc"
  };
  return texts;
}

const std::vector<Word>& c_words() {
  static const std::vector<Word> rows{
#define CLSHUTDOWN_PART(name, c_text)
#define CLSHUTDOWN_WORD(words, c_text) {words_of(words), c_text},
#include "reproducer/c_parts.inc"
  };
  return rows;
}

const Lines& step_ids() {
  static const Lines ids{
#define CLSHUTDOWN_STEP(id, phrase, operand, classes, sentence, c_text) #id,
#include "protocol/steps.inc"
  };
  return ids;
}

const Lines& hook_ids() {
  static const Lines ids{
#define CLSHUTDOWN_HOOK(id, name, classes, sentence, c_text) #id,
#include "protocol/hooks.inc"
  };
  return ids;
}

Lines parameters_of(Entry entry) {
  static const std::map<Entry, const char*> lists{
#define CLSHUTDOWN_ENTRY(slot, since, result, type, name, parameters, arguments) {Entry::name, #parameters},
#include "protocol/entry_points.inc"
  };
  Lines types;
  std::string parameter;
  int depth = 0;
  for (const char letter : std::string_view(lists.at(entry)).substr(1)) {
    depth += letter == '(' ? 1 : letter == ')' ? -1 : 0;
    if (depth < 0 || (depth == 0 && letter == ',')) {
      if (parameter != "void" && !parameter.empty())
        types.emplace_back(trimmed(parameter.substr(0, parameter.rfind(' '))));
      parameter.clear();
    } else {
      parameter += letter;
    }
  }
  return types;
}

const std::map<std::string, HandleType>& handle_types() {
  static const std::map<std::string, HandleType> types{
      {"cl_platform_id", {"platform"}},
#define CLSHUTDOWN_OBJECT(id, name, creator, retainer, releaser, classes, sentence, c_text) \
  {parameters_of(Entry::releaser).at(0), {#id, #retainer, #releaser}},
#include "protocol/objects.inc"
  };
  return types;
}

std::string change_words(const std::string& line,
                         const std::function<std::string(std::string, char)>& change) {
  const auto is_in_word = [&](std::size_t at) {
    return std::isalnum(static_cast<unsigned char>(line[at])) != 0 || line[at] == '_';
  };
  std::string changed;
  for (std::size_t at = 0, end = 0; at < line.size(); at = end) {
    if (line.compare(at, 2, "//") == 0) return changed + line.substr(at);
    end = at + 1;
    if (line[at] == '"')
      while (end < line.size() && line[end++] != '"') end += line[end - 1] == '\\' ? 1 : 0;
    while (is_in_word(at) && is_in_word(end)) ++end;
    changed += is_in_word(at) ? change(line.substr(at, end - at), line[end]) : line.substr(at, end - at);
  }
  return changed;
}

}  // namespace clshutdown::reproducer
