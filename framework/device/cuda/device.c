/* The device "cuda": one card and one stream. The host waits for the card only when it reads from it. */
#include "device/device.h"
#include "base/base.h"
#include "device/cuda/primitives.h"

enum {
    THREADS = 128,
    GROUP_SHIFT = 3,
    STAGING_BYTES = 1 << 20,
    SMALL_COPY_BYTES = 1 << 16,
    ITEMS_IN_SHARE = 2048,
    MOST_SHARES = 512,
    COLUMNS_AT_ONCE = 32,
    MOST_STAMPS = 64
};

/* A plugin's code on the card, with `pass` NULL, or one kernel of it. */
typedef struct loaded_code {
    const void *fatbin;
    const weir_pass *pass;
    cudaLibrary_t library;
    cudaKernel_t kernel;
} loaded_code;

/* The card notes the time as it passes the event. What follows, up to the next, counts towards `stage` and `total`. */
typedef struct time_stamp {
    cudaEvent_t event;
    double *stage, *total;
} time_stamp;

typedef struct card {
    device device;
    int number, capability;
    char description[256];
    cudaStream_t stream;
    char *staging; /* pinned; the first `staged` bytes may be in use until the next wait */
    size_t staged;
    void *scratch; /* of sort and scan */
    size_t scratch_bytes;
    time_stamp stamps[MOST_STAMPS]; /* their events are made on first use */
    int stamp_count;
    LIST(loaded_code) loaded;
    const weir_plugin *last_plugin; /* for messages: a kernel's fault shows only in a later call */
    const weir_pass *last_pass;
} card;

/* ---- Errors ---- */

static bool check(card *gpu, cudaError_t status, const char *action)
{
    if (status == cudaSuccess)
        return true;
    (void)cudaGetLastError(); /* or CUB would report it again, to the next simulation */
    const char *reason = cudaGetErrorString(status);
    if (!gpu->last_pass)
        return fail(&gpu->device.error, WEIR_FAILED, "CUDA cannot %s: %s", action, reason);
    return fail(&gpu->device.error, WEIR_FAILED, "CUDA cannot %s: %s (the last pass started was %s of %s)", action,
                reason, gpu->last_pass->name, gpu->last_plugin->name);
}

static bool check_code(card *gpu, cudaError_t status, const char *owner)
{
    if (status == cudaSuccess)
        return true;
    (void)cudaGetLastError();
    if (status != cudaErrorUnsupportedPtxVersion && status != cudaErrorNoKernelImageForDevice &&
        status != cudaErrorJitCompilerNotFound && status != cudaErrorJitCompilationDisabled)
        return fail(&gpu->device.error, WEIR_BAD_INPUT, "cannot load the GPU code of %s: %s", owner,
                    cudaGetErrorString(status));
    return fail(&gpu->device.error, WEIR_BAD_INPUT,
                "the GPU code of %s does not suit this driver or card, %s (%s); build it with "
                "-DWEIR_CUDA_ARCH=sm_%d",
                owner, gpu->description, cudaGetErrorString(status), gpu->capability);
}

/* The current card belongs to the calling thread, and a program may step a simulation from any. */
static bool ready(card *gpu)
{
    return gpu->device.error.status == WEIR_OK && check(gpu, cudaSetDevice(gpu->number), "use the card");
}

/* ---- Waiting, and timing ---- */

/* The card has passed every stamp. The last one's stage goes on, so it becomes the first. */
static bool book_stages(card *gpu)
{
    for (time_stamp *stamp = gpu->stamps; stamp + 1 < gpu->stamps + gpu->stamp_count; stamp++) {
        float milliseconds = 0;
        if (!stamp->stage)
            continue;
        if (!check(gpu, cudaEventElapsedTime(&milliseconds, stamp->event, stamp[1].event), "read its clock"))
            return false;
        *stamp->stage += milliseconds / 1e3;
        *stamp->total += milliseconds / 1e3;
    }
    if (gpu->stamp_count > 1) {
        time_stamp first = gpu->stamps[0];
        gpu->stamps[0] = gpu->stamps[gpu->stamp_count - 1];
        gpu->stamps[gpu->stamp_count - 1] = first;
        gpu->stamp_count = 1;
    }
    return true;
}

static bool finish(card *gpu)
{
    gpu->staged = 0;
    return check(gpu, cudaStreamSynchronize(gpu->stream), "finish its work") && gpu->device.error.status == WEIR_OK &&
           book_stages(gpu);
}

static void card_time_stage(device *self, double *stage, double *total)
{
    card *gpu = (card *)self;
    if (!ready(gpu) || (gpu->stamp_count == MOST_STAMPS && !finish(gpu)))
        return;
    time_stamp *stamp = &gpu->stamps[gpu->stamp_count];
    if ((!stamp->event && !check(gpu, cudaEventCreate(&stamp->event), "make a timer")) ||
        !check(gpu, cudaEventRecord(stamp->event, gpu->stream), "start a timer"))
        return;
    stamp->stage = stage, stamp->total = total;
    gpu->stamp_count++;
}

/* ---- Memory ---- */

static void *reserve(card *gpu, size_t bytes)
{
    void *memory = NULL;
    size_t unused, total;
    cudaError_t status = cudaMalloc(&memory, bytes);
    if (status == cudaErrorMemoryAllocation && cudaMemGetInfo(&unused, &total) == cudaSuccess)
        fail(&gpu->device.error, WEIR_FAILED,
             "out of memory on %s: %.1f MB more are needed, and %.1f of its %.1f MB are free", gpu->description,
             (double)bytes / 1e6, (double)unused / 1e6, (double)total / 1e6);
    return check(gpu, status, "allocate memory") ? memory : NULL;
}

static void card_release(device *self, void *memory)
{
    card *gpu = (card *)self;
    if (!memory)
        return;
    check(gpu, cudaSetDevice(gpu->number), "use the card");
    finish(gpu);
    check(gpu, cudaFree(memory), "release memory");
}

static void card_fill(device *self, void *memory, int byte, size_t bytes)
{
    card *gpu = (card *)self;
    if (ready(gpu))
        check(gpu, cudaMemsetAsync(memory, byte, bytes, gpu->stream), "fill memory");
}

static void *card_allocate(device *self, size_t bytes)
{
    void *memory = ready((card *)self) ? reserve((card *)self, bytes) : NULL;
    card_fill(self, memory, 0, bytes);
    if (self->error.status == WEIR_OK)
        return memory;
    card_release(self, memory);
    return NULL;
}

static bool have_scratch(card *gpu, size_t bytes)
{
    if (gpu->scratch && bytes <= gpu->scratch_bytes)
        return true;
    card_release(&gpu->device, gpu->scratch);
    gpu->scratch_bytes = bytes + bytes / 8 + 256;
    gpu->scratch = card_allocate(&gpu->device, gpu->scratch_bytes);
    return gpu->scratch != NULL;
}

/* Pinned memory that no earlier work still uses. */
static void *stage(card *gpu, size_t bytes)
{
    if (gpu->staged + bytes > STAGING_BYTES && !finish(gpu))
        return NULL;
    char *memory = gpu->staging + gpu->staged;
    gpu->staged += (bytes + 63) / 64 * 64;
    return memory;
}

static bool start_copy(card *gpu, void *to, const void *from, size_t bytes)
{
    return check(gpu, cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, gpu->stream), "copy memory");
}

static void card_copy(device *self, void *to, const void *from, size_t bytes)
{
    card *gpu = (card *)self;
    struct cudaPointerAttributes target, source;
    if (!ready(gpu) || !check(gpu, cudaPointerGetAttributes(&target, to), "locate memory") ||
        !check(gpu, cudaPointerGetAttributes(&source, from), "locate memory"))
        return;
    bool to_card = target.type == cudaMemoryTypeDevice, from_card = source.type == cudaMemoryTypeDevice;
    if (to_card == from_card || bytes > SMALL_COPY_BYTES) {
        if (start_copy(gpu, to, from, bytes) && !(to_card && from_card))
            finish(gpu);
        return;
    }
    void *pinned = stage(gpu, bytes);
    if (pinned && to_card)
        start_copy(gpu, to, memcpy(pinned, from, bytes), bytes);
    else if (pinned && start_copy(gpu, pinned, from, bytes) && finish(gpu))
        memcpy(to, pinned, bytes);
}

/* ---- Plugins' code ---- */

static const loaded_code *find_loaded(const card *gpu, const void *fatbin, const weir_pass *pass)
{
    FOR_ITEMS (code, gpu->loaded)
        if (code->pass == pass && code->fatbin == fatbin)
            return code;
    return NULL;
}

static const loaded_code *keep_loaded(card *gpu, loaded_code code)
{
    return list_push(gpu->loaded, code, &gpu->device.error) ? &gpu->loaded.items[gpu->loaded.count - 1] : NULL;
}

/* The driver compiles lazily. Asking about each kernel brings its time, and its refusal, forward into the setup. */
static bool compile_kernels(card *gpu, cudaLibrary_t library, const char *owner)
{
    unsigned count = 0;
    struct cudaFuncAttributes attributes;
    if (!check_code(gpu, cudaLibraryGetKernelCount(&count, library), owner))
        return false;
    if (!count)
        return true;
    SCOPED cudaKernel_t *kernels = allocate(count, sizeof(cudaKernel_t), &gpu->device.error);
    bool good = kernels && check_code(gpu, cudaLibraryEnumerateKernels(kernels, count, library), owner);
    for (unsigned i = 0; good && i < count; i++)
        good = check_code(gpu, cudaFuncGetAttributes(&attributes, kernels[i]), owner);
    return good;
}

static const loaded_code *load_plugin(card *gpu, const weir_plugin *plugin)
{
    if (!plugin->gpu_code) {
        fail(&gpu->device.error, WEIR_BAD_INPUT,
             "the plugin %s was built without GPU code; build it again with nvcc on the PATH, or use --device cpu",
             plugin->name);
        return NULL;
    }
    const loaded_code *known = find_loaded(gpu, plugin->gpu_code, NULL);
    if (known)
        return known;
    loaded_code code = {.fatbin = plugin->gpu_code};
    if (!check_code(gpu, cudaLibraryLoadData(&code.library, code.fatbin, NULL, NULL, 0, NULL, NULL, 0), plugin->name))
        return NULL;
    known = keep_loaded(gpu, code);
    // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the list of loaded code owns the library
    return known && compile_kernels(gpu, code.library, plugin->name) ? known : NULL;
}

static const loaded_code *load_pass(card *gpu, const weir_plugin *plugin, const weir_pass *pass)
{
    const loaded_code *known = find_loaded(gpu, plugin->gpu_code, pass);
    if (known || !(known = load_plugin(gpu, plugin)))
        return known;
    loaded_code code = {.fatbin = plugin->gpu_code, .pass = pass};
    char name[256], action[512];
    snprintf(name, sizeof name, "weir_gpu_%s", pass->name);
    snprintf(action, sizeof action, "find the pass %s in the GPU code of %s", pass->name, plugin->name);
    return check(gpu, cudaLibraryGetKernel(&code.kernel, known->library, name), action) ? keep_loaded(gpu, code) : NULL;
}

static bool card_accept(device *self, const weir_plugin *plugin)
{
    return ready((card *)self) && load_plugin((card *)self, plugin);
}

static void card_launch(device *self, const weir_plugin *plugin, const weir_pass *pass, const weir_launch *launch,
                        float cost)
{
    (void)cost;
    card *gpu = (card *)self;
    const loaded_code *code = ready(gpu) ? load_pass(gpu, plugin, pass) : NULL;
    if (!code)
        return;
    void *arguments[] = {(void *)launch};
    dim3 blocks = {(launch->count - 1) / THREADS + 1, 1, 1}, threads = {THREADS, 1, 1};
    if (check(gpu, cudaLaunchKernel(code->kernel, blocks, threads, arguments, 0, gpu->stream), "start a pass"))
        gpu->last_plugin = plugin, gpu->last_pass = pass;
}

/* ---- Sort, scan and totals ---- */

static void card_sort(device *self, uint32_t *keys, uint32_t *values, uint32_t count, uint32_t largest_key)
{
    card *gpu = (card *)self;
    if (!largest_key || !ready(gpu))
        return;
    int bits = 32 - __builtin_clz(largest_key), result;
    size_t bytes = count * sizeof(uint32_t), spare = (bytes + 255) / 256 * 256, needed = 0;
    uint32_t *key_pair[2] = {keys, NULL}, *value_pair[2] = {values, NULL};
    if (!check(gpu, primitives_sort(NULL, &needed, key_pair, value_pair, count, bits, &result, gpu->stream), "sort") ||
        !have_scratch(gpu, 2 * spare + needed))
        return;
    char *scratch = gpu->scratch;
    key_pair[1] = (uint32_t *)scratch;
    value_pair[1] = (uint32_t *)(scratch + spare);
    scratch += 2 * spare;
    if (check(gpu, primitives_sort(scratch, &needed, key_pair, value_pair, count, bits, &result, gpu->stream),
              "sort") &&
        result == 1 && start_copy(gpu, keys, key_pair[1], bytes))
        start_copy(gpu, values, value_pair[1], bytes);
}

static uint32_t card_scan(device *self, uint32_t *values, uint32_t count)
{
    card *gpu = (card *)self;
    size_t needed = 0;
    uint32_t total = 0;
    /* One item more yields the total, whatever that item holds. */
    if (ready(gpu) && check(gpu, primitives_scan(NULL, &needed, values, count + 1, gpu->stream), "scan") &&
        have_scratch(gpu, needed) &&
        check(gpu, primitives_scan(gpu->scratch, &needed, values, count + 1, gpu->stream), "scan"))
        card_copy(self, &total, values + count, sizeof total);
    return total;
}

/* The card writes the shares' totals straight into pinned memory, so that a reduction is one launch and one wait. */
static void card_totals(device *self, const void *values, bool whole, uint32_t count, uint64_t stride, uint32_t columns,
                        weir_totals *results)
{
    _Static_assert(sizeof(share_totals) * MOST_SHARES * COLUMNS_AT_ONCE <= STAGING_BYTES, "the shares must fit");
    card *gpu = (card *)self;
    uint32_t shares = count / ITEMS_IN_SHARE < MOST_SHARES ? count / ITEMS_IN_SHARE + 1 : MOST_SHARES;
    memset(results, 0, columns * sizeof *results);
    for (uint32_t first = 0; first < columns && ready(gpu); first += COLUMNS_AT_ONCE) {
        uint32_t batch = columns - first < COLUMNS_AT_ONCE ? columns - first : COLUMNS_AT_ONCE;
        const uint32_t *start = (const uint32_t *)values + first * stride;
        share_totals *share = stage(gpu, sizeof *share * shares * batch);
        if (!share ||
            !check(gpu, primitives_totals(start, whole, count, stride, batch, shares, share, gpu->stream), "sum") ||
            !finish(gpu))
            return;
        for (weir_totals *result = results + first; result < results + first + batch; result++) {
            *result = (weir_totals){0, INFINITY, -INFINITY, count};
            for (const share_totals *end = share + shares; share < end; share++) {
                result->sum += share->sum;
                result->least = share->least < result->least ? share->least : result->least;
                result->most = share->most > result->most ? share->most : result->most;
            }
        }
    }
}

/* ---- Opening and closing ---- */

static void card_wait(device *self)
{
    if (ready((card *)self))
        finish((card *)self);
}

static void card_close(device *self)
{
    card *gpu = (card *)self;
    if (gpu->stream) {
        check(gpu, cudaSetDevice(gpu->number), "use the card");
        finish(gpu);
        card_release(self, gpu->scratch);
        for (int k = 0; k < MOST_STAMPS; k++)
            if (gpu->stamps[k].event)
                check(gpu, cudaEventDestroy(gpu->stamps[k].event), "release a timer");
        FOR_ITEMS (code, gpu->loaded)
            if (!code->pass)
                check(gpu, cudaLibraryUnload(code->library), "unload code");
        if (gpu->staging)
            check(gpu, cudaFreeHost(gpu->staging), "release pinned memory");
        check(gpu, cudaStreamDestroy(gpu->stream), "close its stream");
    }
    free(gpu->loaded.items);
    free(gpu);
}

static bool choose_card(card *gpu, int number)
{
    weir_error *error = &gpu->device.error;
    int driver = 0, count = 0;
    if (!check(gpu, cudaDriverGetVersion(&driver), "ask for the driver's version"))
        return false;
    cudaError_t status = cudaGetDeviceCount(&count);
    if (!driver || status == cudaErrorStubLibrary)
        return fail(error, WEIR_BAD_INPUT, "no driver for CUDA is installed; install NVIDIA's, or use --device cpu");
    if (status == cudaErrorInsufficientDriver)
        return fail(error, WEIR_BAD_INPUT, "driver too old: it supports CUDA %d.%d, and weir was built with CUDA %d.%d",
                    driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
    if (status == cudaErrorNoDevice || (status == cudaSuccess && !count))
        return fail(error, WEIR_BAD_INPUT, "no card for CUDA was found%s",
                    getenv("CUDA_VISIBLE_DEVICES") ? " among those that CUDA_VISIBLE_DEVICES allows" : "");
    if (!check(gpu, status, "count the cards"))
        return false;
    gpu->number = number % count;
    struct cudaDeviceProp properties;
    if (!check(gpu, cudaGetDeviceProperties(&properties, gpu->number), "describe the card"))
        return false;
    snprintf(gpu->description, sizeof gpu->description, "%s", properties.name);
    gpu->capability = 10 * properties.major + properties.minor;
    gpu->device.memory_bytes = (double)properties.totalGlobalMem;
    return true;
}

static bool choose_group(device *self)
{
    static const char *const sizes[] = {"1", "2", "4", "8", "16", "32"};
    const char *wanted = getenv("WEIR_GROUP_SIZE");
    self->batch = 1 << 22;
    self->group_shift = GROUP_SHIFT;
    if (!wanted || !*wanted)
        return true;
    for (self->group_shift = 0; self->group_shift < sizeof sizes / sizeof *sizes; self->group_shift++)
        if (!strcmp(wanted, sizes[self->group_shift]))
            return true;
    return fail(&self->error, WEIR_BAD_INPUT, "WEIR_GROUP_SIZE is \"%.40s\", and must be 1, 2, 4, 8, 16 or 32", wanted);
}

__attribute__((visibility("default"))) device_opener weir_device_open;

device *weir_device_open(int number, weir_error *error)
{
    card *gpu = allocate(1, sizeof *gpu, error);
    if (!gpu)
        return NULL;
    gpu->device = (device){.name = "cuda",
                           .description = gpu->description,
                           .instruction_set = WEIR_SCALAR,
                           .accept = card_accept,
                           .allocate = card_allocate,
                           .release = card_release,
                           .copy = card_copy,
                           .fill = card_fill,
                           .launch = card_launch,
                           .sort = card_sort,
                           .scan = card_scan,
                           .totals = card_totals,
                           .wait = card_wait,
                           .time_stage = card_time_stage,
                           .close = card_close};
    if (choose_group(&gpu->device) && choose_card(gpu, number) && ready(gpu) &&
        check(gpu, cudaStreamCreateWithFlags(&gpu->stream, cudaStreamNonBlocking), "open a stream") &&
        check(gpu, cudaHostAlloc((void **)&gpu->staging, STAGING_BYTES, cudaHostAllocMapped), "pin memory") &&
        check_code(gpu, primitives_load(), "weir"))
        return &gpu->device;
    fail(error, WEIR_BAD_INPUT, "%s", gpu->device.error.message); /* whatever the cause, nothing was run */
    card_close(&gpu->device);
    return NULL;
}
