// What tells one bug from another. It comes from one journal, and holds no address, path or case.
#pragma once

#include <set>
#include <string>

namespace clshutdown {

// In place of a function that has no symbol.
inline constexpr const char* unnamed_function = "unnamed";

struct Signature {
  std::string party;     // the blame, or the label of one among several parts in that role
  std::string what;      // a known mistake, or else the kind of the finding
  std::string function;  // where it happened, if that matters
  // Tells places apart that the function does not. It changes with each build, and so is no part of the id.
  std::string spot;
  std::set<std::string> suspects;  // what is unusual around the finding, and may have brought it about
  std::string topic;  // the mistake that the suspects point to, unless it also happens without them

  // "loader:out-of-bounds@read_file+empty-file".
  std::string id() const;
  // Whether the other is the same bug, in the same or in more unusual circumstances.
  bool explains(const Signature& other) const;
  // Whether a signature with that id would explain this one.
  bool falls_under(std::string_view id) const;
  // Likewise, whatever the suspects are and also if only one of the two has symbols.
  bool resembles(std::string_view id) const;
};

// Whether the text has the form of a cause's id, which no case's or rule's has.
inline bool is_cause_id(std::string_view text) { return text.find(':') != std::string_view::npos; }

}  // namespace clshutdown
