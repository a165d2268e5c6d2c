// Every real function, and the means to call it.
#pragma once

#include <spanwise/detail/math/dispatch.hpp>
#include <spanwise/detail/math/erf.hpp>
#include <spanwise/detail/math/gamma.hpp>
#include <spanwise/detail/math/hyperbolic.hpp>
#include <spanwise/detail/math/inverse_trigonometric.hpp>
#include <spanwise/detail/math/roots.hpp>
#include <spanwise/detail/math/tan.hpp>
