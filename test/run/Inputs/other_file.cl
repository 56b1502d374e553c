constant int TABLE[] = {10, 20};

static int own(void) { return 1000; }

int sum_of(Pair pair) { return pair.a + pair.b + own(); }

kernel void second(global int *out) { *out = doubled(4); }
