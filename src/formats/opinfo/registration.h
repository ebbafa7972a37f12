// One kernel's registration, in the same terms whichever form of file it came from.
#pragma once

#include <string>
#include <vector>

#include "core/attribute.h"

namespace tl::opinfo {

// Keys have their present spelling. Those that we do not know are kept.
struct Registration {
  std::string name;
  std::string imply_type;
  std::vector<Literal> inputs;
  std::vector<Literal> outputs;
  std::vector<Literal> attributes;
  Attributes flags;
  // Each is one legal combination: a cell [dtype, format] for each input and then for each output.
  std::vector<Literal> rows;
};

// An object with `op_name`, as MindSpore's RegOp classes write it.
Registration from_reg_op(Literal object);

// A member of aic-<soc>-ops-info.json or cust_aicpu_kernel.json.
Registration from_vendor_entry(Attribute entry);

// The row of the model's listing.
Attributes listed(Registration registration);

}  // namespace tl::opinfo
