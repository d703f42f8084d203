// Commands and events. A command ends within the call that enqueues it, unless a user event holds it up. It
// then ends within the call that sets that event's status.
#include <utility>

#include "driver/null/null.hpp"

namespace clshutdown::driver {
namespace {

std::atomic<unsigned long> lock_holder{0};

bool has_ended(Handle* event) { return whole(event)->status <= CL_COMPLETE; }

bool is_held_up(NullObject& command) {
  for (Handle* needed : command.held)
    if (needed->kind == Object::event && !has_ended(needed)) return true;
  for (NullObject* earlier = context_of(&command)->blocked; earlier && earlier != &command;
       earlier = earlier->next)
    if (earlier->queue == command.queue &&
        (command.follows_all || earlier->settings.type == CL_COMMAND_BARRIER))
      return true;
  return false;
}

void end(NullObject& command) {
  const bool fails = std::any_of(command.held.begin(), command.held.end(), [](Handle* needed) {
    return needed->kind == Object::event && whole(needed)->status < 0;
  });
  if (!fails) carry_out(command.transfer);
  command.complete = !fails;
  command.status = fails ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_COMPLETE;
}

// Of those that are due, the one for the earliest status.
Callback* take_due_callback(NullObject& event) {
  if (!event.callbacks) return nullptr;
  const Lock lock;
  Callback* first = event.callbacks;
  Callback** due = nullptr;
  for (Callback** link = &first; *link; link = &(*link)->next)
    if (event.status <= (*link)->status && (!due || (*link)->status >= (*due)->status)) due = link;
  Callback* taken = due ? std::exchange(*due, (*due)->next) : nullptr;
  event.callbacks = first;
  return taken;
}

// The caller holds a reference, since a callback may release the client's last.
void run_due_callbacks(NullObject& event) {
  while (Callback* callback = take_due_callback(event)) {
    const cl_int status = event.status;
    callback->on_completion(reinterpret_cast<cl_event>(&event), status < 0 ? status : callback->status,
                            callback->data);
    std::free(callback);
  }
}

// Gives up the reference that a command has to itself while it has not ended.
void retire(NullObject* command) {
  run_due_callbacks(*command);
  for (Handle* needed : command->held) release(needed);
  release(command);
}

bool hold(NullObject& command, Handle* object) {
  if (!command.held.append(object)) return false;
  retain(object);
  return true;
}

cl_int await(Handle* event) {
  while (!has_ended(event)) pause_briefly();
  return whole(event)->status < 0 ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_SUCCESS;
}

// An event keeps its queue alive.
cl_int prepare(const Submission& asked, NullObject*& command) {
  if ((asked.waits == 0) != !asked.wait_list) return CL_INVALID_EVENT_WAIT_LIST;
  const std::span waits(asked.wait_list, asked.waits);
  Handle* const queue = own(asked.queue);
  for (cl_event event : waits) {
    if (!event || own(event)->kind != Object::event) return CL_INVALID_EVENT_WAIT_LIST;
    if (context_of(own(event)) != context_of(queue)) return CL_INVALID_CONTEXT;
  }
  command = make(Object::event, queue);
  if (!command) return CL_OUT_OF_HOST_MEMORY;
  command->queue = queue;
  command->settings = {.type = asked.type, .flags = queue->settings.flags};
  command->status = CL_QUEUED;
  command->follows_all =
      (queue->settings.flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0 ||
      (waits.empty() && (asked.type == CL_COMMAND_MARKER || asked.type == CL_COMMAND_BARRIER));
  for (cl_event event : waits)
    if (!hold(*command, own(event))) return CL_OUT_OF_HOST_MEMORY;
  return CL_SUCCESS;
}

// Returns false if the command is blocked, and now belongs to the chain.
bool try_to_end(NullObject& command) {
  const Lock lock;
  if (!is_held_up(command)) {
    end(command);
    return true;
  }
  NullObject** last = &context_of(&command)->blocked;
  while (*last) last = &(*last)->next;
  *last = &command;
  return false;
}

// With an error, it only undoes what `prepare` has done.
cl_int issue(const Submission& asked, NullObject* command, cl_int code) {
  if (code != CL_SUCCESS) {
    if (command) retire(command);
    return code;
  }
  retain(command);
  if (try_to_end(*command)) retire(command);
  if (asked.blocks != CL_FALSE) code = await(command);
  if (asked.event && code == CL_SUCCESS)
    *asked.event = reinterpret_cast<cl_event>(command);
  else
    release(command);
  return code;
}

// A command waits only for what is before it, so one pass ends all that can end. They are returned as a
// chain.
NullObject* end_unblocked(NullObject& context) {
  NullObject* ended = nullptr;
  NullObject** last = &ended;
  for (NullObject** link = &context.blocked; *link;) {
    NullObject* command = *link;
    if (is_held_up(*command)) {
      link = &command->next;
      continue;
    }
    end(*command);
    *link = command->next;
    command->next = nullptr;
    *std::exchange(last, &command->next) = command;
  }
  return ended;
}

cl_int CL_API_CALL set_user_status(cl_event id, cl_int status) {
  NullObject* const event = whole(id);
  if (event->queue) return CL_INVALID_EVENT;
  if (status > CL_COMPLETE) return CL_INVALID_VALUE;
  NullObject* ended = nullptr;
  {
    const Lock lock;
    if (has_ended(event)) return CL_INVALID_OPERATION;
    retain(event);
    event->status = status;
    ended = end_unblocked(*context_of(event));
  }
  retire(event);
  while (ended) retire(std::exchange(ended, ended->next));
  return CL_SUCCESS;
}

cl_int CL_API_CALL set_event_callback(cl_event id, cl_int status, decltype(Callback::on_completion) callback,
                                      void* data) {
  if (!callback || status < CL_COMPLETE || status > CL_SUBMITTED) return CL_INVALID_VALUE;
  NullObject* const event = whole(id);
  cl_int code = CL_SUCCESS;
  retain(event);
  {
    const Lock lock;
    code = add_callback(*event, {.on_completion = callback, .data = data, .status = status});
  }
  run_due_callbacks(*event);
  release(event);
  return code;
}

cl_int CL_API_CALL wait_for_events(cl_uint count, const cl_event* events) {
  if (count == 0 || !events) return CL_INVALID_VALUE;
  cl_int worst = CL_SUCCESS;
  for (cl_event event : std::span(events, count)) {
    if (!event || own(event)->kind != Object::event) return CL_INVALID_EVENT;
    worst = std::min(worst, await(own(event)));
  }
  return worst;
}

cl_int CL_API_CALL flush_queue(cl_command_queue /*queue*/) { return CL_SUCCESS; }

cl_int CL_API_CALL finish_queue(cl_command_queue queue) {
  return submit({.queue = queue, .type = CL_COMMAND_MARKER, .blocks = CL_TRUE});
}

template <cl_command_type type>
cl_int CL_API_CALL synchronise(cl_command_queue queue, cl_uint waits, const cl_event* list, cl_event* event) {
  return submit({queue, type, waits, list, event});
}

cl_int CL_API_CALL old_marker(cl_command_queue queue, cl_event* event) {
  return event ? synchronise<CL_COMMAND_MARKER>(queue, 0, nullptr, event) : CL_INVALID_VALUE;
}

cl_int CL_API_CALL old_wait(cl_command_queue queue, cl_uint waits, const cl_event* list) {
  return synchronise<CL_COMMAND_BARRIER>(queue, waits, list, nullptr);
}

cl_int CL_API_CALL old_barrier(cl_command_queue queue) { return old_wait(queue, 0, nullptr); }

// A launch that may have to wait holds its memory objects, so that their destructor callbacks come after it.
cl_int launch(const Submission& asked, cl_kernel kernel) {
  NullObject* const context = context_of(own(kernel));
  if (context != context_of(own(asked.queue))) return CL_INVALID_CONTEXT;
  NullObject* command = nullptr;
  cl_int code = prepare(asked, command);
  const auto must_wait = [&] {
    const Lock lock;
    return is_held_up(*command);
  };
  if (code != CL_SUCCESS || !must_wait()) return issue(asked, command, code);
  for (const void* argument : whole(kernel)->arguments) {
    Handle* memory = retain_memory_at(*context, argument);
    if (memory && !hold(*command, memory)) code = CL_OUT_OF_HOST_MEMORY;
    if (memory) release(memory);
  }
  return issue(asked, command, code);
}

cl_int CL_API_CALL launch_range(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                const size_t* /*offset*/, const size_t* /*size*/, const size_t* /*group*/,
                                cl_uint waits, const cl_event* list, cl_event* event) {
  if (dimensions < 1 || dimensions > 3) return CL_INVALID_WORK_DIMENSION;
  return launch({queue, CL_COMMAND_NDRANGE_KERNEL, waits, list, event}, kernel);
}

cl_int CL_API_CALL launch_task(cl_command_queue queue, cl_kernel kernel, cl_uint waits, const cl_event* list,
                               cl_event* event) {
  return launch({queue, CL_COMMAND_TASK, waits, list, event}, kernel);
}

}  // namespace

// A holder from another generation is a thread that no longer exists, so the lock is taken from it.
Lock::Lock() {
  const unsigned long own_generation = generation();
  while (lock_holder.exchange(own_generation) == own_generation) pause_briefly();
}

Lock::~Lock() { lock_holder = 0; }

cl_int submit(const Submission& submission, const Transfer& transfer, std::initializer_list<cl_mem> used) {
  for (cl_mem memory : used)
    if (context_of(own(memory)) != context_of(own(submission.queue))) return CL_INVALID_CONTEXT;
  NullObject* command = nullptr;
  cl_int code = prepare(submission, command);
  for (cl_mem memory : used)
    if (code == CL_SUCCESS && !hold(*command, own(memory))) code = CL_OUT_OF_HOST_MEMORY;
  if (command) command->transfer = transfer;
  return issue(submission, command, code);
}

void implement_commands() {
  using enum Entry;
  implementation.set<clSetUserEventStatus>(set_user_status);
  implementation.set<clSetEventCallback>(set_event_callback);
  implementation.set<clWaitForEvents>(wait_for_events);
  implementation.set<clFlush>(flush_queue);
  implementation.set<clFinish>(finish_queue);
  implementation.set<clEnqueueMarkerWithWaitList>(synchronise<CL_COMMAND_MARKER>);
  implementation.set<clEnqueueBarrierWithWaitList>(synchronise<CL_COMMAND_BARRIER>);
  implementation.set<clEnqueueMarker>(old_marker);
  implementation.set<clEnqueueWaitForEvents>(old_wait);
  implementation.set<clEnqueueBarrier>(old_barrier);
  implementation.set<clEnqueueNDRangeKernel>(launch_range);
  implementation.set<clEnqueueTask>(launch_task);
}

}  // namespace clshutdown::driver
