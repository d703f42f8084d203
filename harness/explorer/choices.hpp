// The values of the axes that come from the tables of steps, hooks and traits. The first is the plainest.
#pragma once

#include "scenario/case.hpp"

namespace clshutdown::explorer {

const std::vector<Op>& endings();
// The hook from which a client releases its objects. The first is none: it never does.
const std::vector<std::optional<Hook>>& release_places();
// What a client does with a vendor's library.
const std::vector<Op>& uses();
// What a driver says about being unloaded.
const std::vector<DriverTraits>& consents();
const std::vector<DriverTraits>& explored_driver_traits();
// The first has no trait, and stands for no layer.
const std::vector<LayerTraits>& layer_kinds();

const std::vector<std::optional<Fallible>>& failures();

// Where threads are stopped. Zero is nowhere.
const std::vector<std::uint32_t>& stop_points();

}  // namespace clshutdown::explorer
