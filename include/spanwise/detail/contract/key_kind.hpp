// How a sort compares the bits of its keys.
#pragma once

namespace spanwise::detail {

enum class key_kind { unsigned_integer, signed_integer, floating };

}  // namespace spanwise::detail
