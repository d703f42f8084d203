#include "results/grouping.hpp"

#include <utility>

#include "diagnosis/circumstances.hpp"

namespace clshutdown {
namespace {

std::size_t needs_of(const Signature& signature) {
  return signature.needs.value_or(signature.present).size();
}

// Nothing but its kind and its circumstances tells such a finding from others.
bool is_bare(const Signature& signature) {
  return !signature.has_place() && signature.mistake.empty() && signature.check.empty();
}

Circumstances general_needs(const Occurrences& group) {
  Circumstances needs;
  for (const std::string& need : group.front().signature().needs.value_or(Circumstances{}))
    needs.insert(generalised(need));
  return needs;
}

std::set<std::string> items_of(const Occurrences& group) {
  std::set<std::string> items;
  for (const Occurrence& one : group) items.insert(one.finding->items.begin(), one.finding->items.end());
  return items;
}

template <class Test>
bool any_pair(const Occurrences& group, const Occurrences& other, Test test) {
  return std::ranges::any_of(group, [&](const Occurrence& first) {
    return std::ranges::any_of(other, [&](const Occurrence& second) { return test(first, second); });
  });
}

// One circumstance that is handled wrongly can break a rule in several ways, or several rules in one case.
bool go_with_the_same_circumstance(const Occurrences& host, const Occurrences& group) {
  const auto meet = [](const Occurrence& one, const Occurrence& other) {
    return one.finding->rule == other.finding->rule || one.row == other.row;
  };
  return !general_needs(host).empty() && general_needs(host) == general_needs(group) &&
         any_pair(host, group, meet);
}

// Where only one entry point goes wrong, that is the place.
bool are_about_one_entry_point(const Occurrences& host, const Occurrences& group) {
  const std::set<std::string> items = items_of(host);
  return items.size() == 1 && items.begin()->starts_with("cl") && items == items_of(group);
}

// A finding that seemed to follow from another in its case is no news if its own kind shows without that one.
bool is_a_special_case(const Occurrences& host, const Occurrences& group) {
  const auto has_its_kind = [&](const Occurrence& one) {
    return one.finding->kind == host.front().signature().what;
  };
  return general_needs(host).empty() && group.front().signature().what != host.front().signature().what &&
         std::ranges::any_of(group, has_its_kind);
}

// A sweep only counts what a failure loses. A case that meets the same failure in every cycle shows where.
bool lose_with_the_same_failure(const Occurrences& host, const Occurrences& group) {
  return host.front().signature().what == kinds::leak.name &&
         group.front().signature().what == kinds::failure_leak.name && !general_needs(host).empty() &&
         general_needs(host) == general_needs(group);
}

// Without a guard, a write past the end of a block can make it look written to after it was freed.
bool write_past_the_same_block(const Occurrences& host, const Occurrences& group) {
  const auto is_write = [](const Occurrence& one) { return one.finding->kind == kinds::wrote_freed.name; };
  const Signature& overflow = host.front().signature();
  return overflow.what == kinds::wrote_outside.name && overflow.has_place() &&
         overflow.spot == group.front().signature().spot && std::ranges::all_of(group, is_write);
}

// Where the thread that crashed was started. Empty if that is a client's thread, or not known.
Frames starter_of(const Occurrence& one) {
  for (const Stack& stack : one.finding->diagnosis.stacks)
    if (stack.deed == "started by" && one.finding->kind == kinds::crash.name) return stack.frames;
  return {};
}

bool are_exit_and_unloading(const Occurrence& at_exit, const Occurrence& unloaded) {
  return at_exit.signature().moment == "ending" && unloaded.finding->rule == "no-call-into-dead-code";
}

// A thread that its library never stops crashes at exit, and runs into unmapped code after an unloading.
bool leave_the_same_thread(const Occurrences& host, const Occurrences& group) {
  return any_pair(host, group, [](const Occurrence& one, const Occurrence& other) {
    const Frames starter = starter_of(one);
    const Frames other_starter = starter_of(other);
    return !starter.empty() && !other_starter.empty() && starter.front() == other_starter.front() &&
           (are_exit_and_unloading(one, other) || are_exit_and_unloading(other, one));
  });
}

// The host is the one that would name the cause.
bool are_one_bug(const Occurrences& host, const Occurrences& group) {
  const Signature& first = host.front().signature();
  const Signature& second = group.front().signature();
  if (first.party != second.party) return false;
  if (lose_with_the_same_failure(host, group) || write_past_the_same_block(host, group) ||
      leave_the_same_thread(host, group))
    return true;
  return is_bare(first) && is_bare(second) &&
         (go_with_the_same_circumstance(host, group) || are_about_one_entry_point(host, group) ||
          is_a_special_case(host, group));
}

}  // namespace

// The plainest signatures come first, so that each takes in those that it explains.
std::vector<Occurrences> grouped(Occurrences all) {
  std::ranges::stable_sort(all, {}, [](const Occurrence& one) {
    const Signature& signature = one.signature();
    return std::tuple(!signature.mistake.empty(), needs_of(signature), !signature.moment.empty(),
                      !signature.has_place(), signature.id().text(), signature.check, signature.spot);
  });
  std::vector<Occurrences> groups;
  for (const Occurrence& one : all) {
    auto group = std::ranges::find_if(groups, [&](const Occurrences& members) {
      return members.front().signature().explains(one.signature());
    });
    if (group == groups.end()) group = groups.emplace(groups.end());
    group->push_back(one);
  }
  // The largest of the groups that fail names those that join it.
  std::ranges::stable_sort(groups, {}, [](const Occurrences& members) {
    const auto fails = [](const Occurrence& one) { return one.finding->fails(false); };
    return std::pair(std::ranges::none_of(members, fails), -std::ssize(members));
  });
  std::vector<Occurrences> joined;
  for (const Occurrences& group : groups) {
    auto host =
        std::ranges::find_if(joined, [&](const Occurrences& members) { return are_one_bug(members, group); });
    if (host == joined.end()) host = joined.emplace(joined.end());
    host->insert(host->end(), group.begin(), group.end());
  }
  return joined;
}

// A cause needs only what all its findings need.
Signature shared_signature(const Occurrences& group) {
  Signature shared = group.front().signature();
  const auto all_have = [&](const std::string& need) {
    return std::ranges::all_of(group,
                               [&](const Occurrence& one) { return one.signature().present.contains(need); });
  };
  for (const Occurrence& one : group)
    if (shared.moment != one.signature().moment) shared.moment.clear();
  if (!shared.needs) return shared;
  for (const std::string& need : std::exchange(*shared.needs, {}))
    if (all_have(need) || all_have(generalised(need)))
      shared.needs->insert(all_have(need) ? need : generalised(need));
  return shared;
}

}  // namespace clshutdown
