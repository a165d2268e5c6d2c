// The one table of the element types that compiled routines take. nvcc and hipcc can include it.
//
// A new type needs an enumerator, a row, and a place in the set of each operation that takes it.
// Operations choose their kernels through `element_set::visit`, so a kernel that cannot handle the
// new type then fails to compile.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <type_traits>

#include <spanwise/detail/contract/complex_number.hpp>
#include <spanwise/detail/contract/element_type.hpp>
#include <spanwise/float16.hpp>

namespace spanwise::detail {

/// `Arithmetic` is the type in which products of `Stored` values, or of their parts, are summed.
template <class Stored, class Arithmetic>
struct element_row {
  using stored = Stored;
  using arithmetic = Arithmetic;

  element_type type;
  const char* name;
};

/// A `std::tuple` of this length would add a tenth of a second to every source.
template <class... Row>
struct element_rows : Row... {
  constexpr explicit element_rows(Row... row) : Row(row)... {}
};

inline constexpr element_rows element_table{
    element_row<double, double>{element_type::f64, "f64"},
    element_row<float, float>{element_type::f32, "f32"},
    element_row<bf16, float>{element_type::bf16, "bf16"},
    element_row<f16, float>{element_type::f16, "f16"},
    element_row<std::int8_t, std::int32_t>{element_type::i8, "int8"},
    element_row<std::uint8_t, std::int32_t>{element_type::u8, "uint8"},
    element_row<std::int32_t, std::int32_t>{element_type::i32, "int32"},
    element_row<complex_number<double>, double>{element_type::c64, "c64"},
    element_row<complex_number<float>, float>{element_type::c32, "c32"},
};

template <class T, class Arithmetic>
constexpr auto row_for(const element_row<T, Arithmetic>* row) {
  return *row;
}
template <class T>
constexpr auto row_for(const void*) {
  return element_row<void, int>{};
}

template <class T>
struct element_lookup {
  static constexpr auto row = row_for<T>(&element_table);
  static_assert(std::is_same_v<T, typename decltype(row)::stored>,
                "spanwise: this type is not in the table of element types");
};

template <class T>
inline constexpr element_type element_type_of = element_lookup<T>::row.type;

template <class T>
using arithmetic_t = typename decltype(element_lookup<T>::row)::arithmetic;

struct element_facts {
  const char* name;
  std::int64_t bytes;
  element_type arithmetic;
};

template <class... Row>
constexpr auto facts_in(const element_rows<Row...>& rows) {
  std::array<element_facts, sizeof...(Row)> facts{};
  ((facts[static_cast<std::size_t>(static_cast<const Row&>(rows).type)] =
        {static_cast<const Row&>(rows).name, sizeof(typename Row::stored),
         element_type_of<typename Row::arithmetic>}),
   ...);
  return facts;
}

/// The table as the host reads it at run time, by `element_type`.
inline constexpr auto facts_by_type = facts_in(element_table);

constexpr const element_facts& facts_of(element_type type) {
  return facts_by_type[static_cast<std::size_t>(type)];
}
constexpr const char* name_of(element_type type) { return facts_of(type).name; }
constexpr std::int64_t size_of(element_type type) { return facts_of(type).bytes; }
constexpr element_type arithmetic_type_of(element_type type) { return facts_of(type).arithmetic; }

/// The types that an operation takes.
template <class... Member>
struct element_set {
  template <class T>
  static constexpr bool has = (std::is_same_v<T, Member> || ...);

  static constexpr bool contains(element_type type) {
    return (... || (type == element_type_of<Member>));
  }

  /// Returns `use(T{})` for the member that `type` names. Callers have checked that it names one.
  template <class Use>
  static auto visit(element_type type, const Use& use) {
    return visit_among<Member...>(type, use);
  }

  /// `size_of` for a kernel, which has no copy of the table. `type` must name a member.
  template <int Bytes = std::bit_floor((sizeof(Member) | ...))>
  static constexpr std::int64_t bytes_of(element_type type) {
    if constexpr (((sizeof(Member) >= Bytes) && ...)) {
      return Bytes;
    } else {
      if ((... || (sizeof(Member) == Bytes && type == element_type_of<Member>))) return Bytes;
      return bytes_of<Bytes / 2>(type);
    }
  }

 private:
  template <class First, class... Rest, class Use>
  static auto visit_among(element_type type, const Use& use) {
    if (type == element_type_of<First>) return use(First{});
    if constexpr (sizeof...(Rest) > 0) return visit_among<Rest...>(type, use);
    __builtin_trap();
  }
};

using gemm_elements = element_set<double, float, bf16, f16>;
using complex_elements = element_set<complex_number<double>, complex_number<float>>;
using blas_elements = element_set<double, float, complex_number<double>, complex_number<float>>;
using ternary_elements = element_set<float, bf16, f16, std::int8_t, std::uint8_t, std::int32_t>;
using f32_or_narrower = element_set<float, bf16, f16>;

}  // namespace spanwise::detail
