#include "engine/symbolizer.hpp"

#include "journal/fields.hpp"

namespace clshutdown {

SourceLines Symbolizer::look_up(const std::string& path, std::uint64_t offset) {
  const std::lock_guard lock(mutex);
  File& file = files.try_emplace(path, to_path(path)).first->second;
  if (!file.known.contains(offset)) file.known[offset] = file.symbols.at(offset);
  return file.known[offset];
}

void Symbolizer::add_symbols(Journal& journal) {
  for (const auto& event : journal.events)
    for (const Field& field : fields_of(event->kind)) {
      if (!field.type.is_location) continue;
      const auto& place = *static_cast<const Location*>(value_of(field, *event));
      if (place.module == Module::none) continue;
      ModuleInfo& module = journal.header.modules.edit(place.module);
      SourceLines lines =
          look_up(module.original.empty() ? module.path : module.original, place.instruction());
      if (!lines.empty()) module.symbols[place.instruction()] = std::move(lines);
    }
}

}  // namespace clshutdown
