// Follows a reproducer's own includes in the copy that is watched. fixtures/client/reproducer.cpp is the
// other side: it records each call, and loads and closes libraries in the program's place, as the current
// step says.
#include <stddef.h>

void clshutdown_hook(unsigned step, int (*steps)(unsigned));
void* clshutdown_take_step(void);
void clshutdown_leave_step(void);
void* clshutdown_function(const char* name, unsigned platform);

enum { p };  // the platform, outside a loop over several
#define CL(name) ((__typeof__(name)*)clshutdown_function(#name, p))
#define dlopen(file, flags) clshutdown_take_step()
#define dlclose(library) clshutdown_take_step()
#define dlsym(library, name) ((void*)clshutdown_take_step)
#define LoadLibraryA(file) clshutdown_take_step()
#define FreeLibrary(library) clshutdown_take_step()
#define GetProcAddress(library, name) ((void*)clshutdown_take_step)
