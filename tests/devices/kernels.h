#ifndef WEIR_TEST_KERNELS_H
#define WEIR_TEST_KERNELS_H

#include <weir/abi.h>

typedef struct item_arguments {
    uint32_t *values;
    uint64_t *least;
    uint32_t factor;
} item_arguments;

/* The plugin's `hooks`. The first three are kernels, of which copy_previous is a race. */
typedef struct test_kernels {
    const weir_pass *add_item, *lower_least, *copy_previous;
    const weir_pass *sum_pairs, *inherit, *invert;
} test_kernels;

#endif
