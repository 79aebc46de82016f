/* As on a card, work waits in the stream until the host synchronises, and reads its host memory only then. The sealed
 * device is the hardware. A kernel must be in the plugin's fatbin; what runs is its one-lane CPU build. */
#include "devices/mock.h"
#include "base/base.h"
#include "device/cuda/primitives.h"
#include "devices/fatbin.h"
#include "devices/sealed.h"

#include <math.h>
#include <stdlib.h>

__attribute__((visibility("default"))) mock_machine mock = {.driver = CUDART_VERSION, .cards = 1};

typedef struct work {
    enum { COPY, FILL, LAUNCH, SORT, SCAN, TOTALS, EVENT } type;
    void *to, *second;
    const void *from;
    size_t count, stride;
    uint32_t number, columns; /* the number is a byte, the largest key, or how many shares */
    bool whole;
    const weir_plugin *plugin;
    const weir_pass *pass;
    weir_launch launch;
} work;

struct CUstream_st {
    work queue[256];
    size_t count;
};

struct CUevent_st {
    double time; /* NaN until the stream has come to it */
};

struct CUlib_st {
    const void *code;
    size_t kernel_count;
    struct CUkern_st {
        char name[128];
    } kernels[256];
};

enum { SCRATCH_BYTES = 1000 };
static device *hardware;
static int streams;
static work next_launch;

#define COUNT_CALL()                                                                                                   \
    if (++mock.calls == mock.failing_call)                                                                             \
    return cudaErrorUnknown

static void total_shares(const work *job)
{
    share_totals *results = job->to;
    if (!sealed_holds(hardware, job->from, ((job->columns - 1) * job->stride + job->count) * sizeof(float)))
        return;
    sealed_unlock(hardware);
    for (size_t column = 0; column < job->columns; column++)
        for (size_t share = 0; share < job->number; share++) {
            share_totals totals = {0, INFINITY, -INFINITY};
            for (size_t i = column * job->stride + share; i < column * job->stride + job->count; i += job->number) {
                double value = job->whole ? (double)((const int32_t *)job->from)[i] : ((const float *)job->from)[i];
                totals = (share_totals){totals.sum + value, fmin(totals.least, value), fmax(totals.most, value)};
            }
            *results++ = totals;
        }
    sealed_lock(hardware);
}

static cudaError_t drain(cudaStream_t stream)
{
    for (work *job = stream->queue; job < stream->queue + stream->count && !hardware->error.status; job++) {
        if (job->type == COPY)
            hardware->copy(hardware, job->to, job->from, job->count);
        else if (job->type == FILL)
            hardware->fill(hardware, job->to, (int)job->number, job->count);
        else if (job->type == LAUNCH)
            hardware->launch(hardware, job->plugin, job->pass, &job->launch, 0);
        else if (job->type == SORT)
            hardware->sort(hardware, job->to, job->second, job->count, job->number);
        else if (job->type == SCAN)
            hardware->scan(hardware, job->to, job->count - 1);
        else if (job->type == EVENT)
            ((cudaEvent_t)job->to)->time = clock_seconds();
        else
            total_shares(job);
    }
    stream->count = 0;
    return hardware->error.status ? cudaErrorIllegalAddress : cudaSuccess;
}

static cudaError_t enqueue(cudaStream_t stream, work job)
{
    stream->queue[stream->count++] = job;
    return stream->count < sizeof stream->queue / sizeof job ? cudaSuccess : drain(stream);
}

/* ---- The runtime ---- */

const char *cudaGetErrorString(cudaError_t error)
{
    return error == cudaErrorIllegalAddress ? hardware->error.message : "a mock error";
}

cudaError_t cudaGetLastError(void)
{
    return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int *driverVersion)
{
    COUNT_CALL();
    *driverVersion = mock.driver;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count)
{
    COUNT_CALL();
    *count = mock.cards;
    return mock.driver < CUDART_VERSION ? cudaErrorInsufficientDriver : mock.cards ? cudaSuccess : cudaErrorNoDevice;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *prop, int device)
{
    COUNT_CALL();
    *prop = (struct cudaDeviceProp){.name = "a mock card", .major = 9, .totalGlobalMem = 4000000000};
    return device < mock.cards ? cudaSuccess : cudaErrorInvalidDevice;
}

cudaError_t cudaSetDevice(int device)
{
    COUNT_CALL();
    mock.card = device;
    return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *pStream, unsigned flags)
{
    COUNT_CALL();
    weir_error error = {0};
    if (!streams++)
        hardware = sealed_open(&error);
    *pStream = calloc(1, sizeof **pStream);
    mock.held++;
    return flags <= cudaStreamNonBlocking ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    free(stream);
    if (!--streams)
        hardware->close(hardware);
    mock.held--;
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    cudaError_t status = drain(stream);
    mock.waits++;
    COUNT_CALL();
    return status;
}

cudaError_t cudaEventCreate(cudaEvent_t *event)
{
    COUNT_CALL();
    *event = calloc(1, sizeof **event);
    mock.held++;
    return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    free(event);
    mock.held--;
    return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    COUNT_CALL();
    event->time = NAN;
    return enqueue(stream, (work){EVENT, .to = event});
}

cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t end)
{
    COUNT_CALL();
    *ms = (float)(1e3 * (end->time - start->time));
    return isnan(*ms) ? cudaErrorNotReady : cudaSuccess;
}

cudaError_t cudaMalloc(void **devPtr, size_t size)
{
    COUNT_CALL();
    if ((double)size >= hardware->memory_bytes)
        return cudaErrorMemoryAllocation;
    *devPtr = hardware->allocate(hardware, size);
    if (!*devPtr)
        return cudaErrorIllegalAddress;
    hardware->fill(hardware, *devPtr, 0xa5, size);
    mock.held++;
    return cudaSuccess;
}

cudaError_t cudaFree(void *devPtr)
{
    hardware->release(hardware, devPtr);
    mock.held--;
    return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t *free, size_t *total)
{
    *free = 3000000000, *total = 4000000000;
    return cudaSuccess;
}

cudaError_t cudaHostAlloc(void **pHost, size_t size, unsigned flags)
{
    COUNT_CALL();
    *pHost = malloc(size);
    mock.held++;
    return flags & cudaHostAllocMapped ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t cudaFreeHost(void *ptr)
{
    free(ptr);
    mock.held--;
    return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *ptr)
{
    COUNT_CALL();
    attributes->type = sealed_owns(hardware, ptr) ? cudaMemoryTypeDevice : cudaMemoryTypeUnregistered;
    return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    COUNT_CALL();
    if (kind != cudaMemcpyDefault)
        return cudaErrorInvalidMemcpyDirection;
    return enqueue(stream, (work){COPY, .to = dst, .from = src, .count = count});
}

cudaError_t cudaMemsetAsync(void *devPtr, int value, size_t count, cudaStream_t stream)
{
    COUNT_CALL();
    return enqueue(stream, (work){FILL, .to = devPtr, .number = (uint32_t)value, .count = count});
}

cudaError_t cudaLibraryLoadData(cudaLibrary_t *library, const void *code, enum cudaJitOption *jitOptions,
                                void **jitOptionsValues, unsigned numJitOptions, enum cudaLibraryOption *libraryOptions,
                                void **libraryOptionValues, unsigned numLibraryOptions)
{
    (void)jitOptions, (void)jitOptionsValues, (void)libraryOptions, (void)libraryOptionValues;
    COUNT_CALL();
    if (!fatbin_bytes(code) || (uintptr_t)code % 8 || numJitOptions || numLibraryOptions)
        return cudaErrorInvalidKernelImage;
    *library = calloc(1, sizeof **library);
    (*library)->code = code;
    mock.held++;
    return cudaSuccess;
}

cudaError_t cudaLibraryUnload(cudaLibrary_t library)
{
    free(library);
    mock.held--;
    return cudaSuccess;
}

cudaError_t cudaLibraryGetKernelCount(unsigned *count, cudaLibrary_t lib)
{
    COUNT_CALL();
    *count = memmem(lib->code, fatbin_bytes(lib->code), "weir_gpu_", 9) != NULL;
    return cudaSuccess;
}

cudaError_t cudaLibraryEnumerateKernels(cudaKernel_t *kernels, unsigned numKernels, cudaLibrary_t lib)
{
    COUNT_CALL();
    for (unsigned i = 0; i < numKernels; i++)
        kernels[i] = &lib->kernels[i];
    return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attr, const void *func)
{
    COUNT_CALL();
    *attr = (struct cudaFuncAttributes){0};
    return !func ? cudaErrorInvalidDeviceFunction : mock.refuses_code ? cudaErrorUnsupportedPtxVersion : cudaSuccess;
}

cudaError_t cudaLibraryGetKernel(cudaKernel_t *pKernel, cudaLibrary_t library, const char *name)
{
    COUNT_CALL();
    mock.kernel_lookups++;
    if (!fatbin_has_kernel(library->code, name))
        return cudaErrorSymbolNotFound;
    *pKernel = &library->kernels[library->kernel_count++];
    snprintf((*pKernel)->name, sizeof(*pKernel)->name, "%s", name);
    return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args, size_t sharedMem,
                             cudaStream_t stream)
{
    COUNT_CALL();
    mock.launches++;
    const struct CUkern_st *kernel = func;
    next_launch.launch = *(const weir_launch *)args[0];
    uint64_t threads = (uint64_t)gridDim.x * gridDim.y * gridDim.z * blockDim.x * blockDim.y * blockDim.z;
    if (!kernel || !next_launch.pass || strcmp(kernel->name + strlen("weir_gpu_"), next_launch.pass->name) != 0)
        return cudaErrorInvalidDeviceFunction;
    if (threads - next_launch.launch.count >= blockDim.x || blockDim.x > 1024 || sharedMem)
        return cudaErrorInvalidConfiguration;
    return enqueue(stream, next_launch);
}

/* ---- CUB ---- */

cudaError_t primitives_load(void)
{
    COUNT_CALL();
    return mock.refuses_code ? cudaErrorUnsupportedPtxVersion : cudaSuccess;
}

static cudaError_t use_scratch(void *scratch, size_t *bytes, size_t needed, cudaStream_t stream)
{
    COUNT_CALL();
    if (scratch)
        return *bytes < needed ? cudaErrorInvalidValue : cudaMemsetAsync(scratch, 0xa5, needed, stream);
    *bytes = needed;
    return cudaSuccess;
}

cudaError_t primitives_sort(void *scratch, size_t *bytes, uint32_t *const keys[2], uint32_t *const values[2],
                            uint32_t count, int bits, int *result, cudaStream_t stream)
{
    *result = (bits + 7) / 8 % 2; /* each digit's round changes arrays, and leaves the other spoilt */
    size_t size = count * sizeof(uint32_t);
    if (scratch) {
        uint32_t largest_key = (uint32_t)((1ull << bits) - 1);
        enqueue(stream, (work){SORT, .to = keys[0], .second = values[0], .count = count, .number = largest_key});
        enqueue(stream, (work){COPY, .to = keys[1], .from = keys[0], .count = size});
        enqueue(stream, (work){COPY, .to = values[1], .from = values[0], .count = size});
        enqueue(stream, (work){FILL, .to = keys[!*result], .count = size});
        enqueue(stream, (work){FILL, .to = values[!*result], .count = size});
    }
    return use_scratch(scratch, bytes, SCRATCH_BYTES + count, stream);
}

cudaError_t primitives_scan(void *scratch, size_t *bytes, uint32_t *values, uint32_t count, cudaStream_t stream)
{
    if (scratch)
        enqueue(stream, (work){SCAN, .to = values, .count = count});
    return use_scratch(scratch, bytes, SCRATCH_BYTES + count / 8, stream);
}

cudaError_t primitives_totals(const void *values, bool whole, uint32_t count, uint64_t stride, uint32_t columns,
                              uint32_t shares, share_totals *results, cudaStream_t stream)
{
    COUNT_CALL();
    return enqueue(stream, (work){TOTALS, .to = results, .from = values, .whole = whole, .count = count,
                                  .stride = stride, .columns = columns, .number = shares});
}

/* ---- The device ---- */

#define weir_device_open cuda_open
// NOLINTNEXTLINE(bugprone-suspicious-include): to wrap its launch, and to export another opener
#include "device/cuda/device.c"
#undef weir_device_open

static void mock_launch(device *self, const weir_plugin *plugin, const weir_pass *pass, const weir_launch *launch,
                        float cost)
{
    next_launch = (work){LAUNCH, .plugin = plugin, .pass = pass};
    card_launch(self, plugin, pass, launch, cost);
}

device *mock_open(int number, weir_error *error)
{
    device *opened = cuda_open(number, error);
    if (opened)
        opened->launch = mock_launch;
    return opened;
}

__attribute__((visibility("default"), alias("mock_open"))) device_opener weir_device_open;
