#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>
#include <unwind.h>

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "loader/loader.hpp"

namespace clshutdown::model {
namespace {

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

// glibc runs a destructor function in the same way for dlclose and for exit. Only the stack tells which.
bool inside_exit() {
  bool found = false;
  _Unwind_Backtrace(
      [](_Unwind_Context* frame, void* result) {
        if (_Unwind_GetRegionStart(frame) != reinterpret_cast<_Unwind_Ptr>(&std::exit)) return _URC_NO_REASON;
        *static_cast<bool*>(result) = true;
        return _URC_END_OF_STACK;
      },
      &found);
  return found;
}

__attribute__((destructor)) void finalise() { deinitialise(inside_exit()); }

// Reads the first line of an .icd file, without a byte order mark or the space around it.
const char* read_name(DIR* folder, const char* file_name, char (&text)[PATH_MAX]) {
  const int file = openat(dirfd(folder), file_name, O_RDONLY | O_CLOEXEC);
  const ssize_t length = file < 0 ? 0 : read(file, text, sizeof text - 1);
  if (file >= 0) close(file);
  text[length > 0 ? length : 0] = '\0';
  char* name = text + (std::string_view(text).starts_with("\xEF\xBB\xBF") ? 3 : 0);
  name += std::strspn(name, " \t\r\n");
  size_t end = std::strcspn(name, "\r\n");
  while (end > 0 && (name[end - 1] == ' ' || name[end - 1] == '\t')) --end;
  name[end] = '\0';
  return name;
}

void for_each_listed(const char* variable, bool (*visit)(const char*)) {
  const char* value = secure_getenv(variable);
  char* list = value ? strdup(value) : nullptr;
  for (char* rest = list; rest && visit(strsep(&rest, ":"));) {
  }
  std::free(list);
}

}  // namespace

void for_each_driver_name(bool (*visit)(const char*)) {
  for_each_listed("OCL_ICD_FILENAMES", visit);
  const char* path = secure_getenv("OCL_ICD_VENDORS");
  DIR* folder = opendir(path ? path : "/etc/OpenCL/vendors");
  if (!folder) return;
  char text[PATH_MAX];
  while (const dirent* entry = readdir(folder))
    if (std::string_view(entry->d_name).ends_with(".icd") && !visit(read_name(folder, entry->d_name, text)))
      break;
  closedir(folder);
}

void for_each_layer_name(bool (*visit)(const char*)) { for_each_listed("OPENCL_LAYERS", visit); }

void* load_library(const char* name) { return dlopen(name, RTLD_NOW | RTLD_LOCAL); }
void unload_library(void* library) { dlclose(library); }
void* find_symbol(void* library, const char* name) { return dlsym(library, name); }
void leak_handle() { open("/dev/null", O_RDONLY | O_CLOEXEC); }

void pin_self() {
  Dl_info self{};
  if (dladdr(&mutex, &self) != 0) dlopen(self.dli_fname, RTLD_NOW | RTLD_NOLOAD | RTLD_NODELETE);
}

void read_variable(const char* name, char (&value)[64]) {
  const char* found = std::getenv(name);
  std::snprintf(value, sizeof value, "%s", found ? found : "");
}

void write_variable(const char* name, const char* value) { value ? setenv(name, value, 1) : unsetenv(name); }

unsigned long process_id() { return static_cast<unsigned long>(getpid()); }
unsigned long thread_id() { return static_cast<unsigned long>(gettid()); }
void lock() { pthread_mutex_lock(&mutex); }
void unlock() { pthread_mutex_unlock(&mutex); }

}  // namespace clshutdown::model
