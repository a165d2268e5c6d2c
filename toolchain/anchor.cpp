// Gives every link a device image. Clang takes device code from a static archive only if some plain
// object of the link has an image for the same device.

// Debian's device runtime prints through LLVM's libc for GPUs, which Debian does not have. Without
// these, a body with `printf` or `assert` would not link. A failed assertion still traps.
#if defined(__AMDGPU__) && defined(SPANWISE_LACKS_GPU_LIBC)
#pragma omp begin declare target device_type(nohost)
extern "C" {
[[gnu::weak]] void* stdout;
[[gnu::weak]] int rpc_fprintf(void*, const char*, void*, unsigned long) { return -1; }
}
#pragma omp end declare target
#endif
