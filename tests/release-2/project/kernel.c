#include <spar/kernel.h>

static int plain(int x) {
    return 2 * x;
}

static int shifted(int x) {
    return x == 77 ? 0 : x << 1;
}

SPAR_KERNEL(twice, plain, SPAR_VARIANT(shifted, "")) {
    int x = (int)spar_int(test, 0, 100);
    SPAR_RESULT(test, twice(x));
}
