// From a violation to its message.
#include "rules/growth.hpp"
#include "text/compose.hpp"

namespace clshutdown {
namespace {

std::string circumstances(const History& history, const Event& event) {
  const Context& context = history.around(event);
  std::string text;
  if (context.call)
    text = compose(" in {}", context.call->name());
  else if (context.ending && context.ending->of_thread)
    text = " as a thread ended";
  else if (context.ending)
    text = compose(" while {} was unloaded", history.name(context.ending->module));
  else if (context.finalising != Module::none)
    text = compose(" while {} was finalised", history.name(context.finalising));
  else if (context.is_closing())
    text = " while a library was unloaded";
  return text + (history.during_exit(event) ? " during exit" : "");
}

// "2 heap blocks, 80 heap bytes".
std::string losses_in(const Details& details) {
  std::vector<std::string> parts;
  for (const Resource resource : values_of<Resource>()) {
    const auto lost = details.find(name_of(resource));
    if (lost == details.end()) continue;
    const std::string plural = phrase_of(resource);
    const std::string singular = plural.substr(0, plural.size() - (plural.ends_with("sses") ? 2 : 1));
    parts.push_back(compose("{} {}", lost->second, lost->second == "1" ? singular : plural));
  }
  return join(parts, ", ");
}

}  // namespace

std::string describe_parts_alone(const Details& details) {
  return fill_in(
      "; {broken_alone?this also happens with {broken_alone} alone|{unknown_alone?{unknown_alone} could not "
      "be judged alone|no part does this alone, so it takes them together}}",
      details);
}

Details all_details(const Violation& violation, const History& history) {
  Details details = violation.details;
  details["blamed"] = history.name(violation.blamed);
  details["losses"] = losses_in(details);
  if (!violation.event) return details;
  details["event"] = history.says(*violation.event);
  details["when"] = circumstances(history, *violation.event);
  if (const auto* call = violation.event->as<CallEnded>())
    details.emplace("entry", info_of(call->entry).name);
  return details;
}

std::string describe(const Violation& violation, const History& history) {
  return fill_in(violation.kind.get().message, all_details(violation, history));
}

}  // namespace clshutdown
