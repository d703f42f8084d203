// A module as a scenario speaks of it: "the second driver". A journal gives each an id of its own.
#pragma once

#include <optional>
#include <string>

#include "protocol/module.hpp"

namespace clshutdown {

struct Member {
  Role role = Role::other;  // nobody
  std::size_t number = 0;   // among those of its role, from 0

  // "host", "library1", "loader-copy", "driver2". A journal's header knows the module by this.
  std::string key() const;
  bool operator==(const Member&) const = default;
};

inline constexpr Member nobody{};
inline constexpr Member the_host{Role::host};
inline constexpr Member the_loader{Role::loader, 0};
inline constexpr Member the_copy{Role::loader, 1};
inline constexpr Member the_static_loader{Role::loader, 2};  // loader code that is linked into clients
inline constexpr Member first_driver{Role::driver, 0};

// Whether a member other than a library could have this key.
bool is_reserved_name(std::string_view name);

}  // namespace clshutdown
