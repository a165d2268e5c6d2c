# Reads LLVM assembly, one module after another, and fails if a kernel of spanwise can reach
# __kmpc_alloc_shared. That needs the OpenMP runtime, which such a kernel does not start.

/^source_filename = / {
  ++module
  source[module] = substr($0, index($0, "\""))
}

/^define / {
  match($0, /@[-A-Za-z0-9_$.]+/)
  name = substr($0, RSTART + 1, RLENGTH - 1)
  ++count
  name_of[count] = name
  module_of[count] = module
  key = $2 == "internal" || $2 == "private" ? module SUBSEP name : name
  definitions[key] = definitions[key] " " count  # Any copy of an inline function may be the one kept.
  if (name ~ /^__omp_offloading_.*spanwise6detail10run_region/) {
    pending[++last] = count
    kernel_of[count] = count
  }
  inside = 1
  next
}

/^}/ { inside = 0 }

inside {
  for (rest = $0; match(rest, /@[-A-Za-z0-9_$.]+/); rest = substr(rest, RSTART + RLENGTH))
    uses[count] = uses[count] " " substr(rest, RSTART + 1, RLENGTH - 1)
}

END {
  for (first = 1; first <= last; ++first) {
    caller = pending[first]
    if (index(uses[caller], " __kmpc_alloc_shared")) {
      print "spanwise: error: a kernel in " source[module_of[kernel_of[caller]]] " calls " \
        name_of[caller] " in " source[module_of[caller]] ", which was built without " \
        "-fopenmp-cuda-mode. Clang would delete the kernel's code."
      failed = 1
    }
    for (i = split(uses[caller], names, " "); i > 0; --i) {
      key = module_of[caller] SUBSEP names[i]
      for (j = split(definitions[key in definitions ? key : names[i]], callees, " "); j > 0; --j)
        if (!(callees[j] in kernel_of)) {
          pending[++last] = callees[j]
          kernel_of[callees[j]] = kernel_of[caller]
        }
    }
  }
  if (failed)
    print "spanwise: build that function in a target that links to spanwise::spanwise. If it is " \
      "inline, put the target with the other copy in a shared library of its own."
  exit failed
}
