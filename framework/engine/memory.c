/* The device's calls, made safe for empty arrays and for a simulation that has failed. */
#include "engine/engine.h"

static bool usable(weir_simulation *sim)
{
    const weir_error *error = &sim->processor->error;
    if (error->status != WEIR_OK)
        fail(&sim->error, error->status, "%s", error->message);
    return !failed(sim);
}

void release(weir_simulation *sim, buffer *memory)
{
    if (memory->data)
        sim->processor->release(sim->processor, memory->data);
    sim->summary.memory_bytes -= (int64_t)memory->bytes;
    *memory = (buffer){0};
}

void *reserve(weir_simulation *sim, buffer *memory, size_t bytes, bool keep)
{
    if (bytes <= memory->bytes || !usable(sim))
        return memory->data;
    if (memory->bytes) /* what has grown once will grow again */
        bytes += bytes / 8;
    if (!keep)
        release(sim, memory);
    buffer larger = {sim->processor->allocate(sim->processor, bytes), bytes};
    if (!larger.data) {
        usable(sim);
        fail(&sim->error, WEIR_FAILED, "out of %s memory: %.0f MB more are needed beside the %.0f MB in use",
             sim->processor->name, ceil((double)bytes / 1e6), (double)sim->summary.memory_bytes / 1e6);
        return memory->data;
    }
    copy_bytes(sim, larger.data, memory->data, memory->bytes);
    release(sim, memory);
    *memory = larger;
    sim->summary.memory_bytes += (int64_t)bytes;
    return memory->data;
}

void *host_memory(weir_simulation *sim, size_t count, size_t size)
{
    return failed(sim) ? NULL : allocate(count ? count : 1, size, &sim->error);
}

void copy_bytes(weir_simulation *sim, void *to, const void *from, size_t bytes)
{
    if (bytes && usable(sim))
        sim->processor->copy(sim->processor, to, from, bytes);
    usable(sim);
}

void fill_bytes(weir_simulation *sim, void *memory, int byte, size_t bytes)
{
    if (bytes && usable(sim))
        sim->processor->fill(sim->processor, memory, byte, bytes);
}

void launch_on_device(weir_simulation *sim, pass_record code, const weir_launch *launch, float cost)
{
    if (launch->count && usable(sim))
        sim->processor->launch(sim->processor, code.plugin, code.pass, launch, cost);
}

void sort_pairs(weir_simulation *sim, uint32_t *keys, uint32_t *values, uint32_t count, uint32_t largest_key)
{
    if (count && usable(sim))
        sim->processor->sort(sim->processor, keys, values, count, largest_key);
}

uint32_t scan_values(weir_simulation *sim, uint32_t *values, uint32_t count)
{
    if (!count)
        fill_bytes(sim, values, 0, sizeof *values);
    uint32_t total = count && usable(sim) ? sim->processor->scan(sim->processor, values, count) : 0;
    return usable(sim) ? total : 0;
}

void total_columns(weir_simulation *sim, const void *values, bool whole, uint32_t count, uint64_t stride,
                   uint32_t columns, weir_totals *results)
{
    if (count && usable(sim))
        sim->processor->totals(sim->processor, values, whole, count, stride, columns, results);
    if (!count || !usable(sim))
        memset(results, 0, columns * sizeof *results);
}

double *enter_stage(weir_simulation *sim, double *seconds)
{
    double *left = sim->stage;
    if (seconds == left || (!left && seconds != &sim->summary.solver_seconds)) /* only steps are timed */
        return left;
    if (usable(sim))
        sim->processor->wait(sim->processor);
    double now = clock_seconds();
    if (left) {
        *left += now - sim->stage_start;
        sim->summary.stepping_seconds += now - sim->stage_start;
    }
    sim->stage = seconds;
    sim->stage_start = now;
    return left;
}
