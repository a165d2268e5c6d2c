// Names an element type at run time. operations/element_table.hpp says what each one is.
#pragma once

namespace spanwise::detail {

/// These have the numbers of the C interface's `spanwise_type`. A complex type is named by the
/// width of one part.
enum class element_type { f64, f32, bf16, f16, i8, u8, i32, c64, c32 };

}  // namespace spanwise::detail
