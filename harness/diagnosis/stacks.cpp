#include "diagnosis/stacks.hpp"

#include <utility>

#include "rules/blame.hpp"
#include "text/compose.hpp"
#include "text/demangle.hpp"

namespace clshutdown {
namespace {

bool starts_with_any(const std::string& text, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](std::string_view start) { return text.starts_with(start); });
}

// A client that has a loader linked in is the subject, except for its own functions.
bool is_subjects(const ModuleInfo& module, const SourceLine& line) {
  return module.real ||
         (is_static(module.binding) && !line.function.empty() &&
          !starts_with_any(bare_name(line.function), {"clshutdown::client::", "main", "_start"}));
}

// Whatever OpenCL has not brought along belongs to a watched program.
bool is_programs(const ModuleInfo& module, const History& history) {
  return history.header.watched && !module.is_fixture && module.source == Module::none &&
         !is_runtime({{}, module.name, module.file_name()});
}

// A C runtime that is linked in has no library's name to be known by. Microsoft's has its source folders.
bool is_linked_in_runtime(const Frame& frame) {
  constexpr std::string_view routines[] = {"memchr", "memcmp", "memcpy", "memmove", "memset",
                                           "strcat", "strcmp", "strcpy", "strlen",  "strncpy"};
  const std::string file = lower_case(frame.file);
  return contains(routines, frame.function) ||
         starts_with_any(frame.function, {"__scrt_", "_CxxThrowException", "memcpy_repmovs", "memset_repstos",
                                          "operator new", "operator delete"}) ||
         file.find(R"(\vctools\crt\)") != std::string::npos ||
         file.find(R"(minkernel\crts\)") != std::string::npos;
}

Frames frames_in(const History& history, const Events<DeedFrame>& stack) {
  Frames frames;
  for (const auto& frame : stack) append(frames, frames_at(history, frame.place));
  return frames;
}

}  // namespace

std::string Frame::place() const {
  if (line != 0) return compose("{}:{}", last_part_of(file), line);
  return offset == 0 ? library : compose("{}+{:#x}", library, offset);
}

Frames frames_at(const History& history, const Location& place) {
  const ModuleInfo& module = history.modules[place.module];
  if (place.module == Module::none || module.is_probe()) return {};
  SourceLines lines = module.lines_at(place);
  if (lines.empty()) lines.emplace_back();
  Frames frames;
  for (const SourceLine& line : lines)
    if (!bare_name(line.function).starts_with("clshutdown::probe::"))
      frames.push_back({line, module.name, module.file_name(), place.offset,
                        is_subjects(module, line) || is_programs(module, history)});
  return frames;
}

Frames own_frames(const History& history, const Event& event) {
  Frames frames = deed_frames(history, event, Deed::happened);
  if (const auto* top = event.as<FrameSeen>()) frames = frames_at(history, top->place);
  for (const auto& frame : history.stack_after(event)) append(frames, frames_at(history, frame.place));
  const auto* fault = event.as<Faulted>();
  return frames.empty() && fault ? frames_at(history, fault->place) : frames;
}

Frames deed_frames(const History& history, const Event& event, Deed deed) {
  return frames_in(history, history.stack_of(event, deed));
}

std::vector<Frames> all_deed_frames(const History& history, Deed deed) {
  std::vector<Frames> stacks;
  for (const auto& frame : history.all<DeedFrame>()) {
    if (frame.deed != deed || frame.depth != 0 ||
        (history.header.watched && !is_clients_growing_site(history, frame)))
      continue;
    Frames& frames = stacks.emplace_back(frames_in(history, history.stack_from(frame)));
    // A library's stacks are whole from its first run on, and may begin in operator new.
    if (history.header.watched) frames.erase(frames.begin(), std::ranges::find_if_not(frames, is_runtime));
  }
  return stacks;
}

std::vector<Stack> hung_threads(const History& history) {
  std::map<std::uint32_t, const Event*> tops;
  for (const Event& event : history.events) {
    const Event*& top = tops[event.thread];
    if (!event.as<FrameSeen>())
      top = nullptr;
    else if (!top)
      top = &event;
  }
  std::vector<Stack> stacks;
  if (const Event* child = history.hung_child(); child && tops[child->thread])
    stacks.push_back({"the child in", own_frames(history, *std::exchange(tops[child->thread], nullptr))});
  for (const auto& [thread, top] : tops)
    if (top) stacks.push_back({compose("thread {} in", thread), own_frames(history, *top)});
  return stacks;
}

bool is_on_clients_thread(const History& history, const Event& fault) {
  const Frames starter = deed_frames(history, fault, Deed::started);
  const auto first = std::ranges::find_if_not(starter, is_runtime);
  return first != starter.end() && !first->in_subject &&
         std::ranges::any_of(history.modules, [&](const ModuleInfo& module) {
           return module.name == first->module && is_client(module.role);
         });
}

bool is_runtime(const Frame& frame) {
  return frame.function == "_start" || frame.function == "_CRT_INIT" ||
         frame.function == "__clang_call_terminate" || frame.function == "_execute_onexit_table" ||
         frame.function.ends_with("CRTStartup") || is_linked_in_runtime(frame) ||
         starts_with_any(bare_name(frame.function), {"std::", "__gnu_cxx::"}) ||
         starts_with_any(lower_case(frame.library),
                         {"libc.so", "ld-", "libstdc++", "libc++", "libgcc_s", "ntdll.", "kernel32.",
                          "kernelbase.", "msvcrt.", "ucrtbase", "vcruntime", "msvcp"});
}

const Frame* likeliest_frame(const Frames& frames) {
  for (const Frame& frame : frames)
    if (frame.in_subject && !is_runtime(frame)) return &frame;
  for (const Frame& frame : frames)
    if (frame.in_subject || (frame.is_foreign() && !is_runtime(frame))) return &frame;
  return nullptr;
}

}  // namespace clshutdown
