// What the Windows files share.
#pragma once

#include <windows.h>

#include <mutex>

#include "system/system.hpp"

namespace clshutdown::os {

struct Handle {
  HANDLE value = nullptr;
  ~Handle() {
    if (value && value != INVALID_HANDLE_VALUE) CloseHandle(value);
  }
};

std::wstring widen(const std::string& text);
std::string narrow(std::wstring_view text);
Path system_folder();
// For the last error.
std::system_error failure(const std::string& what);

// Without `variables` it gets this process's. Returns false, with the last error set, if it cannot be
// started.
bool start_process(const std::vector<std::string>& words, wchar_t* variables, DWORD flags,
                   STARTUPINFOW& startup, PROCESS_INFORMATION& started);

// DbgHelp is single-threaded.
std::mutex& debug_help_mutex();

// Appends the stack of each of the process's threads to its journal.
void collect_stacks(HANDLE process, Session& session);

}  // namespace clshutdown::os
