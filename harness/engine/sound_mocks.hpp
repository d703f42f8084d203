// Runs a case again with sound mocks in the places of the parts that it blames. A loader's own bug, such as a
// race in its first call, can look like one of whatever lies under it. A bug in any of those can look like
// one of the library or program above them. What the mocks suffer too is noted in the journal.
#pragma once

#include <functional>
#include <mutex>

#include "engine/evidence.hpp"
#include "engine/participants.hpp"

namespace clshutdown {

class Engine;

void try_sound_vendors(Evidence& evidence, const Subject& subject, const Participants& participants,
                       const std::function<Evidence(const Participants&)>& run_with);

// The suite's library, in the place of the subject's library or program. Any thread may call it.
class SoundLibrary {
 public:
  explicit SoundLibrary(const Subject& subject) : judged(subject) {}

  void try_in_place_of_client(Journal& journal, const Case& definition);

 private:
  void start_engines();

  const Subject& judged;
  std::once_flag has_started;
  std::vector<std::shared_ptr<Engine>> engines;  // one for each driver on which the library works
};

}  // namespace clshutdown
