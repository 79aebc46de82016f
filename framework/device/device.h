/* A device: where particles live and passes run. All else in the host is the same for every device. */
#ifndef WEIR_DEVICE_H
#define WEIR_DEVICE_H

#include <weir/weir.h>

/* Calls take effect in the order in which they are made. A call that fails fills in `error`, and the host then calls
 * nothing but `release` and `close`. Counts and sizes are never zero. */
typedef struct device device;
struct device {
    const char *name, *description; /* "cuda", and the card or the instruction set */
    int instruction_set;            /* of the plugins' builds to use: WEIR_SCALAR on a GPU */
    uint32_t group_shift;           /* 2^group_shift particles share a neighbour list; at most 32 */
    uint32_t batch; /* particles: enough to keep it busy while their lists are built, which bounds the scratch memory */
    double memory_bytes; /* all that it has */
    weir_error error;

    /* Whether it has code for a plugin. If not, `error` names the plugin, as bad input. */
    bool (*accept)(device *, const weir_plugin *);
    void *(*allocate)(device *, size_t bytes); /* zeroed, and aligned to 64 bytes; NULL if there is no room */
    void (*release)(device *, void *memory);
    /* Either end may be in host memory, which is done with when the call returns. */
    void (*copy)(device *, void *to, const void *from, size_t bytes);
    void (*fill)(device *, void *memory, int byte, size_t bytes);
    /* Runs launch->count items. `cost` is a rough guess of one item's nanoseconds on one core. */
    void (*launch)(device *, const weir_plugin *, const weir_pass *, const weir_launch *, float cost);
    void (*sort)(device *, uint32_t *keys, uint32_t *values, uint32_t count, uint32_t largest_key); /* stable */
    uint32_t (*scan)(device *, uint32_t *values, uint32_t count); /* exclusive; the total also goes in [count] */
    /* The totals of each column of floats, or of int32_t if `whole`. Sums are in double precision and in a fixed
     * order. `results` is in host memory. */
    void (*totals)(device *, const void *values, bool whole, uint32_t count, uint64_t stride, uint32_t columns,
                   weir_totals *results);
    void (*wait)(device *); /* until all that was asked for is done */
    /* For a device that works behind the host; else NULL. Its time from here on counts towards *stage and *total, or
     * towards nothing if `stage` is NULL. It adds to them later, when it has waited for another reason. */
    void (*time_stage)(device *, double *stage, double *total);
    void (*close)(device *);
};

device *cpu_open(int threads, weir_error *error);

/* What the module NAME exports as `weir_device_open`, for --device NAME. `number` is the rank's on its node. */
typedef device *device_opener(int number, weir_error *error);

#endif
