// A subject's options as a command line, and back.
#include "engine/subject.hpp"
#include "text/compose.hpp"

namespace clshutdown {
namespace {

// Undoes os::shell_word of that system.
std::vector<std::string> shell_words(const std::string& text, System system) {
  const char quote = system == System::on_linux ? '\'' : '"';
  std::vector<std::string> words{""};
  bool is_quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t backslashes = std::min(text.find_first_not_of('\\', at), text.size()) - at;
    if (backslashes != 0 && text[at + backslashes] == quote && is_quoted == (system != System::on_linux)) {
      words.back() += std::string(backslashes / 2, '\\') + std::string(backslashes % 2, quote);
      at += backslashes - 1 + backslashes % 2;
    } else if (text[at] == quote) {
      is_quoted = !is_quoted;
    } else if (text[at] == ' ' && !is_quoted) {
      words.emplace_back();
    } else {
      words.back() += text[at];
    }
  }
  return words;
}

}  // namespace

void SubjectOptions::set_variable(const std::string& setting) {
  const std::size_t equals = setting.find('=');
  if (equals == 0 || equals == std::string::npos)
    throw InputError(compose("--env takes NAME=VALUE, not \"{}\"", setting));
  variables[setting.substr(0, equals)] = setting.substr(equals + 1);
}

std::string SubjectOptions::as_arguments() const {
  std::string text;
  const auto add = [&](const char* option, const std::string& value, bool is_given) {
    if (is_given) text += compose(" {} {}", option, os::shell_word(value));
  };
  add("--loader", loader, !loader.empty());
  add("--second-loader", second_loader, !second_loader.empty());
  for (const std::string& driver : drivers) add("--driver", driver, true);
  for (const std::string& layer : layers) add("--layer", layer, true);
  for (const auto& [name, value] : variables) add("--env", compose("{}={}", name, value), true);
  add("--library", library, !library.empty());
  add("--call", function, !function.empty());
  add("--program", program.empty() ? "" : program[0], !program.empty());
  add("--status", std::to_string(status), status != 0);
  add("--wrap", wrap, !wrap.empty());
  add("--platform", std::to_string(platform), platform != 0);
  add("--device", std::to_string(device), device != 0);
  add("--max-events", std::to_string(max_events), max_events != default_max_events);
  add("--timeout", compose("{}", timeout), timeout != 0);
  return text + (installed ? " --installed" : "") + (assume_unloadable ? " --assume-unloadable" : "");
}

SubjectOptions SubjectOptions::from_arguments(const std::string& text, System system) {
  SubjectOptions options;
  const std::vector<std::string> words = shell_words(text, system);
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string& option = words[at];
    const std::string value = at + 1 < words.size() ? words[at + 1] : "";
    const auto number = static_cast<std::uint32_t>(std::strtoul(value.c_str(), nullptr, 10));
    if (option == "--loader") options.loader = value;
    if (option == "--second-loader") options.second_loader = value;
    if (option == "--driver") options.drivers.push_back(value);
    if (option == "--layer") options.layers.push_back(value);
    if (option == "--env") options.set_variable(value);
    if (option == "--library") options.library = value;
    if (option == "--call") options.function = value;
    if (option == "--program") options.program = {value};
    if (option == "--status") options.status = number;
    if (option == "--wrap") options.wrap = value;
    if (option == "--platform") options.platform = number;
    if (option == "--device") options.device = number;
    if (option == "--max-events") options.max_events = std::clamp(number, least_max_events, most_max_events);
    if (option == "--timeout") options.timeout = std::strtod(value.c_str(), nullptr);
    if (option == "--installed") options.installed = true;
    if (option == "--assume-unloadable") options.assume_unloadable = true;
  }
  return options;
}

}  // namespace clshutdown
