#include <unistd.h>

#include "driver/null/null.hpp"

namespace clshutdown::driver {

unsigned long generation() { return getpid(); }

void pause_briefly() { usleep(100); }

std::string_view variable(const char* name, std::span<char> /*room*/) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

}  // namespace clshutdown::driver
