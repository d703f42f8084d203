// Journals as JSON Lines. docs/formats.md describes them.
#include "journal/journal.hpp"
#include "scenario/scenario_file.hpp"
#include "text/json.hpp"

namespace clshutdown {
namespace {

Json header_of(const Journal& journal) {
  const Setup& setup = journal.setup;
  Json modules = Json::object();
  for (const Module module : journal.definition.modules())
    modules[name_of(module)] = journal.definition.name(module);
  return {{"format", 1},
          {"scenario", write_scenario(journal.definition)},
          {"modules", modules},
          {"os", name_of(setup.system)},
          {"wine", setup.wine},
          {"loader_fingerprint", setup.loader_fingerprint},
          {"copy_fingerprint", setup.copy_fingerprint},
          {"assume_unloadable", setup.assume_unloadable},
          {"lacks", setup.lacks},
          {"control_failure", setup.control_failure},
          {"control_reports", setup.control_reports}};
}

void read_header(const Json& header, Journal& journal) {
  check_json_format(header);
  journal.setup = {named_field<System>(header, "os"), header.at("wine"),
                   header.at("loader_fingerprint"),   header.at("copy_fingerprint"),
                   header.at("assume_unloadable"),    header.at("lacks"),
                   header.at("control_failure"),      header.at("control_reports")};
  journal.definition =
      read_scenario(header.at("scenario").get<std::string>(), "scenario", journal.setup.system).front();
}

// Fields that are zero, false or empty are left out.
Json event_of(const Line& line, const Journal& journal) {
  Json event = {{"kind", name_of(line.kind)}, {"module", name_of(line.module)}};
  if (line.target != Module::none) event["target"] = name_of(line.target);
  if (const auto* names = index_names(line.kind))
    event["index"] = (*names)[line.index];
  else if (line.index != 0)
    event["index"] = line.index;
  if (line.flag) event["flag"] = true;
  if (line.code != 0) event["code"] = line.code;
  if (line.value != 0) event["value"] = line.value;
  if (line.thread != 0) event["thread"] = line.thread;
  if (!line.text.empty()) event["text"] = line.text;
  event["says"] = describe(line, journal);
  return event;
}

void read_event(const Json& event, Journal& journal) {
  Line line;
  line.at = journal.lines.size();
  line.kind = named_field<Kind>(event, "kind");
  line.module = named_field<Module>(event, "module");
  if (event.contains("target")) line.target = named_field<Module>(event, "target");
  if (const auto* names = index_names(line.kind))
    line.index = static_cast<std::uint32_t>(
        std::find(names->begin(), names->end(), event.at("index").get<std::string>()) - names->begin());
  else
    line.index = event.value("index", 0U);
  line.flag = event.value("flag", false);
  line.code = event.value("code", 0);
  line.value = event.value("value", std::uint64_t{0});
  line.thread = event.value("thread", 0U);
  line.text = event.value("text", "");
  if (!is_sound(line, journal.definition)) throw InputError("this event does not fit the journal's scenario");
  if (line.at >= journal_capacity) throw InputError(compose("past the limit of {} events", journal_capacity));
  journal.lines.push_back(std::move(line));
}

Json trailer_of(const Ending& ending) {
  return {{"ending", name_of(ending.how)},
          {"status", ending.status},
          {"output", ending.output},
          {"output_flooded", ending.output_flooded},
          {"journal_flooded", ending.journal_flooded},
          {"strays", ending.strays}};
}

Ending read_trailer(const Json& trailer) {
  return {named_field<Ending::How>(trailer, "ending"),
          trailer.at("status"),
          trailer.at("output"),
          trailer.at("output_flooded"),
          trailer.at("journal_flooded"),
          trailer.at("strays")};
}

}  // namespace

std::string write_journal(const Journal& journal) {
  std::string text = dump(header_of(journal)) + '\n';
  for (const Line& line : journal.lines) text += dump(event_of(line, journal)) + '\n';
  return text + dump(trailer_of(journal.ending)) + '\n';
}

Journal read_journal(std::string_view text, const std::string& file_name) {
  Journal journal;
  std::size_t number = 0;
  reading([&] { return compose("{}:{}", file_name, std::max<std::size_t>(number, 1)); },
          [&] {
            bool begun = false;
            bool ended = false;
            while (!text.empty()) {
              const std::size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
              const std::string_view line = trimmed(text.substr(0, length));
              text.remove_prefix(length);
              ++number;
              if (line.empty()) continue;
              if (ended) throw InputError("the journal goes on after its ending");
              const Json object = parse_json(line);
              ended = begun && object.contains("ending");
              if (!begun)
                read_header(object, journal);
              else if (ended)
                journal.ending = read_trailer(object);
              else
                read_event(object, journal);
              begun = true;
            }
            if (!ended) throw InputError("the journal is cut off before its ending");
          });
  return journal;
}

}  // namespace clshutdown
