// What the mock library needs of its system.
#pragma once

namespace clshutdown::library {

unsigned long process_id();
void set_variable(const char* name);
// It sleeps for ever.
void start_idle_thread();

}  // namespace clshutdown::library
