#include "storage/journal_file.hpp"

#include "journal/journal_json.hpp"
#include "scenario/scenario_file.hpp"
#include "storage/format1.hpp"

namespace clshutdown {
namespace {

class JournalReader {
 public:
  void read(const Json& line) {
    if (ended) throw InputError("the journal goes on after its ending");
    if (format == 0) return begin(line);
    Journal& journal = evidence.journal;
    ended = line.contains("ending");
    if (ended)
      journal.ending = read_ending(format == 1 ? format1::ending(line) : line);
    else if (journal.events.size() == most_max_events)
      throw InputError(compose("past the limit of {} events", most_max_events));
    else
      read_event(format == 1 ? format1::event(line, evidence) : line, journal);
  }

  Evidence finish() {
    if (!ended) throw InputError("the journal is cut off before its ending");
    if (format == 1) format1::finish(evidence.journal);
    return std::move(evidence);
  }

 private:
  void begin(const Json& line) {
    format = format_of(line);
    if (format == 1 || line.contains("scenario"))
      evidence.scenario =
          read_scenario(line.at("scenario").get<std::string>(), "scenario", named_field<System>(line, "os"))
              .front();
    evidence.journal.header =
        format == 1 ? format1::header(line, evidence.scenario.value()) : read_header(line);
  }

  Evidence evidence;
  int format = 0;
  bool ended = false;
};

}  // namespace

std::string write_journal(const Evidence& evidence) {
  const Journal& journal = evidence.journal;
  Json header = json_of(journal.header);
  if (evidence.scenario) header["scenario"] = write_scenario(*evidence.scenario);
  std::string text = dump(header) + '\n';
  for (const auto& event : journal.events) text += dump(json_of(*event, journal.header)) + '\n';
  return text + dump(json_of(journal.ending, journal.header.system)) + '\n';
}

Evidence read_journal(std::string_view text, const std::string& file_name) {
  std::size_t number = 0;
  return reading([&] { return compose("{}:{}", file_name, std::max<std::size_t>(number, 1)); },
                 [&] {
                   JournalReader reader;
                   while (!text.empty()) {
                     const std::size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
                     const std::string_view line = trimmed(text.substr(0, length));
                     text.remove_prefix(length);
                     ++number;
                     if (!line.empty()) reader.read(parse_json(line));
                   }
                   return reader.finish();
                 });
}

}  // namespace clshutdown
