# Clang gives a device only the declaration of a constant at namespace scope, unless that is marked
# `declare target`. This takes its bytes from the host's code. Sourced by the packager's stand-in.
# shellcheck shell=bash disable=SC2154

# compile_for_host SOURCE OBJECT: repeats the command of Clang's driver, which started this script.
compile_for_host() {
  local words word command=() previous=''
  mapfile -d '' words <"/proc/$PPID/cmdline"
  for word in "${words[@]:1}"; do
    if [[ $previous =~ ^-(o|MF|MT|MQ)$ || $word =~ ^-(o|M?MD|MP|MF|MT|MQ|save-temps.*)$ ]]; then
      :
    elif [[ $word == [-@]* || ! -f $word || $previous =~ ^-(-?include|imacros|Xclang|-config)$ ]]; then
      command+=("$word")
    fi
    previous=$word
  done
  "/proc/$PPID/exe" --driver-mode=g++ "${command[@]}" --offload-host-only -Xarch_host -O0 -g0 -w \
    -fno-lto -fno-sanitize=all -fdata-sections -Qunused-arguments -c "$1" -o "$2"
}

# define_constant_tables FILE: for one image, as LLVM assembly. Only the host's section tells that
# an object of a class is constant. A variable, or a table of addresses, is left for the link to refuse.
define_constant_tables() {
  local name source host=$work/host.o
  while read -r name; do
    if [ ! -e "$host" ]; then
      source=$(sed -En '/^source_filename/ { s/^[^"]*"(.*)"$/\1/; s/\\([0-9A-F]{2})/\\x\1/g; p; q }' "$1")
      compile_for_host "$(printf %b "$source")" "$host"
      "$llvm/llvm-readelf" -SW "$host" >"$work/sections"
    fi
    grep -qF " .rodata.$name " "$work/sections" || continue
    ! grep -qF " .rela.rodata.$name " "$work/sections" || continue
    "$llvm/llvm-objcopy" --dump-section ".rodata.$name=$work/bytes" "$host" /dev/null
    {
      printf '@%s = internal %s constant [%d x i8] c"' "$name" \
        "$(grep -F "@$name = " "$1" | grep -o 'addrspace([0-9])' | sed -n 1p)" "$(stat -c %s "$work/bytes")"
      od -An -v -tx1 "$work/bytes" | tr -d '\n' | tr ' ' "\\\\"
      echo '", align 64'
    } >"$work/table"
    sed -i -e "/^@$name = /{ r $work/table" -e 'd; }' "$1"
  done < <(sed -En '/^@(__|_ZT)|addrspace\(3\)/d; s/^@([A-Za-z0-9_]+) = external [a-z_0-9() ]*(constant|global) .*/\1/p' "$1")
}
