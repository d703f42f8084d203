// A list of references that a loop can walk as if it held the things themselves.
#pragma once

#include <vector>

namespace clshutdown {

template <class Thing>
class References {
 public:
  struct Iterator {
    const Thing* const* place;

    const Thing& operator*() const { return **place; }
    void operator++() { ++place; }
    bool operator==(const Iterator&) const = default;
  };

  void add(const Thing& thing) { pointers.push_back(&thing); }
  Iterator begin() const { return {pointers.data()}; }
  Iterator end() const { return {pointers.data() + pointers.size()}; }
  std::size_t size() const { return pointers.size(); }
  bool empty() const { return pointers.empty(); }
  const Thing& operator[](std::size_t index) const { return *pointers[index]; }
  const Thing& back() const { return *pointers.back(); }

 private:
  std::vector<const Thing*> pointers;
};

}  // namespace clshutdown
