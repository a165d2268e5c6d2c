#pragma once

#include <spanwise/launch.hpp>

/// What `body` stores in one int.
template <class Body>
int stored_by(const spanwise::queue& q, const Body& body) {
  int out = -1;
  spanwise::launch(q, spanwise::args(spanwise::update(spanwise::elements(spanwise::view(&out, 1)))),
                   body);
  return out;
}
