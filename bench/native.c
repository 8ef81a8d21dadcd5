// The fountain's semi-implicit loop, natively. WIDTH is 4 for 128-bit vectors or 8 for AVX2.
// Usage: native STATE_FILE COUNT. For each line on standard input it times some steps from that
// state, and prints the median nanoseconds per body and where the last body ended.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef float floats __attribute__((vector_size(4 * WIDTH)));
typedef int ints __attribute__((vector_size(4 * WIDTH)));

enum { STEPS = 31 };

// Not static, so that the compiler cannot fold them in: the kernel takes them as arguments too.
float dt = 1.0f / 60, drag = 0.2f, gravity = -10, bounce = 0.5f;

static inline floats choose(ints mask, floats yes, floats no) {
  return (floats)((mask & (ints)yes) | (~mask & (ints)no));
}

static void step(floats *restrict xs, floats *restrict ys, floats *restrict vxs, floats *restrict vys, int vectors) {
  const float h = dt, keep = 1 - drag * dt, fall = gravity * dt, e = bounce;
  for (int i = 0; i < vectors; i++) {
    floats vx = keep * vxs[i];
    floats vy = fall + keep * vys[i];
    floats y = ys[i] + vy * h;
    ints below = y < 0;
    xs[i] += vx * h;
    ys[i] = choose(below, y * -e, y);
    vxs[i] = vx;
    vys[i] = choose(below, vy * -e, vy);
  }
}

static double nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1e9 + now.tv_nsec;
}

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int argc, char **argv) {
  FILE *file = argc == 3 ? fopen(argv[1], "rb") : NULL;
  if (!file) return 2;
  const size_t count = atoi(argv[2]);
  // Staggered like the kernel's columns, so that they do not evict one another.
  const size_t stride = (count + 1023) / 1024 * 1024 + 80;
  float *start = malloc(16 * count), *columns = aligned_alloc(64, 16 * stride);
  if (fread(start, 16, count, file) != count) return 2;

  for (char line[8]; fgets(line, sizeof line, stdin);) {
    for (int k = 0; k < 4; k++) memcpy(columns + k * stride, start + k * count, 4 * count);
    double times[STEPS];
    for (int i = 0; i < STEPS; i++) {
      const double began = nanoseconds();
      step((floats *)columns, (floats *)(columns + stride), (floats *)(columns + 2 * stride), (floats *)(columns + 3 * stride), count / WIDTH);
      times[i] = nanoseconds() - began;
    }
    qsort(times, STEPS, sizeof *times, ascending);
    printf("%f %f\n", times[STEPS / 2] / count, columns[stride + count - 1]);
    fflush(stdout);
  }
}
