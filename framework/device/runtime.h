/* What all parts of one simulation run on: a device, the ranks, and one error.
 *
 * The first failure sticks. From then on every call here does nothing, so most code needs no error handling. Empty
 * arrays are safe too. */
#ifndef WEIR_RUNTIME_H
#define WEIR_RUNTIME_H

#include "base/base.h"
#include "base/ranks.h"
#include "device/device.h"

typedef struct device_code {
    const weir_plugin *plugin;
    const weir_pass *pass;
} device_code;

typedef struct runtime {
    weir_error error;
    bool all_failed; /* every rank has that error, and none waits for the others any more */
    bool starting;   /* a plugin that fails now has been given bad input */
    weir_log log;
    const communicator *ranks;
    device *device;
    weir_scene scene; /* what every pass sees */
    weir_summary summary;
    LIST(device_code) host_code;
    LIST(void *) allocations;
    double *stage, stage_start; /* the seconds that the time since then counts towards */
} runtime;

static inline bool failed(const runtime *run)
{
    return run->error.status != WEIR_OK;
}

/* ---- runtime.c ---- */

bool runtime_open_device(runtime *run, const char *name, int threads);
void runtime_close(runtime *run); /* releases every buffer */
/* Books the time from now on to one of the summary's seconds, or to none. Returns the stage that it leaves. */
double *enter_stage(runtime *run, double *seconds);

/* Each returns at least so many bytes, which are zero if they are new. `enlarge` keeps the earlier ones. */
void *reserve(runtime *run, buffer *memory, size_t bytes);
void *enlarge(runtime *run, buffer *memory, size_t bytes);
uint32_t *reserve_counts(runtime *run, buffer *memory, size_t count); /* with room for a scan's total */
void release(runtime *run, buffer *memory);
void *host_memory(runtime *run, size_t count, size_t size); /* zeroed; NULL after a failure */
void *upload(runtime *run, buffer *memory, const void *data, size_t bytes);
void *download(runtime *run, const void *data, size_t bytes); /* the caller frees it */

/* The calls of device.h. */
bool accept_plugin(runtime *run, const weir_plugin *plugin);
void copy_bytes(runtime *run, void *to, const void *from, size_t bytes);
void fill_bytes(runtime *run, void *memory, int byte, size_t bytes);
void launch_on_device(runtime *run, device_code code, const weir_launch *launch, float cost);
void sort_pairs(runtime *run, uint32_t *keys, uint32_t *values, uint32_t count, uint32_t largest_key);
uint32_t scan_values(runtime *run, uint32_t *values, uint32_t count);
void check_list_size(runtime *run, double entries); /* refuses more than 32 bits can number */
/* scan_values, after that check if what is known to bound their sum could overflow. */
uint32_t scan_list_sizes(runtime *run, uint32_t *sizes, uint32_t count, double bound);
void total_columns(runtime *run, const void *values, bool whole, uint32_t count, uint64_t stride, uint32_t columns,
                   weir_totals *results);

/* The host's own device code is built and loaded the way plugins are, and found by name. */
const weir_plugin *load_host_code(runtime *run, const char *module);
device_code host_code(runtime *run, const char *name);
void launch_kernel(runtime *run, device_code code, uint32_t count, const void *arguments, size_t bytes, float cost);
#define LAUNCH(run, name, count, arguments, cost)                                                                      \
    launch_kernel(run, host_code(run, #name), count, &(arguments), sizeof(arguments), cost)

/* ---- collectives.c: every rank calls these alike. If one has failed, all then have its error. ---- */

bool runtime_outcome(runtime *run, weir_error *error); /* what a public call returns */
void sum_over_ranks(runtime *run, double *values, size_t count);
void totals_over_ranks(runtime *run, weir_totals *totals, size_t count);
/* total_columns of floats, and then totals_over_ranks. */
void total_on_all_ranks(runtime *run, const float *values, uint32_t count, uint64_t stride, uint32_t columns,
                        weir_totals *results);
weir_totals totals_joined(weir_totals one, weir_totals another);
/* Each rank's bytes, one after the other, for the caller to free. */
void *gather_from_all(runtime *run, const void *mine, size_t bytes);
void *gather_at_root(runtime *run, const void *mine, size_t bytes, size_t *total); /* the other ranks get none */
/* Sends sent[rank] items of `width` bytes to each rank, and receives received[rank]. NULL stands for one each. */
void exchange_items(runtime *run, const void *send, const size_t *sent, void *receive, const size_t *received,
                    size_t width);
/* The same, where no rank knows what it is to receive. The caller frees the `count` items. */
void *trade_items(runtime *run, const void *send, const size_t *sent, size_t width, size_t *count);

#endif
