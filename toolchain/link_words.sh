# What the two stand-ins of a link share. Sets `words` to the arguments, with response files read.
# shellcheck shell=bash

words=()
for word in "$@"; do
  if [[ $word == @* && -f ${word#@} ]]; then
    mapfile -d '' -O ${#words[@]} words < <(xargs printf '%s\0' <"${word#@}")
  else
    words+=("$word")
  fi
done

# GCC passes -B on in this variable, which would lead back to the stand-ins.
unset COMPILER_PATH
real_linker() { command -v "$("${COLLECT_GCC:-${llvm:?}/clang}" "-print-prog-name=$1")"; }
