/* A program without OpenMP opens, uses and closes two libraries with kernels, several times.
 * Usage: plugins cpu|gpu LIBRARY_1 LIBRARY_2 */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void require(int holds, const char* library, const char* otherwise) {
  if (holds) return;
  const char* const cause = dlerror();
  printf("%s %s. %s\n", library, otherwise, cause != NULL ? cause : "");
  exit(EXIT_FAILURE);
}

static void* open_library(const char* library) {
  void* const handle = dlopen(library, RTLD_NOW | RTLD_LOCAL);
  require(handle != NULL, library, "did not open");
  return handle;
}

static void use(void* handle, const char* library, int on_device, int step) {
  int (*chain)(int) = NULL;
  *(void**)&chain = dlsym(handle, "chain");
  require(chain != NULL && chain(on_device) == step, library, "gave a wrong result");
}

static void close_library(void* handle, const char* library) {
  require(dlclose(handle) == 0 && dlopen(library, RTLD_NOW | RTLD_NOLOAD) == NULL, library,
          "did not close");
}

int main(int count, char** words) {
  if (count != 4) return 2;
  const int on_device = strcmp(words[1], "gpu") == 0;
  char** const libraries = words + 2;
  /* They take turns to be first, so that each gets addresses that were the other's. */
  for (int round = 0; round < 4; ++round) {
    const int first = round % 2, second = 1 - first;
    void* const one = open_library(libraries[first]);
    use(one, libraries[first], on_device, first + 1);
    void* const other = open_library(libraries[second]);
    use(other, libraries[second], on_device, second + 1);
    use(one, libraries[first], on_device, first + 1);
    close_library(one, libraries[first]);
    use(other, libraries[second], on_device, second + 1);
    close_library(other, libraries[second]);
  }
  printf("plug-ins on the %s: 0 wrong\n", words[1]);
  return 0;
}
