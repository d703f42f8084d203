// Which of the subject's drivers and layers take part in a case, and the case with them in their places.
#pragma once

#include "engine/subject.hpp"

namespace clshutdown {

struct Participants {
  std::vector<const Part*> drivers;
  std::vector<const Part*> layers;

  static Participants of(const Part& alone);
  std::vector<const Part*> all() const;
  // Null if no part stands there. In the place of "subject", a sound mock then does.
  const Part* part_for(Member member) const;
  // Whether any part is a vendor's file, and no mock.
  bool has_file() const;
};

// Every part that works. Layers stand over the drivers, unless the client acts as the loader.
Participants participants_for(const Case& definition, const Subject& subject);
// Gives "subject" one place for each part. Casting the result again changes nothing.
Case cast(Case definition, const Participants& participants);

// Whether the case is about a driver that finds no hardware.
bool wants_idle_driver(const Case& definition);
// Whether a layer under test takes part in the case.
bool takes_layers(const Case& definition);
// The parts that the case is about, if none of them can take part in it.
std::vector<const Part*> absent_parts(const Case& definition, const Subject& subject);

// A case whose client acts as the loader becomes one for each driver, if there are several. A case that stops
// a caller stays, and gets one for each driver beside it, since its thread mostly stops in the first.
std::vector<Case> for_each_driver(std::vector<Case> cases, const Parts& vendors);

}  // namespace clshutdown
