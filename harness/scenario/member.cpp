#include "scenario/member.hpp"

#include "text/vocabulary.hpp"

namespace clshutdown {

std::string Member::key() const {
  if (*this == nobody) return "none";
  if (*this == the_copy) return "loader-copy";
  if (*this == the_static_loader) return "static-loader";
  return role == Role::host || role == Role::loader ? name_of(role)
                                                    : name_of(role) + std::to_string(number + 1);
}

bool is_reserved_name(std::string_view name) {
  for (const Member member : {nobody, the_host, the_loader, the_copy, the_static_loader})
    if (name == member.key()) return true;
  // Scenarios may always have given a library the name of a later driver or layer. There the library wins.
  for (std::size_t number = 0; number < 4; ++number)
    if (name == Member{Role::driver, number}.key() ||
        (number < 3 && name == Member{Role::layer, number}.key()))
      return true;
  return false;
}

}  // namespace clshutdown
