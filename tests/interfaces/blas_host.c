// A program that knows nothing of spanwise, for blas_host_test.sh. It takes the steps that its
// arguments name, in order, and fails on a wrong product.
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef void gemm_function(const char*, const char*, const int*, const int*, const int*,
                           const double*, const double*, const int*, const double*, const int*,
                           const double*, double*, const int*);

static gemm_function* dgemm;
static atomic_int is_finished;

enum { small = 2, threaded = 200, large = 800 };

static void require(int holds, const char* otherwise) {
  if (holds) return;
  fprintf(stderr, "%s\n", otherwise);
  _exit(2);
}

static void multiply(int n) {
  const size_t size = (size_t)n * n;
  const double one = 1, zero = 0;
  double* const a = malloc(2 * size * sizeof *a);
  for (size_t i = 0; i < 2 * size; ++i) a[i] = 1;
  dgemm("N", "N", &n, &n, &n, &one, a, &n, a, &n, &zero, a + size, &n);
  for (size_t i = 0; i < size; ++i) require(a[size + i] == n, "a product is wrong");
  free(a);
}

static void multiply_threaded(void) { multiply(threaded); }

static void* keep_multiplying(void* unused) {
  while (!is_finished) multiply(small), multiply(threaded);
  return unused;
}

static int own_cpus(void) {
  cpu_set_t cpus;
  sched_getaffinity(0, sizeof cpus, &cpus);
  return CPU_COUNT(&cpus);
}

static void report_workers(void) {
  int workers = 0;
  cpu_set_t all, one;
  CPU_ZERO(&all);
  DIR* const threads = opendir("/proc/self/task");
  for (const struct dirent* thread; (thread = readdir(threads));) {
    char path[300], name[32] = "";
    snprintf(path, sizeof path, "/proc/self/task/%s/comm", thread->d_name);
    FILE* const file = fopen(path, "r");
    if (file == NULL) continue;
    if (fgets(name, sizeof name, file) && strcmp(name, "spanwise-blas\n") == 0) {
      sched_getaffinity(atoi(thread->d_name), sizeof one, &one);
      CPU_OR(&all, &all, &one);
      ++workers;
    }
    fclose(file);
  }
  closedir(threads);
  printf("%d workers on %d CPUs;", workers, CPU_COUNT(&all));
}

/// Returns in the child.
static void continue_in_child(void) {
  fflush(stdout);
  int status = 0;
  if (fork() == 0) return;
  wait(&status);
  _exit(status != 0);
}

/// The first fork may fall inside the process's first call.
static void fork_beside_calls(void) {
  pthread_t other;
  pthread_create(&other, NULL, keep_multiplying, NULL);
  for (int round = 0; round < 40; ++round) {
    int status = 0;
    if (fork() == 0) multiply(small), multiply(threaded), _exit(0);
    wait(&status);
    require(status == 0, "a child failed");
  }
  is_finished = 1;
  pthread_join(other, NULL);
}

static void keep_one_cpu(void) {
  cpu_set_t cpus;
  CPU_ZERO(&cpus);
  CPU_SET(sched_getcpu(), &cpus);
  sched_setaffinity(0, sizeof cpus, &cpus);
}

static void in_region(int multiplies) {
#ifdef _OPENMP
#pragma omp parallel
#endif
  multiplies ? multiply(threaded) : (void)own_cpus();
}

int main(int count, char** words) {
  for (int i = 1; i < count; ++i) {
    const char* const step = words[i];
    if (step[0] == '/') require(dlopen(step, RTLD_NOW | RTLD_GLOBAL) != NULL, step);
    dgemm = (gemm_function*)dlsym(RTLD_DEFAULT, "dgemm_");
    if (strcmp(step, "small") == 0) multiply(small);
    if (strcmp(step, "threaded") == 0) multiply(threaded);
    if (strcmp(step, "large") == 0) multiply(large);
    if (strcmp(step, "at-exit") == 0) atexit(multiply_threaded);
    if (strcmp(step, "region") == 0) in_region(0);
    if (strcmp(step, "products-in-region") == 0) in_region(1);
    if (strcmp(step, "child") == 0) continue_in_child();
    if (strcmp(step, "forks") == 0) fork_beside_calls();
    if (strcmp(step, "keep-one-cpu") == 0) keep_one_cpu();
    if (strcmp(step, "workers") == 0) report_workers();
    if (strcmp(step, "own-cpus") == 0) printf("%d CPUs;", own_cpus());
  }
  return 0;
}
