#include "check/format/expression.h"

static bool divide_down(int64_t left, int64_t right, int64_t *value) {
    if (right == 0 || (left == INT64_MIN && right == -1)) {
        return false;
    }
    *value = left / right - (left % right != 0 && (left < 0) != (right < 0));
    return true;
}

static bool combine(operation kind, int64_t left, int64_t right, int64_t *value) {
    switch (kind) {
    case OPERATION_ADD:
        return !__builtin_add_overflow(left, right, value);
    case OPERATION_SUBTRACT:
        return !__builtin_sub_overflow(left, right, value);
    case OPERATION_MULTIPLY:
        return !__builtin_mul_overflow(left, right, value);
    case OPERATION_DIVIDE:
        return divide_down(left, right, value);
    default:
        *value = (left < right) == (kind == OPERATION_MIN) ? left : right;
        return true;
    }
}

bool expression_evaluate(const expression *formula, const bindings *known, int64_t *value) {
    if (!formula || formula->kind == OPERATION_NUMBER) {
        *value = formula ? formula->number : 0;
        return true;
    }
    if (formula->kind == OPERATION_NAME) {
        *value = known->of[formula->number];
        return true;
    }
    int64_t left = 0;
    int64_t right = 0;
    return expression_evaluate(formula->left, known, &left) &&
           expression_evaluate(formula->right, known, &right) &&
           combine(formula->kind, left, right, value);
}
