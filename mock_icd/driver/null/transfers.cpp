// The commands that read, write, copy, fill and map buffers and shared virtual memory.
#include "driver/null/null.hpp"

namespace clshutdown::driver {
namespace {

// A missing one is empty, which no command takes.
Extent extent(const size_t* given) { return given ? Extent{given[0], given[1], given[2]} : Extent{}; }
Extent line(size_t size) { return {size, 1, 1}; }
Rows line_in(cl_mem buffer, size_t offset, size_t size) { return rows_in(buffer, line(size), {offset}); }
Rows line_at(const void* memory, size_t size) { return rows_at(memory, line(size)); }

cl_int CL_API_CALL read_line(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                             size_t size, void* to, cl_uint waits, const cl_event* list, cl_event* event) {
  return copy({queue, CL_COMMAND_READ_BUFFER, waits, list, event, blocks}, line_at(to, size),
              line_in(buffer, offset, size), line(size), {buffer});
}

cl_int CL_API_CALL write_line(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                              size_t size, const void* from, cl_uint waits, const cl_event* list,
                              cl_event* event) {
  return copy({queue, CL_COMMAND_WRITE_BUFFER, waits, list, event, blocks}, line_in(buffer, offset, size),
              line_at(from, size), line(size), {buffer});
}

cl_int CL_API_CALL copy_line(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                             size_t to_offset, size_t size, cl_uint waits, const cl_event* list,
                             cl_event* event) {
  return copy({queue, CL_COMMAND_COPY_BUFFER, waits, list, event}, line_in(to, to_offset, size),
              line_in(from, from_offset, size), line(size), {from, to});
}

cl_int CL_API_CALL fill_line(cl_command_queue queue, cl_mem buffer, const void* pattern, size_t pattern_size,
                             size_t offset, size_t size, cl_uint waits, const cl_event* list,
                             cl_event* event) {
  return fill({queue, CL_COMMAND_FILL_BUFFER, waits, list, event}, line_in(buffer, offset, size), pattern,
              pattern_size, line(size), {buffer});
}

template <cl_command_type type, class Memory>
cl_int CL_API_CALL exchange_rectangle(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                      const size_t* origin, const size_t* host_origin, const size_t* given,
                                      size_t row_pitch, size_t slice_pitch, size_t host_row_pitch,
                                      size_t host_slice_pitch, Memory memory, cl_uint waits,
                                      const cl_event* list, cl_event* event) {
  const Extent region = extent(given);
  const Rows inside = rows_in(buffer, region, extent(origin), row_pitch, slice_pitch);
  const Rows outside = rows_at(memory, region, extent(host_origin), host_row_pitch, host_slice_pitch);
  const bool reads = type == CL_COMMAND_READ_BUFFER_RECT;
  return copy({queue, type, waits, list, event, blocks}, reads ? outside : inside, reads ? inside : outside,
              region, {buffer});
}

cl_int CL_API_CALL copy_rectangle(cl_command_queue queue, cl_mem from, cl_mem to, const size_t* from_origin,
                                  const size_t* to_origin, const size_t* given, size_t from_row_pitch,
                                  size_t from_slice_pitch, size_t to_row_pitch, size_t to_slice_pitch,
                                  cl_uint waits, const cl_event* list, cl_event* event) {
  const Extent region = extent(given);
  return copy({queue, CL_COMMAND_COPY_BUFFER_RECT, waits, list, event},
              rows_in(to, region, extent(to_origin), to_row_pitch, to_slice_pitch),
              rows_in(from, region, extent(from_origin), from_row_pitch, from_slice_pitch), region,
              {from, to});
}

void* CL_API_CALL map_line(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags /*flags*/,
                           size_t offset, size_t size, cl_uint waits, const cl_event* list, cl_event* event,
                           cl_int* errcode) {
  return map({queue, CL_COMMAND_MAP_BUFFER, waits, list, event, blocks}, buffer,
             line_in(buffer, offset, size), errcode);
}

cl_int CL_API_CALL unmap(cl_command_queue queue, cl_mem memory, void* mapped, cl_uint waits,
                         const cl_event* list, cl_event* event) {
  if (!mapped || whole(memory)->mappings == 0) return CL_INVALID_VALUE;
  const cl_int code = submit({queue, CL_COMMAND_UNMAP_MEM_OBJECT, waits, list, event}, {}, {memory});
  if (code == CL_SUCCESS) --whole(memory)->mappings;
  return code;
}

cl_int CL_API_CALL migrate(cl_command_queue queue, cl_uint count, const cl_mem* objects,
                           cl_mem_migration_flags /*flags*/, cl_uint waits, const cl_event* list,
                           cl_event* event) {
  return count != 0 && objects ? submit({queue, CL_COMMAND_MIGRATE_MEM_OBJECTS, waits, list, event})
                               : CL_INVALID_VALUE;
}

cl_int CL_API_CALL svm_copy(cl_command_queue queue, cl_bool blocks, void* to, const void* from, size_t size,
                            cl_uint waits, const cl_event* list, cl_event* event) {
  return copy({queue, CL_COMMAND_SVM_MEMCPY, waits, list, event, blocks}, line_at(to, size),
              line_at(from, size), line(size), {});
}

cl_int CL_API_CALL svm_fill(cl_command_queue queue, void* to, const void* pattern, size_t pattern_size,
                            size_t size, cl_uint waits, const cl_event* list, cl_event* event) {
  return fill({queue, CL_COMMAND_SVM_MEMFILL, waits, list, event}, line_at(to, size), pattern, pattern_size,
              line(size), {});
}

cl_int CL_API_CALL svm_map(cl_command_queue queue, cl_bool blocks, cl_map_flags /*flags*/, void* /*memory*/,
                           size_t /*size*/, cl_uint waits, const cl_event* list, cl_event* event) {
  return submit({queue, CL_COMMAND_SVM_MAP, waits, list, event, blocks});
}

cl_int CL_API_CALL svm_unmap(cl_command_queue queue, void* /*memory*/, cl_uint waits, const cl_event* list,
                             cl_event* event) {
  return submit({queue, CL_COMMAND_SVM_UNMAP, waits, list, event});
}

cl_int CL_API_CALL svm_migrate(cl_command_queue queue, cl_uint /*count*/, const void** /*pointers*/,
                               const size_t* /*sizes*/, cl_mem_migration_flags /*flags*/, cl_uint waits,
                               const cl_event* list, cl_event* event) {
  return submit({queue, CL_COMMAND_SVM_MIGRATE_MEM, waits, list, event});
}

}  // namespace

Rows rows_at(const void* memory, const Extent& region, const Extent& origin, size_t row_pitch,
             size_t slice_pitch) {
  if (row_pitch == 0) row_pitch = region[0];
  if (slice_pitch == 0) slice_pitch = row_pitch * region[1];
  if (!memory || region[1] == 0 || region[2] == 0 || row_pitch < region[0]) return {};
  return {static_cast<char*>(const_cast<void*>(memory)) + origin[0] + origin[1] * row_pitch +
              origin[2] * slice_pitch,
          row_pitch, slice_pitch};
}

Rows rows_in(cl_mem buffer, const Extent& region, const Extent& origin, size_t row_pitch,
             size_t slice_pitch) {
  const Rows rows = rows_at(whole(buffer)->bytes, region, origin, row_pitch, slice_pitch);
  // A sum of doubles cannot wrap round, and is exact at any size that fits.
  const auto reach = [&](size_t axis, size_t pitch) {
    return (static_cast<double>(origin[axis]) + static_cast<double>(region[axis]) - 1) *
           static_cast<double>(pitch);
  };
  const double last = reach(0, 1) + reach(1, rows.row_pitch) + reach(2, rows.slice_pitch);
  return last < static_cast<double>(own(buffer)->settings.size) ? rows : Rows{};
}

cl_int copy(const Submission& submission, const Rows& to, const Rows& from, const Extent& region,
            std::initializer_list<cl_mem> used) {
  return to.start && from.start ? submit(submission, {to, from, region}, used) : CL_INVALID_VALUE;
}

cl_int fill(const Submission& submission, const Rows& to, const void* pattern, size_t pattern_size,
            const Extent& region, std::initializer_list<cl_mem> used) {
  Transfer transfer{.to = to, .region = region, .pattern_size = pattern_size};
  if (!to.start || !pattern || pattern_size == 0 || pattern_size > sizeof transfer.pattern ||
      region[0] % pattern_size != 0)
    return CL_INVALID_VALUE;
  std::memcpy(transfer.pattern, pattern, pattern_size);
  return submit(submission, transfer, used);
}

void* map(const Submission& submission, cl_mem memory, const Rows& place, cl_int* errcode) {
  const cl_int code = place.start ? submit(submission, {}, {memory}) : CL_INVALID_VALUE;
  answer_with<void>(code, errcode);
  if (code != CL_SUCCESS) return nullptr;
  ++whole(memory)->mappings;
  return place.start;
}

void carry_out(const Transfer& transfer) {
  const auto [size, rows, slices] = transfer.region;
  for (size_t slice = 0; slice < slices; ++slice)
    for (size_t row = 0; row < rows; ++row) {
      const auto in = [slice, row](const Rows& side) {
        return side.start + slice * side.slice_pitch + row * side.row_pitch;
      };
      char* to = in(transfer.to);
      if (transfer.pattern_size == 0) {
        std::memmove(to, in(transfer.from), size);
      } else if (size != 0) {
        std::memcpy(to, transfer.pattern, transfer.pattern_size);
        for (size_t done = transfer.pattern_size; done < size; done *= 2)
          std::memcpy(to + done, to, std::min(done, size - done));
      }
    }
}

void implement_transfers() {
  using enum Entry;
  implementation.set<clEnqueueReadBuffer>(read_line);
  implementation.set<clEnqueueWriteBuffer>(write_line);
  implementation.set<clEnqueueCopyBuffer>(copy_line);
  implementation.set<clEnqueueFillBuffer>(fill_line);
  implementation.set<clEnqueueReadBufferRect>(exchange_rectangle<CL_COMMAND_READ_BUFFER_RECT>);
  implementation.set<clEnqueueWriteBufferRect>(exchange_rectangle<CL_COMMAND_WRITE_BUFFER_RECT>);
  implementation.set<clEnqueueCopyBufferRect>(copy_rectangle);
  implementation.set<clEnqueueMapBuffer>(map_line);
  implementation.set<clEnqueueUnmapMemObject>(unmap);
  implementation.set<clEnqueueMigrateMemObjects>(migrate);
  implementation.set<clEnqueueSVMMemcpy>(svm_copy);
  implementation.set<clEnqueueSVMMemFill>(svm_fill);
  implementation.set<clEnqueueSVMMap>(svm_map);
  implementation.set<clEnqueueSVMUnmap>(svm_unmap);
  implementation.set<clEnqueueSVMMigrateMem>(svm_migrate);
}

}  // namespace clshutdown::driver
