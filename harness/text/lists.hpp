// What the containers of C++20 lack.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace clshutdown {

// The first element whose `key` has that value. Null if there is none.
template <class List, class Key, class Value>
auto find_by(List&& list, Key key, const Value& value) -> decltype(&*std::begin(list)) {
  for (auto& element : list)
    if (std::invoke(key, element) == value) return &element;
  return nullptr;
}

template <class List, class Value>
bool contains(const List& list, const Value& value) {
  return std::find(std::begin(list), std::end(list), value) != std::end(list);
}

template <class Element>
void append(std::vector<Element>& list, const std::vector<Element>& more) {
  list.insert(list.end(), more.begin(), more.end());
}

// Empty if the map lacks the key.
inline std::string value_in(const std::map<std::string, std::string>& map, const std::string& key) {
  const auto found = map.find(key);
  return found == map.end() ? "" : found->second;
}

}  // namespace clshutdown
