// A layer that fills each output with a sentinel, and reports to the file LOG what the driver leaves
// unwritten. It asks for the outputs that its caller does not want too. The file QUERIES has a row for each
// query to try.
#include <CL/cl.h>
#include <CL/cl_gl.h>

#include <cstdio>
#include <cstring>
#include <string_view>
#include <tuple>
#include <type_traits>

namespace {

constexpr int sentinel = 0xA5;
constexpr cl_uint table_size = 150;
void* const* below;
void* table[table_size];

void report(const char* what, const char* function, long number) {
  FILE* log = std::fopen(LOG, "a");
  std::fprintf(log, "%s %s %ld\n", what, function, number);
  std::fclose(log);
}

template <class Type>
bool is_filled(const Type& value) {
  Type filled;
  std::memset(&filled, sentinel, sizeof filled);
  return std::memcmp(&value, &filled, sizeof filled) == 0;
}

template <class Type>
constexpr bool is_number = std::is_arithmetic_v<Type> && !std::is_const_v<Type>;
template <class Type>
constexpr bool is_listed = std::is_same_v<Type, cl_image_format> || std::is_same_v<Type, cl_platform_id> ||
                           std::is_same_v<Type, cl_device_id> || std::is_same_v<Type, cl_kernel>;

template <class Type>
struct Argument {
  Type passed;
  void fill() {}
  bool is_unwritten() const { return false; }
};

// A list that is null asks for its length alone, and so stays null.
template <class Type>
requires(is_number<Type> || is_listed<Type> || std::is_same_v<Type, cl_event>) struct Argument<Type*> {
  Type* passed;
  Type own{};
  void fill() {
    if (!passed && !is_listed<Type>) passed = &own;
    if (passed) std::memset(passed, sentinel, sizeof own);
  }
  bool is_unwritten() const { return passed && is_filled(*passed); }
};

// `ask` takes a name and the last three arguments of a query. Two fillings must give the same value.
template <class Ask>
void try_queries(std::string_view function, Ask ask) {
  static constexpr std::pair<const char*, cl_uint> queries[] = {
#include QUERIES
  };
  for (const auto& [of, name] : queries) {
    if (function != of) continue;
    char first[512] = {};
    char second[sizeof first];
    size_t size;
    std::memset(second, sentinel, sizeof second);
    std::memset(&size, sentinel, sizeof size);
    const cl_int code = ask(name, sizeof first, first, &size);
    if (code != CL_INVALID_VALUE) report("answered", of, name);
    if (code != CL_SUCCESS) continue;
    if (size >= sizeof first || ask(name, size, second, nullptr) != CL_SUCCESS ||
        std::memcmp(first, second, size) != 0 || !is_filled(second[size]) ||
        (size != 0 && ask(name, size - 1, second, nullptr) != CL_INVALID_VALUE))
      report("wrong", of, name);
  }
}

template <class... Parameters, size_t... leading>
void try_queries(const char* name, cl_int (*function)(Parameters...), std::tuple<Parameters...> given,
                 std::index_sequence<leading...> /*indices*/) {
  using Head = std::tuple<Parameters...>;
  if constexpr (std::is_invocable_v<decltype(function), std::tuple_element_t<leading, Head>..., cl_uint,
                                    size_t, char*, size_t*>)
    try_queries(name, [&](auto... rest) { return function(std::get<leading>(given)..., rest...); });
}

template <class Function>
struct Checked;

template <class Returned, class... Parameters>
struct Checked<Returned(Parameters...)> {
  const char* name;
  Returned (*function)(Parameters...);
  bool has_errcode;

  Returned operator()(Parameters... given) const {
    report("called", name, 0);
    if constexpr (std::is_same_v<Returned, cl_int> && sizeof...(given) > 4)
      try_queries(name, function, {given...}, std::make_index_sequence<sizeof...(given) - 4>());
    return [&](Argument<Parameters>... arguments) {
      (arguments.fill(), ...);
      if constexpr (std::is_void_v<Returned>) {
        function(arguments.passed...);
      } else {
        const Returned result = function(arguments.passed...);
        const bool succeeded = std::is_pointer_v<Returned> == (result != Returned());
        long number = 0;
        const auto check = [&](const auto& argument) {
          const bool is_errcode = ++number == sizeof...(given) && has_errcode;
          if (argument.is_unwritten() && (succeeded || is_errcode)) report("unwritten", name, number);
        };
        (check(arguments), ...);
        return result;
      }
    }({given}...);
  }
};

}  // namespace

extern "C" cl_int clGetLayerInfo(cl_uint name, size_t /*capacity*/, void* out, size_t* size) {
  if (name != 0x4240) return CL_INVALID_VALUE;
  if (out) *static_cast<cl_uint*>(out) = 100;
  if (size) *size = sizeof(cl_uint);
  return CL_SUCCESS;
}

extern "C" cl_int clInitLayer(cl_uint /*entries*/, void* const* target, cl_uint* entries, void* const** own) {
  below = target;
#define CLSHUTDOWN_ENTRY_LIMIT 310
#define CLSHUTDOWN_ENTRY(slot, since, result, type, name, parameters, arguments) \
  table[slot] = reinterpret_cast<void*>(+[] parameters -> type {                 \
    using Function = type parameters;                                            \
    return Checked<Function>{#name, reinterpret_cast<Function*>(below[slot]),    \
                             std::string_view(#result) == "OBJECT"} arguments;   \
  });
#include <clshutdown/entry_points.inc>
  *entries = table_size;
  *own = table;
  return CL_SUCCESS;
}
