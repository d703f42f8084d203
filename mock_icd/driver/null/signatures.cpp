// Finds the names of kernels and how many arguments each has. OpenCL C is read without a preprocessor.
#include "driver/null/null.hpp"

namespace clshutdown::driver {
namespace {

bool add_signature(List<KernelSignature>& found, const KernelSignature& signature) {
  for (KernelSignature& known : found) {
    if (known.name != signature.name) continue;
    if (!known.is_certain) known = signature;
    return true;
  }
  return found.append(signature);
}

bool is_in_word(char letter) {
  return letter == '_' || (letter >= '0' && letter <= '9') ||
         ((letter | ' ') >= 'a' && (letter | ' ') <= 'z');
}

std::optional<unsigned> number_in(std::string_view word) {
  unsigned number = 0;
  for (const char digit : word) {
    if (digit < '0' || digit > '9') return std::nullopt;
    number = 10 * number + (digit - '0');
  }
  return number;
}

// Words, quoted texts and single characters, without space and comments.
class Tokens {
 public:
  explicit Tokens(std::string_view source) : rest(source) {}

  // Empty at the end.
  std::string_view next() {
    skip_space();
    size_t length = 0;
    while (length < rest.size() && is_in_word(rest[length])) ++length;
    if (rest.starts_with('"') || rest.starts_with('\''))
      for (length = 1; length < rest.size() && rest[length] != rest[0] && rest[length] != '\n';)
        length += rest[length] == '\\' ? 2 : 1;
    return take(length != 0 && is_in_word(rest[0]) ? length : length + 1);
  }

  std::string_view peek() const { return Tokens(*this).next(); }

  // With the lines that continue it.
  std::string_view rest_of_line() {
    size_t end = rest.find('\n');
    const auto is_continued = [&] {
      const std::string_view line(rest.data(), end);
      return line.ends_with('\\') || line.ends_with("\\\r");
    };
    while (end != std::string_view::npos && is_continued()) end = rest.find('\n', end + 1);
    return take(end);
  }

  // Takes a list in parentheses, and counts what it holds.
  cl_uint take_list() {
    next();
    Tokens ahead = *this;
    const std::string_view first = ahead.next();
    cl_uint count = first == ")" || (first == "void" && ahead.next() == ")") ? 0 : 1;
    for (int depth = 1; depth > 0;) {
      const std::string_view token = next();
      if (token.empty()) break;
      if (token == "#") choose_branch();
      if (token == "(" || token == ")") depth += token == "(" ? 1 : -1;
      if (token == "," && depth == 1) ++count;
    }
    return count;
  }

 private:
  // Whether the rest of a directive is false whatever the macros are, as `0` and `2 > 2` are. Generated code
  // has such.
  bool is_false() {
    const auto left = number_in(next());
    const std::string_view relation = take_relation();
    if (!left || relation.empty()) return left == 0 && next().empty();
    const auto right = number_in(next());
    if (!right || !next().empty()) return false;
    if (relation == "!=") return left == right;
    return relation.find(left < right ? '<' : left > right ? '>' : '=') == std::string_view::npos;
  }

  std::string_view take_relation() {
    skip_space();
    return take(rest.find_first_not_of("<>=!"));
  }

  // Takes a directive. Of a conditional, only the first branch that may be the true one is left to be read.
  void choose_branch() {
    Tokens line(rest_of_line());
    std::string_view word = line.next();
    const bool has_chosen = word == "else" || word == "elif";
    if (!has_chosen && !(word == "if" && line.is_false())) return;
    for (int depth = 0; !rest.empty();) {
      if (next() != "#") continue;
      line = Tokens(rest_of_line());
      word = line.next();
      if (word.starts_with("if")) ++depth;
      if (word == "endif" && depth-- == 0) return;
      if (depth == 0 && !has_chosen && (word == "else" || (word == "elif" && !line.is_false()))) return;
    }
  }

  std::string_view take(size_t length) {
    const std::string_view taken(rest.data(), std::min(length, rest.size()));
    rest.remove_prefix(taken.size());
    return taken;
  }

  void skip_space() {
    while (!rest.empty()) {
      if (rest.starts_with("//"))
        rest_of_line();
      else if (rest.starts_with("/*"))
        take(std::min(rest.find("*/", 2), rest.size()) + 2);
      else if (static_cast<unsigned char>(rest[0]) <= ' ' || rest[0] == '\\')
        take(1);
      else
        return;
    }
  }

  std::string_view rest;
};

bool is_keyword(std::string_view word, const List<std::string_view>& synonyms) {
  return word == "kernel" || word == "__kernel" || std::count(synonyms.begin(), synonyms.end(), word) != 0;
}

// A macro that holds the keyword stands for it, as in `#define KERNEL __kernel`.
bool read_directive(Tokens line, List<std::string_view>& synonyms) {
  if (line.next() != "define") return true;
  const std::string_view name = line.next();
  for (std::string_view word = line.next(); !word.empty(); word = line.next())
    if (is_keyword(word, synonyms)) return synonyms.append(name);
  return true;
}

// A kernel's name is the word before the first list after `void`, apart from attributes.
bool read_source(std::string_view source, List<KernelSignature>& found) {
  Tokens tokens(source);
  List<std::string_view> synonyms;
  bool is_kernel = false;
  bool is_void = false;
  for (std::string_view token = tokens.next(); !token.empty(); token = tokens.next()) {
    if (token == "#") {
      if (!read_directive(Tokens(tokens.rest_of_line()), synonyms)) return false;
    } else if (is_keyword(token, synonyms)) {
      is_kernel = true;
    } else if (token == "void") {
      is_void = true;
    } else if (!is_in_word(token[0])) {
      is_kernel = is_void = false;
    } else if (tokens.peek() == "(") {
      const cl_uint arguments = tokens.take_list();
      // What another word follows is an attribute, or a macro for one.
      const std::string_view after = tokens.peek();
      const bool is_attribute =
          token == "__attribute__" || (!after.empty() && is_in_word(after[0]) && after != "__attribute__");
      if (!is_void || is_attribute) continue;
      if (!add_signature(found, {token, arguments, is_kernel})) return false;
      is_kernel = is_void = false;
    }
  }
  return true;
}

std::uint32_t word_at(std::string_view code, size_t index) {
  std::uint32_t word = 0;
  if (index < code.size() / sizeof word) std::memcpy(&word, code.data() + index * sizeof word, sizeof word);
  return word;
}

bool is_spir_v(std::string_view code) { return word_at(code, 0) == 0x07230203; }

// A linked program is one module after another, each with its own ids.
bool read_spir_v(std::string_view code, List<KernelSignature>& found) {
  enum Operation : std::uint16_t { entry_point = 15, function = 54, function_parameter = 55 };
  struct EntryPoint {
    std::uint32_t id;
    std::string_view name;
  };
  constexpr size_t header_words = 5;
  List<EntryPoint> entry_points;
  std::uint32_t current = 0;
  cl_uint parameters = 0;
  for (size_t size = 0;; code.remove_prefix(size)) {
    size = sizeof(std::uint32_t) * (is_spir_v(code) ? header_words : word_at(code, 0) >> 16U);
    if (size == 0 || size > code.size()) return true;
    if (is_spir_v(code)) entry_points.clear();
    const auto operation = static_cast<std::uint16_t>(word_at(code, 0));
    if (operation == function_parameter) {
      ++parameters;
      continue;
    }
    for (const EntryPoint& entry : entry_points)
      if (entry.id == current && !add_signature(found, {entry.name, parameters, true})) return false;
    current = operation == function ? word_at(code, 2) : 0;
    parameters = 0;
    if (constexpr size_t name = 3 * sizeof(std::uint32_t); operation == entry_point && size > name) {
      const char* start = code.data() + name;
      if (!entry_points.append({word_at(code, 2), {start, std::find(start, code.data() + size, '\0')}}))
        return false;
    }
  }
}

}  // namespace

bool find_kernels(std::string_view code, List<KernelSignature>& found) {
  return is_spir_v(code) ? read_spir_v(code, found) : read_source(code, found);
}

}  // namespace clshutdown::driver
