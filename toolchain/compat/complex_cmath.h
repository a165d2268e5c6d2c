// Hides Clang 19's header of this name, which does not compile in C++20 and so takes <complex>
// with it. Complex arithmetic needs nothing from it.
#pragma once
