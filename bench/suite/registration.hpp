#pragma once

namespace bench {

/// What the `add_` functions return. A kernel's file keeps it in a constant at namespace scope, so
/// that the call is made when the program starts.
struct registration {};

}  // namespace bench
