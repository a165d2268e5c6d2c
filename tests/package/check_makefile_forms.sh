# The ways in which people build with pkg-config, and what those builds must refuse. Sourced by
# check_package.sh, with an offload package in PKG_CONFIG_PATH.
# shellcheck shell=bash disable=SC2154

read -ra cflags < <(pkg-config --cflags spanwise)
read -ra libs < <(pkg-config --libs spanwise)
silently() { quietly "$@" && { [ ! -s log ] || { cat log && fail "this should say nothing: $*"; }; }; }
# runs PROGRAM [LIBRARY]: its launches must reach libspanwise, even where they then stay on the CPU.
runs() {
  nm -D "$@" | grep __wrap___tgt_target_kernel >/dev/null || fail "$1 has no hooks"
  quietly "./$1"
}

silently "$cxx" -g "${cflags[@]}" -fPIC -DNAME=second -DORDER=2 -c variants/variant.cpp -o second.o
silently "$cxx" -O1 "${cflags[@]}" -fPIC -DNAME=fourth -DORDER=4 -c variants/variant.cpp -o fourth.o \
  -DSPANWISE_KERNEL_SALT='"fourth"'
quietly gcc -c variants/main.c
silently "$cxx" main.o second.o fourth.o "${libs[@]}" -o libs_alone
silently "$cxx" "${cflags[@]}" -g main.o second.o fourth.o "${libs[@]}" -o with_cflags
silently "$cxx" "${libs[@]}" main.o second.o fourth.o -o libs_first
silently "$cxx" main.o second.o -DNAME=fourth -DORDER=4 -DSPANWISE_KERNEL_SALT='"fourth"' \
  variants/variant.cpp "${cflags[@]}" "${libs[@]}" -g -o one_line
for program in libs_alone with_cflags libs_first one_line; do runs $program; done

for variant in second=2 fourth=4; do
  quietly "$cxx" -O1 "${cflags[@]}" -fPIC "-DNAME=${variant%=*}" "-DORDER=${variant#*=}" \
    -c variants/variant.cpp -o "${variant%=*}.o"
  quietly "$cxx" -shared "${variant%=*}.o" "${libs[@]}" -o "lib${variant%=*}.so"
done
refused 'variant.cpp" is compiled twice.*SPANWISE_KERNEL_SALT' "$cxx" main.o second.o fourth.o "${libs[@]}"
quietly gcc main.o -L. -lsecond -lfourth "-Wl,-rpath,$PWD" -o two_libraries
runs two_libraries libfourth.so

refused . "$cxx" -O2 -shared -fPIC refused/hidden_state.cpp "${cflags[@]}" "${libs[@]}"
for name in " declared_step" undeclared_step settings::gravity only_value ::work "calls rand"; do
  grep -q "spanwise: error: .*$name" log || { cat log && fail "$name should be refused"; }
done
! grep harmless log || fail "a constant table is no hidden state"

if [ "$target" != emulated ]; then
  refused 'uses long double.*differs between' \
    "$cxx" -O2 -shared -fPIC refused/unlike_passes.cpp "${cflags[@]}" "${libs[@]}"
fi
