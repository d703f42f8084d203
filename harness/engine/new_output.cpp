#include "engine/new_output.hpp"

#include <cctype>
#include <set>

#include "text/words.hpp"

namespace clshutdown {
namespace {

constexpr std::size_t most_new_lines = 20;

// Each word with a digit in it becomes "#", so that times, addresses and ids are alike. -59 stays.
std::string shape_of(const std::string& line) {
  std::string shape;
  std::string word;
  const auto end_word = [&] {
    const bool has_digit =
        std::ranges::any_of(word, [](unsigned char letter) { return std::isdigit(letter); });
    shape += has_digit && word != "-59" ? "#" : word;
    word.clear();
  };
  for (const unsigned char letter : line) {
    if (!std::isalnum(letter) && !(letter == '.' && !word.empty() && word != "-59")) end_word();
    if (std::isalnum(letter) || letter == '-' || (letter == '.' && !word.empty()))
      word += static_cast<char>(letter);
    else if (!std::isspace(letter))
      shape += static_cast<char>(letter);
  }
  end_word();
  return shape;
}

std::set<std::string> shapes_in(const Ending& ending) {
  std::set<std::string> shapes{""};
  for (const std::string& line : lines_of(ending.output + '\n' + ending.output_end))
    shapes.insert(shape_of(line));
  return shapes;
}

std::size_t count_missing(const std::set<std::string>& shapes, const std::set<std::string>& from) {
  return std::ranges::count_if(shapes, [&](const std::string& shape) { return !from.contains(shape); });
}

}  // namespace

std::vector<std::string> new_output(const Ending& provoked, const std::function<Ending(int)>& usual) {
  std::vector<std::string> lines = lines_of(provoked.output_flooded ? provoked.output_end : provoked.output);
  std::set<std::string> shapes[2];
  for (const int run : {0, 1}) {
    if (lines.empty()) return {};
    shapes[run] = shapes_in(usual(run));
    std::erase_if(lines, [&](const std::string& line) { return shapes[run].contains(shape_of(line)); });
  }
  // That many kinds of line are new in any run. A provocation acts once main has ended, so its own come last.
  const std::size_t varying =
      std::max(count_missing(shapes[0], shapes[1]), count_missing(shapes[1], shapes[0]));
  std::set<std::string> excused;
  std::vector<std::string> left;
  for (const std::string& line : lines) {
    const std::string shape = shape_of(line);
    if (excused.size() < varying && shape.find("-59") == std::string::npos) excused.insert(shape);
    if (!excused.contains(shape) && left.size() < most_new_lines) left.emplace_back(trimmed(line));
  }
  return left;
}

void drop_lines_of(const Ending& other, std::vector<std::string>& new_lines) {
  // A full list has been cut short, and must not be emptied.
  if (new_lines.size() == most_new_lines) return;
  const std::set<std::string> shapes = shapes_in(other);
  std::erase_if(new_lines, [&](const std::string& line) { return shapes.contains(shape_of(line)); });
}

}  // namespace clshutdown
