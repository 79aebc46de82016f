/* The device's calls, with failures made to stick. */
#include "device/runtime.h"

#include <omp.h>

static bool usable(runtime *run)
{
    const weir_error *error = &run->device->error;
    if (error->status != WEIR_OK)
        fail(&run->error, error->status, "%s", error->message);
    return !failed(run);
}

bool runtime_open_device(runtime *run, const char *name, int threads)
{
    if (threads <= 0)
        threads = run->ranks->node_size > 1 && !getenv("OMP_NUM_THREADS") ? 1 : omp_get_max_threads();
    if (!name || strcmp(name, "cpu") == 0) {
        run->device = cpu_open(threads, &run->error);
    } else {
        device_opener *open = (device_opener *)module_symbol(name, "weir_device_open", "the CUDA Toolkit", &run->error);
        run->device = open ? open(run->ranks->node_rank, &run->error) : NULL;
    }
    if (!run->device)
        return false;
    run->summary.threads = threads;
    run->summary.device = run->device->name;
    run->summary.instruction_set = run->device->description;
    return true;
}

void runtime_close(runtime *run)
{
    for (size_t k = 0; k < run->allocations.count; k++)
        run->device->release(run->device, run->allocations.items[k]);
    if (run->device)
        run->device->close(run->device);
    free(run->allocations.items);
    free(run->host_code.items);
}

double *enter_stage(runtime *run, double *seconds)
{
    double *left = run->stage;
    if (seconds == left || (!left && seconds != &run->summary.solver_seconds)) /* only steps are timed */
        return left;
    run->stage = seconds;
    if (run->device->time_stage) {
        if (usable(run))
            run->device->time_stage(run->device, seconds, &run->summary.stepping_seconds);
        return left;
    }
    if (usable(run))
        run->device->wait(run->device);
    double now = clock_seconds();
    if (left) {
        *left += now - run->stage_start;
        run->summary.stepping_seconds += now - run->stage_start;
    }
    run->stage_start = now;
    return left;
}

/* ---- Memory ---- */

void release(runtime *run, buffer *memory)
{
    for (size_t k = 0; memory->data && k < run->allocations.count; k++)
        if (run->allocations.items[k] == memory->data) {
            run->allocations.items[k] = run->allocations.items[--run->allocations.count];
            run->device->release(run->device, memory->data);
        }
    run->summary.memory_bytes -= (int64_t)memory->bytes;
    *memory = (buffer){0};
}

static void *reallocate(runtime *run, buffer *memory, size_t bytes, bool keep)
{
    if (bytes <= memory->bytes || !usable(run))
        return memory->data;
    if (memory->bytes) /* what has grown once will grow again */
        bytes += bytes / 8;
    if (!keep)
        release(run, memory);
    buffer larger = {run->device->allocate(run->device, bytes), bytes};
    if (!larger.data || !list_push(run->allocations, larger.data, &run->error)) {
        usable(run);
        fail(&run->error, WEIR_FAILED, "out of %s memory: %.0f MB more are needed beside the %.0f MB in use",
             run->device->name, ceil((double)bytes / 1e6), (double)run->summary.memory_bytes / 1e6);
        return memory->data;
    }
    copy_bytes(run, larger.data, memory->data, memory->bytes);
    release(run, memory);
    *memory = larger;
    run->summary.memory_bytes += (int64_t)bytes;
    return memory->data;
}

void *reserve(runtime *run, buffer *memory, size_t bytes)
{
    return reallocate(run, memory, bytes, false);
}

void *enlarge(runtime *run, buffer *memory, size_t bytes)
{
    return reallocate(run, memory, bytes, true);
}

uint32_t *reserve_counts(runtime *run, buffer *memory, size_t count)
{
    return reserve(run, memory, (count + 1) * sizeof(uint32_t));
}

void *host_memory(runtime *run, size_t count, size_t size)
{
    return failed(run) ? NULL : allocate(count, size, &run->error);
}

void copy_bytes(runtime *run, void *to, const void *from, size_t bytes)
{
    if (bytes && usable(run))
        run->device->copy(run->device, to, from, bytes);
    usable(run);
}

void fill_bytes(runtime *run, void *memory, int byte, size_t bytes)
{
    if (bytes && usable(run))
        run->device->fill(run->device, memory, byte, bytes);
}

void *upload(runtime *run, buffer *memory, const void *data, size_t bytes)
{
    copy_bytes(run, reserve(run, memory, bytes), data, bytes);
    return memory->data;
}

void *download(runtime *run, const void *data, size_t bytes)
{
    void *copy = host_memory(run, bytes, 1);
    copy_bytes(run, copy, data, bytes);
    return copy;
}

/* ---- Work ---- */

void sort_pairs(runtime *run, uint32_t *keys, uint32_t *values, uint32_t count, uint32_t largest_key)
{
    if (count && usable(run))
        run->device->sort(run->device, keys, values, count, largest_key);
}

uint32_t scan_values(runtime *run, uint32_t *values, uint32_t count)
{
    if (!count)
        fill_bytes(run, values, 0, sizeof *values);
    uint32_t total = count && usable(run) ? run->device->scan(run->device, values, count) : 0;
    return usable(run) ? total : 0;
}

void check_list_size(runtime *run, double entries)
{
    static const double most = 4e9;
    if (entries > most)
        fail(&run->error, run->starting ? WEIR_BAD_INPUT : WEIR_FAILED,
             "a neighbour list needs %.3g entries, and the limit is %.0e on a rank; use more ranks, a coarser spacing "
             "or a smaller support",
             entries, most);
}

uint32_t scan_list_sizes(runtime *run, uint32_t *sizes, uint32_t count, double bound)
{
    weir_totals totals = {0};
    if (bound > UINT32_MAX)
        total_columns(run, sizes, true, count, 0, 1, &totals);
    check_list_size(run, totals.sum);
    return scan_values(run, sizes, count);
}

void total_columns(runtime *run, const void *values, bool whole, uint32_t count, uint64_t stride, uint32_t columns,
                   weir_totals *results)
{
    if (count && usable(run))
        run->device->totals(run->device, values, whole, count, stride, columns, results);
    if (!count || !usable(run))
        memset(results, 0, columns * sizeof *results);
}

bool accept_plugin(runtime *run, const weir_plugin *plugin)
{
    return run->device->accept(run->device, plugin) || usable(run);
}

const weir_plugin *load_host_code(runtime *run, const char *module)
{
    weir_entry *entry = (weir_entry *)module_symbol(module, WEIR_ENTRY_NAME, "its own kernels", &run->error);
    const weir_plugin *plugin = entry ? entry(run->summary.dimension, run->device->instruction_set) : NULL;
    if (!plugin || !accept_plugin(run, plugin))
        return NULL;
    for (const weir_pass *const *pass = plugin->hooks; *pass; pass++)
        (void)list_push(run->host_code, ((device_code){plugin, *pass}), &run->error);
    return plugin;
}

device_code host_code(runtime *run, const char *name)
{
    for (const device_code *code = run->host_code.items; code < run->host_code.items + run->host_code.count; code++)
        if (code->pass->name[0] == name[0] && strcmp(code->pass->name, name) == 0)
            return *code;
    fail(&run->error, WEIR_FAILED, "the modules in %s lack %s; install weir again", library_folder(), name);
    return run->host_code.items[0];
}

void launch_on_device(runtime *run, device_code code, const weir_launch *launch, float cost)
{
    if (launch->count && usable(run))
        run->device->launch(run->device, code.plugin, code.pass, launch, cost);
}

void launch_kernel(runtime *run, device_code code, uint32_t count, const void *arguments, size_t bytes, float cost)
{
    weir_launch launch = {.count = count, .group_shift = run->device->group_shift, .scene = run->scene};
    if (bytes > sizeof launch.settings)
        fail(&run->error, WEIR_FAILED, "the kernel %s of the plugin %s has more than %zu bytes of arguments",
             code.pass->name, code.plugin->name, sizeof launch.settings);
    else
        memcpy(launch.settings, arguments, bytes);
    launch_on_device(run, code, &launch, cost);
}
