# Of the copies of an inline function or a template, a linker keeps the first. If another source's
# came first, a body would get that source's contraction and the C library's math functions.
# shellcheck shell=bash

# Prints the C++ functions that the files define as inline, and with "groups" their groups' names.
inline_functions() {
  { "$(real_tool readelf)" -gsW "${@:2}" 2>/dev/null || true; } | awk -v "with=$1" '
    /^File: / { split("", group_of) }
    /^COMDAT group/ { group = $0; sub(/\] contains.*/, "", group); sub(/.*\[/, "", group) }
    /^ +\[ *[0-9]+\] / { gsub(/[][]/, " "); group_of[$1] = group }
    $4 == "FUNC" && $5 == "WEAK" && $NF ~ /^_Z/ && $(NF - 1) in group_of {
      print $NF
      if (with == "groups") print group_of[$(NF - 1)]
    }' | LC_ALL=C sort -u
}

# Changes `words` so that the sources built with spanwise::spanwise keep their own copies. Those
# sources have the section that prelude.hpp makes. Changed files go in the folder $1.
keep_own_inlines() {
  local work=$1 i file own=() others=() objects=()
  local -A copy_of=()
  for file in "${files[@]}"; do
    if grep -qF .spanwise.own_inlines "$file"; then own+=("$file"); else others+=("$file"); fi
  done
  [ ${#own[@]} -gt 0 ] || return 0
  inline_functions groups "${own[@]}" >"$work/own"
  [ -s "$work/own" ] || return 0

  inline_functions groups "${others[@]}" | LC_ALL=C comm -12 - "$work/own" |
    sed 's/.*/& &.spanwise/' >"$work/renamed"
  for i in "${!files[@]}"; do
    file=${files[i]}
    [[ " ${own[*]} " == *" $file "* ]] || continue
    if [ -s "$work/renamed" ]; then
      if [ -z "${copy_of[$file]:-}" ]; then
        mkdir "$work/$i"
        copy_of[$file]=$work/$i/${file##*/}
        "$(real_tool objcopy)" "--redefine-syms=$work/renamed" "$file" "${copy_of[$file]}"
      fi
      words[i]=${copy_of[$file]}
    fi
    [[ $file != *.o ]] || objects+=("${words[i]}")
  done

  # The program that loads a library could supply a copy too.
  if [[ " ${words[*]} " == *" -shared "* && ${#objects[@]} -gt 0 ]]; then
    inline_functions alone "${objects[@]}" | sed 's/.*/.globl &\n.protected &/' |
      "$(real_tool as)" --noexecstack -o "$work/own_inlines.o"
    words+=("$work/own_inlines.o")
  fi
}
