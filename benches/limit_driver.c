/* Times limit.c's battles on request, so that its samples can alternate with the engine's. See Driver in peers.py. */
#define main static __attribute__((unused)) limit_main
#include "limit.c"
#undef main

static double wall(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec + t.tv_nsec * 1e-9;
}

int main(void) {
  static const struct { const char *name; int a[5], d[5]; } battles[] = {
      {"small", {3, 1, 1, 0, 0}, {4, 0, 0, 0, 0}},
      {"medium", {10, 3, 4, 2, 1}, {12, 2, 2, 2, 0}},
      {"large", {40, 10, 15, 6, 3}, {55, 6, 8, 6, 1}}};
  static Side a, d;
  char task[16], size[16];
  int repeats;
  while (scanf(" %15[a-z]-%15s %d", task, size, &repeats) == 3) {
    int b = 0;
    while (b < 2 && strcmp(size, battles[b].name)) b++;
    volatile double wins = 0;
    double start = wall();
    if (!strcmp(task, "solve")) {
      for (int r = 0; r < repeats; r++) {
        build(&a, battles[b].a, 1); build(&d, battles[b].d, 0); wins = exact(&a, &d);
      }
    } else {
      build(&a, battles[b].a, 1); build(&d, battles[b].d, 0); cumulate(&a); cumulate(&d);
      start = wall();
      wins = b == 0 ? sampled(&a, &d, repeats, 8) : b == 1 ? sampled(&a, &d, repeats, 32) : sampled(&a, &d, repeats, 80);
    }
    printf("%.9f %.12f\n", wall() - start, wins);
    fflush(stdout);
  }
  return 0;
}
