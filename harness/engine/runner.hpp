// Runs one command at a time with the probe in it, and takes its journal. It knows nothing of cases.
#pragma once

#include "engine/private_folder.hpp"
#include "journal/journal.hpp"

namespace clshutdown {

class Runner {
 public:
  explicit Runner(std::uint32_t max_events);

  // Tells the probe of the header's modules, and the command where the session is. The rest of the plan is
  // the caller's to fill.
  Plan& prepare(Header& header, os::Command& command);
  Journal run(Header header, const os::Command& command, double seconds);

  PrivateFolder folder;
  os::SharedSession session;
};

}  // namespace clshutdown
