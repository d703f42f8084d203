// Images. Each is a buffer with a shape, so its commands are those of rectangles.
#include <bit>

#include "driver/null/null.hpp"

namespace clshutdown::driver {
namespace {

struct ChannelOrder {
  cl_channel_order order;
  size_t channels;
};
constexpr ChannelOrder channel_orders[] = {{CL_R, 1}, {CL_RG, 2}, {CL_RGBA, 4}, {CL_BGRA, 4}};

struct ChannelType {
  cl_channel_type type;
  size_t size;
  float lowest;  // these two are for the normalised types
  float scale;
};
constexpr ChannelType channel_types[] = {{CL_UNORM_INT8, 1, 0, 255},  {CL_UNORM_INT16, 2, 0, 65535},
                                         {CL_SNORM_INT8, 1, -1, 127}, {CL_SNORM_INT16, 2, -1, 32767},
                                         {CL_SIGNED_INT8, 1},         {CL_SIGNED_INT16, 2},
                                         {CL_SIGNED_INT32, 4},        {CL_UNSIGNED_INT8, 1},
                                         {CL_UNSIGNED_INT16, 2},      {CL_UNSIGNED_INT32, 4},
                                         {CL_HALF_FLOAT, 2},          {CL_FLOAT, 4}};

// Its size is zero if there is no such type.
ChannelType channel_type_of(const cl_image_format& format) {
  for (const ChannelType& row : channel_types)
    if (row.type == format.image_channel_data_type) return row;
  return {};
}

size_t pixel_size_of(const cl_image_format& format) {
  for (const ChannelOrder& row : channel_orders)
    if (row.order == format.image_channel_order) return row.channels * channel_type_of(format).size;
  return 0;
}

cl_int CL_API_CALL list_formats(cl_context /*context*/, cl_mem_flags /*flags*/, cl_mem_object_type /*type*/,
                                cl_uint capacity, cl_image_format* out, cl_uint* count) {
  if (out && capacity == 0) return CL_INVALID_VALUE;
  cl_uint found = 0;
  for (const ChannelOrder& order : channel_orders)
    for (const ChannelType& type : channel_types) {
      if (out && found < capacity) out[found] = {order.order, type.type};
      ++found;
    }
  if (count) *count = found;
  return CL_SUCCESS;
}

size_t at_least_one(size_t count) { return std::max<size_t>(count, 1); }

cl_mem CL_API_CALL image_with(cl_context context, const cl_mem_properties* properties, cl_mem_flags flags,
                              const cl_image_format* format, const cl_image_desc* shape, void* host_memory,
                              cl_int* errcode) {
  if (!format) return answer_with<cl_mem>(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, errcode);
  const size_t pixel = pixel_size_of(*format);
  if (pixel == 0) return answer_with<cl_mem>(CL_IMAGE_FORMAT_NOT_SUPPORTED, errcode);
  const cl_mem_object_type type = shape ? shape->image_type : 0;
  if (type < CL_MEM_OBJECT_IMAGE2D || type > CL_MEM_OBJECT_IMAGE1D_BUFFER)
    return answer_with<cl_mem>(CL_INVALID_IMAGE_DESCRIPTOR, errcode);
  const size_t height = type < CL_MEM_OBJECT_IMAGE1D ? shape->image_height : 0;
  const size_t depth = type == CL_MEM_OBJECT_IMAGE3D ? shape->image_depth : 0;
  const size_t layers = type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY
                            ? shape->image_array_size
                            : 0;
  if (std::max({shape->image_width, height, depth, layers}) > largest_allocation / pixel)
    return answer_with<cl_mem>(CL_INVALID_IMAGE_SIZE, errcode);
  const size_t row_pitch = std::max(shape->image_row_pitch, pixel * shape->image_width);
  const size_t slices = at_least_one(depth + layers);
  if (row_pitch == 0 || at_least_one(height) > largest_allocation / row_pitch)
    return answer_with<cl_mem>(CL_INVALID_IMAGE_SIZE, errcode);
  const size_t slice_pitch =
      std::max(slices > 1 ? shape->image_slice_pitch : 0, row_pitch * at_least_one(height));
  if (slices > largest_allocation / slice_pitch) return answer_with<cl_mem>(CL_INVALID_IMAGE_SIZE, errcode);
  const size_t size = slices * slice_pitch;
  if (shape->buffer && own(shape->buffer)->settings.size < size)
    return answer_with<cl_mem>(CL_INVALID_IMAGE_DESCRIPTOR, errcode);
  if (const cl_int code = check_memory(flags, size, host_memory)) return answer_with<cl_mem>(code, errcode);
  NullObject* image =
      make_memory(shape->buffer ? own(shape->buffer) : own(context), {.type = type,
                                                                      .flags = flags,
                                                                      .size = size,
                                                                      .host_memory = host_memory,
                                                                      .format = *format,
                                                                      .width = shape->image_width,
                                                                      .height = height,
                                                                      .pixel_size = pixel,
                                                                      .row_pitch = row_pitch});
  if (image) {
    image->depth = depth;
    image->layers = layers;
    image->slice_pitch = slice_pitch;
  }
  return deliver<cl_mem>(image, keep_properties(image, properties), errcode);
}

cl_mem CL_API_CALL plain_image(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                               const cl_image_desc* shape, void* host_memory, cl_int* errcode) {
  return image_with(context, nullptr, flags, format, shape, host_memory, errcode);
}

cl_mem CL_API_CALL image_2d(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                            size_t width, size_t height, size_t row_pitch, void* host_memory,
                            cl_int* errcode) {
  const cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, width, height, 0, 0, row_pitch};
  return plain_image(context, flags, format, &shape, host_memory, errcode);
}

cl_mem CL_API_CALL image_3d(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                            size_t width, size_t height, size_t depth, size_t row_pitch, size_t slice_pitch,
                            void* host_memory, cl_int* errcode) {
  const cl_image_desc shape{CL_MEM_OBJECT_IMAGE3D, width, height, depth, 0, row_pitch, slice_pitch};
  return plain_image(context, flags, format, &shape, host_memory, errcode);
}

// From pixels. The second number of a one-dimensional array counts its slices.
Extent in_bytes(cl_mem image, const size_t* pixels) {
  const Settings& settings = own(image)->settings;
  if (!pixels || settings.pixel_size == 0) return {};
  const bool is_swapped = settings.type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
  return {pixels[0] * settings.pixel_size, pixels[is_swapped ? 2 : 1], pixels[is_swapped ? 1 : 2]};
}

Rows pixels_in(cl_mem image, const Extent& region, const size_t* origin) {
  return rows_in(image, region, in_bytes(image, origin), own(image)->settings.row_pitch,
                 whole(image)->slice_pitch);
}

template <cl_command_type type, class Memory>
cl_int CL_API_CALL exchange_pixels(cl_command_queue queue, cl_mem image, cl_bool blocks, const size_t* origin,
                                   const size_t* pixels, size_t row_pitch, size_t slice_pitch, Memory memory,
                                   cl_uint waits, const cl_event* list, cl_event* event) {
  const Extent region = in_bytes(image, pixels);
  const Rows inside = pixels_in(image, region, origin);
  const Rows outside = rows_at(memory, region, {}, row_pitch, slice_pitch);
  const bool reads = type == CL_COMMAND_READ_IMAGE;
  return copy({queue, type, waits, list, event, blocks}, reads ? outside : inside, reads ? inside : outside,
              region, {image});
}

cl_int CL_API_CALL copy_pixels(cl_command_queue queue, cl_mem from, cl_mem to, const size_t* from_origin,
                               const size_t* to_origin, const size_t* pixels, cl_uint waits,
                               const cl_event* list, cl_event* event) {
  const Extent region = in_bytes(from, pixels);
  return copy({queue, CL_COMMAND_COPY_IMAGE, waits, list, event}, pixels_in(to, region, to_origin),
              pixels_in(from, region, from_origin), region, {from, to});
}

cl_int CL_API_CALL copy_to_buffer(cl_command_queue queue, cl_mem image, cl_mem buffer, const size_t* origin,
                                  const size_t* pixels, size_t offset, cl_uint waits, const cl_event* list,
                                  cl_event* event) {
  const Extent region = in_bytes(image, pixels);
  return copy({queue, CL_COMMAND_COPY_IMAGE_TO_BUFFER, waits, list, event}, rows_in(buffer, region, {offset}),
              pixels_in(image, region, origin), region, {image, buffer});
}

cl_int CL_API_CALL copy_to_image(cl_command_queue queue, cl_mem buffer, cl_mem image, size_t offset,
                                 const size_t* origin, const size_t* pixels, cl_uint waits,
                                 const cl_event* list, cl_event* event) {
  const Extent region = in_bytes(image, pixels);
  return copy({queue, CL_COMMAND_COPY_BUFFER_TO_IMAGE, waits, list, event}, pixels_in(image, region, origin),
              rows_in(buffer, region, {offset}), region, {image, buffer});
}

// One channel of a colour as the image stores it, in the low bytes. What a half cannot hold is cut off.
std::uint32_t stored_channel(std::uint32_t bits, const ChannelType& type) {
  if (type.type == CL_HALF_FLOAT) {
    constexpr std::uint32_t bias = (127 - 15) << 10U;
    const std::uint32_t magnitude = (bits & 0x7FFFFFFFU) >> 13U;
    return (bits >> 16U & 0x8000U) | (std::clamp(magnitude, bias, bias + 0x7C00U) - bias);
  }
  if (type.scale == 0) return bits;
  const float scaled = std::min(1.0F, std::max(type.lowest, std::bit_cast<float>(bits))) * type.scale;
  return static_cast<std::uint32_t>(static_cast<int>(scaled + (scaled < 0 ? -0.5F : 0.5F)));
}

cl_int CL_API_CALL fill_pixels(cl_command_queue queue, cl_mem image, const void* colour, const size_t* origin,
                               const size_t* pixels, cl_uint waits, const cl_event* list, cl_event* event) {
  if (!colour) return CL_INVALID_VALUE;
  const Settings& settings = own(image)->settings;
  std::uint32_t channels[4];
  std::memcpy(channels, colour, sizeof channels);
  if (settings.format.image_channel_order == CL_BGRA) std::swap(channels[0], channels[2]);
  const ChannelType type = channel_type_of(settings.format);
  char pixel[sizeof channels];
  for (size_t index = 0; index < std::size(channels); ++index) {
    const std::uint32_t stored = stored_channel(channels[index], type);
    std::memcpy(pixel + index * type.size, &stored, type.size);
  }
  const Extent region = in_bytes(image, pixels);
  return fill({queue, CL_COMMAND_FILL_IMAGE, waits, list, event}, pixels_in(image, region, origin), pixel,
              settings.pixel_size, region, {image});
}

void* CL_API_CALL map_pixels(cl_command_queue queue, cl_mem image, cl_bool blocks, cl_map_flags /*flags*/,
                             const size_t* origin, const size_t* pixels, size_t* row_pitch,
                             size_t* slice_pitch, cl_uint waits, const cl_event* list, cl_event* event,
                             cl_int* errcode) {
  if (!row_pitch) return answer_with<void*>(CL_INVALID_VALUE, errcode);
  *row_pitch = own(image)->settings.row_pitch;
  if (slice_pitch) own_answer(*own(image), CL_IMAGE_SLICE_PITCH, {sizeof *slice_pitch, slice_pitch});
  return map({queue, CL_COMMAND_MAP_IMAGE, waits, list, event, blocks}, image,
             pixels_in(image, in_bytes(image, pixels), origin), errcode);
}

}  // namespace

void implement_images() {
  using enum Entry;
  implementation.set<clGetSupportedImageFormats>(list_formats);
  implementation.set<clCreateImageWithProperties>(image_with);
  implementation.set<clCreateImage>(plain_image);
  implementation.set<clCreateImage2D>(image_2d);
  implementation.set<clCreateImage3D>(image_3d);
  implementation.set<clEnqueueReadImage>(exchange_pixels<CL_COMMAND_READ_IMAGE>);
  implementation.set<clEnqueueWriteImage>(exchange_pixels<CL_COMMAND_WRITE_IMAGE>);
  implementation.set<clEnqueueCopyImage>(copy_pixels);
  implementation.set<clEnqueueCopyImageToBuffer>(copy_to_buffer);
  implementation.set<clEnqueueCopyBufferToImage>(copy_to_image);
  implementation.set<clEnqueueFillImage>(fill_pixels);
  implementation.set<clEnqueueMapImage>(map_pixels);
}

}  // namespace clshutdown::driver
