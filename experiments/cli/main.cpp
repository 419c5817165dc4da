#include <malloc.h>

#include "mtbo/study.h"

int main(int count, char** arguments) {
#ifdef __GLIBC__
  // Every fit frees its matrices, and glibc would hand their pages back only to fault them in again.
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
#endif
  return mtbo::run_command({arguments + 1, arguments + count});
}
