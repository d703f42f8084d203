#include "journal/step_words.hpp"

#include <numeric>

#include "protocol/event.hpp"

namespace clshutdown {
namespace {

const char* placeholder_of(Operand operand) {
  switch (operand) {
    case Operand::none: return "";
    case Operand::object: return " OBJECT";
    case Operand::entry: return " clNAME";
    case Operand::library: return " NAME";
    case Operand::stall_point: return " POINT";
    case Operand::failure: return " WHAT";
    case Operand::point:
    case Operand::times: return " N";
    case Operand::status: return " [STATUS]";
  }
  return "";
}

std::vector<std::uint32_t> numbers_between(std::uint32_t least, std::uint32_t most) {
  std::vector<std::uint32_t> numbers(most - least + 1);
  std::iota(numbers.begin(), numbers.end(), least);
  return numbers;
}

}  // namespace

std::vector<std::string> list_names(Op /*tag*/) {
  std::vector<std::string> names;
  names.reserve(step_definitions.size());
  for (const StepDefinition& step : step_definitions)
    names.push_back(std::string(step.name) + placeholder_of(step.operand));
  return names;
}

std::vector<std::uint32_t> operands_of(Op op) {
  std::vector<std::uint32_t> numbers;
  switch (definition_of(op).operand) {
    case Operand::none:
    case Operand::library: return {0};
    case Operand::times: return numbers_between(1, max_repeats);
    case Operand::status: return numbers_between(0, highest_status);
    case Operand::point:
      for (std::uint32_t point = 1; point <= max_stop_point; point *= 2) numbers.push_back(point);
      break;
    case Operand::object:
      for (const auto& object : objects)
        if (!is(object.id, ObjectClass::listed)) numbers.push_back(ordinal(object.id));
      break;
    case Operand::entry:
      for (const EntryInfo& info : exported_entries) numbers.push_back(ordinal(info.entry));
      break;
    case Operand::failure:
      for (const auto& point : failure_points) numbers.push_back(ordinal(fallible(point.id)));
      for (const EntryInfo& info : exported_entries) numbers.push_back(ordinal(fallible(info.entry)));
      break;
    case Operand::stall_point:
      for (const StallPoint point : values_of<StallPoint>())
        if (point != StallPoint::none) numbers.push_back(ordinal(point));
      break;
  }
  return numbers;
}

std::string spell_step(Op op, std::uint32_t number, const std::string& library) {
  std::string phrase = definition_of(op).name;
  switch (definition_of(op).operand) {
    case Operand::none: return phrase;
    case Operand::object: return phrase + " " + name_of(static_cast<Object>(number));
    case Operand::entry: return phrase + " " + find_entry(number)->name;
    case Operand::library: return phrase + " " + library;
    case Operand::failure: return phrase + " " + fallible_name(static_cast<Fallible>(number));
    case Operand::stall_point: return phrase + " " + name_of(static_cast<StallPoint>(number));
    case Operand::point:
    case Operand::times: return phrase + " " + std::to_string(number);
    case Operand::status: return number == 0 ? phrase : phrase + " " + std::to_string(number);
  }
  return phrase;
}

std::string hook_key(Role client, Hook hook) {
  return client == Role::host && hook == Hook::run ? "main" : name_of(hook);
}

}  // namespace clshutdown
