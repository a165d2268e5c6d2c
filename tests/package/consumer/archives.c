/* A program whose offload code all sits in static archives. Usage: archives cpu|gpu */
#include <stdio.h>
#include <string.h>

#include "consumer.h"

int main(int count, char** words) {
  if (count != 2) return 2;
  const int on_device = strcmp(words[1], "gpu") == 0;
  const int errors = scan_errors(on_device) + own_region_errors(on_device);
  printf("archives on the %s: %d wrong\n", words[1], errors);
  return errors != 0;
}
