// The fountain's semi-implicit Euler loop in C, which native.ts compares with the WebAssembly kernel.
// Compile it with -DWIDTH=4 for 128-bit vectors, or -DWIDTH=8 for AVX2.
//
// Usage: native STATE_FILE BODY_COUNT
// STATE_FILE holds the x, y, vx and vy arrays as 32-bit floats. For each line on standard input, the program
// times STEPS steps from that state. It prints the median nanoseconds per body, and the last body's final y.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef float floats __attribute__((vector_size(4 * WIDTH)));
typedef int ints __attribute__((vector_size(4 * WIDTH)));

enum { STEPS = 31, ARRAY_COUNT = 4, CACHE_LINE_BYTES = 64, EXIT_BAD_INPUT = 2 };

// The kernel takes these as arguments. They are not static, so the compiler cannot treat them as constants here.
struct {
  float dt, drag, gravity, restitution;
} settings = {1.0f / 60, 0.2f, -10, 0.5f};

static inline floats blend(ints mask, floats ifSet, floats ifClear) {
  return (floats)((mask & (ints)ifSet) | (~mask & (ints)ifClear));
}

static void step(floats *restrict xs, floats *restrict ys, floats *restrict vxs, floats *restrict vys,
                 int vectorCount) {
  const float dt = settings.dt;
  const float dragFactor = 1 - settings.drag * dt;
  const float gravityStep = settings.gravity * dt;
  const float restitution = settings.restitution;
  for (int i = 0; i < vectorCount; i++) {
    floats vx = dragFactor * vxs[i];
    floats vy = gravityStep + dragFactor * vys[i];
    floats y = ys[i] + vy * dt;
    ints isBelowFloor = y < 0;
    xs[i] += vx * dt;
    ys[i] = blend(isBelowFloor, y * -restitution, y);
    vxs[i] = vx;
    vys[i] = blend(isBelowFloor, vy * -restitution, vy);
  }
}

static double readClockNs(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1e9 + now.tv_nsec;
}

static int compareDoubles(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int argc, char **argv) {
  FILE *file = argc == 3 ? fopen(argv[1], "rb") : NULL;
  if (!file) return EXIT_BAD_INPUT;
  const size_t count = atoi(argv[2]);
  const size_t bytesPerBody = ARRAY_COUNT * sizeof(float);
  float *initialState = malloc(bytesPerBody * count);
  if (fread(initialState, bytesPerBody, count, file) != count) return EXIT_BAD_INPUT;

  // Like the kernel's arrays, these are five cache lines more than a multiple of 4 KB apart. That keeps them
  // in different cache sets, so they do not evict each other.
  const size_t stride = (count + 1023) / 1024 * 1024 + 80;
  float *arrays = aligned_alloc(CACHE_LINE_BYTES, bytesPerBody * stride);
  float *xs = arrays;
  float *ys = arrays + stride;
  float *vxs = arrays + 2 * stride;
  float *vys = arrays + 3 * stride;

  for (char line[8]; fgets(line, sizeof line, stdin);) {
    for (int array = 0; array < ARRAY_COUNT; array++)
      memcpy(arrays + array * stride, initialState + array * count, sizeof(float) * count);
    double stepTimesNs[STEPS];
    for (int i = 0; i < STEPS; i++) {
      const double startNs = readClockNs();
      step((floats *)xs, (floats *)ys, (floats *)vxs, (floats *)vys, count / WIDTH);
      stepTimesNs[i] = readClockNs() - startNs;
    }
    qsort(stepTimesNs, STEPS, sizeof *stepTimesNs, compareDoubles);
    printf("%f %f\n", stepTimesNs[STEPS / 2] / count, ys[count - 1]);
    fflush(stdout);
  }
}
