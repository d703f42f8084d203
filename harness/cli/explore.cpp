#include "cli/commands.hpp"
namespace clshutdown {
int explore_command(const Options&) { throw InputError("not built"); }
}  // namespace clshutdown
