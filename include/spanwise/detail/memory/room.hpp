// Refuses a size that no table could serve, before time goes into making one.
#pragma once

#include <spanwise/error.hpp>
#include <spanwise/queue.hpp>

namespace spanwise::detail {

inline void require_room(const queue& where, const char* name, index_t count, const char* things,
                         std::size_t bytes_each) {
  if (const std::size_t room = where.device().memory_bytes;
      static_cast<std::size_t>(count) > room / bytes_each)
    refuse(errc::out_of_memory, name, ": ", count, " ", things, " do not fit in the device's ",
           room, " bytes");
}

}  // namespace spanwise::detail
