// Passes a type that holds pointers, such as a sparse matrix or a mesh, to kernels as one argument.
//
// Its specialisation of `members` has
//   list                 a std::tuple of pointers to members, or of functions of the object;
//   assemble(member...)  which makes what a body gets from a read-only view of each member that is
//                        memory, a copy of each plain value, and the same of each nested such type.
#pragma once

#include <tuple>

#include <spanwise/access.hpp>
#include <spanwise/detail/launch/item_kernel.hpp>
#include <spanwise/detail/launch/member_macros.hpp>

/// Specialises `members` for public data members, at global scope. A body gets a struct with the
/// same names.
#define SPANWISE_MEMBERS(Type, ...)                                                   \
  template <>                                                                         \
  struct spanwise::members<Type> {                                                    \
    using spanwise_object = Type;                                                     \
    static constexpr std::tuple list{                                                 \
        SPANWISE_DETAIL_FOR_EACH(SPANWISE_DETAIL_POINTER_TO, __VA_ARGS__)};           \
    static auto assemble(SPANWISE_DETAIL_FOR_EACH(SPANWISE_DETAIL_PARAMETER,          \
                                                  __VA_ARGS__) int = 0) {             \
      struct assembled {                                                              \
        SPANWISE_DETAIL_FOR_EACH(SPANWISE_DETAIL_FIELD, __VA_ARGS__)                  \
      };                                                                              \
      return assembled{SPANWISE_DETAIL_FOR_EACH(SPANWISE_DETAIL_VALUE, __VA_ARGS__)}; \
    }                                                                                 \
  }

namespace spanwise {

/// What a body gets in place of a member that `only` or `without` left out.
struct left_out {};

namespace detail {

template <class Type, class... Member>
struct bound_object : bound_defaults {
  static constexpr bool is_shared_input = true;

  pack<Member...> parts;

  SPANWISE_DETAIL_INLINE auto get(const void*, const auto& who) const {
    return [&]<std::size_t... Index>(std::index_sequence<Index...>) SPANWISE_DETAIL_INLINE {
      return members<Type>::assemble(
          member<Index>(parts).get(on_this_device{}(member<Index>(parts).pointer()), who)...);
    }(std::index_sequence_for<Member...>{});
  }
  bound_object for_team(index_t /*number*/) const { return *this; }
};

template <class Type, class Indices, class... Member>
struct object_access;

template <class Type, std::size_t... Index, class... Member>
struct object_access<Type, std::index_sequence<Index...>, Member...> : argument_defaults {
  static constexpr int footprints = (0 + ... + Member::footprints);

  pack<Member...> parts;

  void describe(footprint* own) const {
    (member<Index>(parts).describe(own + first_footprint(Index)), ...);
  }

  auto bind(const binding& to) const {
    return bound_object<Type, decltype(member<Index>(parts).bind(to))...>{
        {},
        {{member<Index>(parts).bind(
            {to.call, to.footprints + first_footprint(Index), to.argument, to.items})}...}};
  }

 private:
  static constexpr int first_footprint(std::size_t part) {
    return (0 + ... + (Index < part ? Member::footprints : 0));
  }
};

template <class T>
concept is_memory = requires(T& member) { as_part(member); };

/// Calls `combine(visit(member, number)...)`, with `visit` in the order of the list.
template <class Object, class Visit, class Combine>
auto map_members(Object& object, const Visit& visit, const Combine& combine) {
  constexpr auto& list = members<std::remove_const_t<Object>>::list;
  const auto visit_one =
      [&]<std::size_t Number>(std::integral_constant<std::size_t, Number> number) {
        constexpr auto reach = std::get<Number>(list);
        if constexpr (std::is_member_object_pointer_v<decltype(reach)>) {
          return visit(object.*reach, number);
        } else {
          auto&& reached = reach(object);
          return visit(reached, number);
        }
      };
  return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
    const pack<decltype(visit_one(std::integral_constant<std::size_t, Index>{}))...> visited{
        {visit_one(std::integral_constant<std::size_t, Index>{})}...};
    return combine(member<Index>(visited)...);
  }(std::make_index_sequence<std::tuple_size_v<std::remove_cvref_t<decltype(list)>>>{});
}

/// With `Keeps`, the named members and all plain values are sent. Otherwise all but the named are.
template <bool Keeps, auto... Named>
struct member_choice {
  template <class Reach>
  static constexpr bool names([[maybe_unused]] Reach reach) {
    return (... || [&] {
      if constexpr (std::is_same_v<Reach, decltype(Named)>) {
        return reach == Named;
      } else {
        return false;
      }
    }());
  }

  /// `place(part)` says where a member's memory is.
  template <class Object, class Place>
  static auto read(const Object& object, const Place& place) {
    const auto read_member = [&]<class Member>(const Member& one, auto number) {
      constexpr bool is_named = names(std::get<decltype(number)::value>(members<Object>::list));
      if constexpr (is_object<Member> && is_named && Keeps) {
        return member_choice<false>::read(one, place);
      } else if constexpr (is_object<Member> && !is_named) {
        return read(one, place);
      } else if constexpr (is_memory<const Member> && is_named == Keeps) {
        return spanwise::read(place(as_part(one)));
      } else if constexpr (is_memory<const Member> || (is_named && !Keeps)) {
        return value(left_out{});
      } else {
        static_assert(plain_value<Member>,
                      "spanwise: a member must be memory, a plain value, or a type with its own "
                      "sw::members; for a raw pointer, list a function that returns a view");
        return value_access<Member>{{}, one};
      }
    };
    return map_members(object, read_member, []<class... Member>(const Member&... parts) {
      return object_access<Object, std::index_sequence_for<Member...>, Member...>{{}, {{parts}...}};
    });
  }
};

struct object_stand_in {
  static constexpr bool stands_for_object = true;
};

template <class Choice, class Source>
struct chosen_members : object_stand_in {
  using choice = Choice;

  const Source& source;
};

template <class Source>
struct object_reader {
  template <class Choice = member_choice<false>>
  static auto read(const Source& source) {
    if constexpr (requires { typename Source::choice; }) {
      return object_reader<std::remove_cvref_t<decltype(source.source)>>::template read<
          typename Source::choice>(source.source);
    } else if constexpr (requires { Source::stands_for_object; }) {
      return Choice::read(source.object_, source.placer());
    } else {
      return Choice::read(source, [](const auto& part) { return part; });
    }
  }
};

}  // namespace detail

/// For `read`: an object without the named members, which may be those of a nested type. The same
/// launch can then write them: `args(overwrite(elements(d.p)), read(without<&domain::p>(d)))`.
template <auto... Member, detail::is_object Object>
auto without(const Object& object) {
  return detail::chosen_members<detail::member_choice<false, Member...>, Object>{{}, object};
}

/// For `read`: an object with its plain values, and only the named members of its memory.
template <auto... Member, detail::is_object Object>
auto only(const Object& object) {
  return detail::chosen_members<detail::member_choice<true, Member...>, Object>{{}, object};
}

}  // namespace spanwise
