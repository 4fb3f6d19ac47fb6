#include "result/sketch.h"

void sketch_merge(sketch *into, const sketch *other) {
    for (int i = 0; i < SKETCH_REGISTERS; i++) {
        if (other->registers[i] > into->registers[i]) {
            into->registers[i] = other->registers[i];
        }
    }
}

/* Ertl's correction for the share of registers that are empty, which keeps the estimate unbiased
 * from one hash up without a table or a switch of formula. */
static double weight_of_empty(double share) {
    double sum = share;
    double factor = 1;
    for (int term = 0; term < 64; term++) {
        share *= share;
        sum += share * factor;
        factor *= 2;
    }
    return sum;
}

uint64_t sketch_estimate(const sketch *seen) {
    const double registers = SKETCH_REGISTERS;
    const double half_over_ln2 = 0.7213475204444817;
    int empty = 0;
    double sum = 0;
    for (int i = 0; i < SKETCH_REGISTERS; i++) {
        empty += seen->registers[i] == 0;
        sum += seen->registers[i] ? 1 / (double)((uint64_t)1 << seen->registers[i]) : 0;
    }
    sum += registers * weight_of_empty(empty / registers);
    return (uint64_t)(half_over_ln2 * registers * registers / sum + 0.5);
}
