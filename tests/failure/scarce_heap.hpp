// A program with this in it can make `new` fail.
#pragma once

/// The calling thread's `count`-th allocation from now fails. 0 ends that. Returns whether the
/// failure that was asked for before is still to come.
bool fail_allocation_number(long count);
