/* The communicator's calls, with failures made to stick. */
#include "device/runtime.h"

bool runtime_outcome(runtime *run, weir_error *error)
{
    run->all_failed = run->all_failed || !run->ranks->agree(&run->error);
    return !run->all_failed || fail(error, run->error.status, "%s", run->error.message);
}

void sum_over_ranks(runtime *run, double *values, size_t count)
{
    run->all_failed = run->all_failed || !run->ranks->sum(values, count, &run->error);
}

void *gather_from_all(runtime *run, const void *mine, size_t bytes)
{
    void *all = host_memory(run, (size_t)run->ranks->size, bytes);
    run->all_failed = run->all_failed || !run->ranks->gather_all(mine, all, bytes, &run->error);
    return all;
}

weir_totals totals_joined(weir_totals one, weir_totals another)
{
    if (one.count == 0 || another.count == 0)
        return one.count == 0 ? another : one;
    return (weir_totals){one.sum + another.sum, fmin(one.least, another.least), fmax(one.most, another.most),
                         one.count + another.count};
}

void totals_over_ranks(runtime *run, weir_totals *totals, size_t count)
{
    if (run->ranks->size == 1)
        return;
    SCOPED weir_totals *all = gather_from_all(run, totals, count * sizeof *totals);
    memset(totals, 0, count * sizeof *totals);
    for (size_t k = 0; all && k < (size_t)run->ranks->size * count; k++)
        totals[k % count] = totals_joined(totals[k % count], all[k]);
}

void total_on_all_ranks(runtime *run, const float *values, uint32_t count, uint64_t stride, uint32_t columns,
                        weir_totals *results)
{
    total_columns(run, values, false, count, stride, columns, results);
    totals_over_ranks(run, results, columns);
}

void exchange_items(runtime *run, const void *send, const size_t *sent, void *receive, const size_t *received,
                    size_t width)
{
    size_t ranks = (size_t)run->ranks->size;
    SCOPED size_t *bytes = host_memory(run, 2 * ranks, sizeof *bytes);
    for (size_t rank = 0; bytes && rank < ranks; rank++) {
        bytes[rank] = (sent ? sent[rank] : 1) * width;
        bytes[ranks + rank] = (received ? received[rank] : 1) * width;
    }
    if (bytes)
        run->all_failed = !run->ranks->exchange(send, bytes, receive, bytes + ranks, &run->error);
}

void *trade_items(runtime *run, const void *send, const size_t *sent, size_t width, size_t *count)
{
    SCOPED size_t *received = host_memory(run, (size_t)run->ranks->size, sizeof *received);
    exchange_items(run, sent, NULL, received, NULL, sizeof *sent);
    *count = 0;
    for (int rank = 0; !failed(run) && rank < run->ranks->size; rank++)
        *count += received[rank];
    void *items = host_memory(run, *count, width);
    exchange_items(run, send, sent, items, received, width);
    *count = failed(run) ? 0 : *count;
    return items;
}

void *gather_at_root(runtime *run, const void *mine, size_t bytes, size_t *total)
{
    SCOPED size_t *sent = host_memory(run, (size_t)run->ranks->size, sizeof *sent);
    if (sent)
        sent[0] = bytes;
    return trade_items(run, mine, sent, 1, total);
}
