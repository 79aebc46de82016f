/* The CPU as a device: OpenMP threads, and the widest vector instructions that it has. */
#include "base/base.h"
#include "device/cpu/threads.h"
#include "device/device.h"

#include <unistd.h>

typedef struct cpu {
    device base;
    int threads;
    thread_pool *workers; /* NULL for one thread */
} cpu;

/* Totals are cut into pieces that do not depend on the threads, so that their sums do not either. */
enum { PIECE = 4096, ALIGNMENT = 64 };
static const double WORTH_THREADS = 8000; /* ns of work */

static thread_pool *threads_for(device *self, double nanoseconds)
{
    return nanoseconds < WORTH_THREADS ? NULL : ((cpu *)self)->workers;
}

static size_t pieces_of(size_t count, size_t size)
{
    return (count + size - 1) / size;
}

static size_t piece_end(size_t piece, size_t size, size_t count)
{
    return (piece + 1) * size < count ? (piece + 1) * size : count;
}

static bool cpu_accept(device *self, const weir_plugin *plugin)
{
    (void)self, (void)plugin;
    return true;
}

/* calloc leaves large blocks unmapped until they are used, so a field that no pass touches costs nothing. */
static void *cpu_allocate(device *self, size_t bytes)
{
    (void)self;
    unsigned char *block = calloc(1, bytes + ALIGNMENT);
    if (!block)
        return NULL;
    size_t offset = ALIGNMENT - (uintptr_t)block % ALIGNMENT;
    block[offset - 1] = (unsigned char)offset;
    return block + offset; // NOLINT(clang-analyzer-unix.Malloc): cpu_release finds the block by its offset
}

static void cpu_release(device *self, void *memory)
{
    (void)self;
    unsigned char *aligned = memory;
    free(aligned - aligned[-1]);
}

typedef struct copy_job {
    char *to;
    const char *from;
    size_t bytes;
} copy_job;
enum { COPY_PIECE = 1 << 16 };

static void copy_piece(void *argument, size_t piece)
{
    const copy_job *job = argument;
    size_t first = piece * COPY_PIECE;
    memcpy(job->to + first, job->from + first, piece_end(piece, COPY_PIECE, job->bytes) - first);
}

static void cpu_copy(device *self, void *to, const void *from, size_t bytes)
{
    parallel_for(threads_for(self, (double)bytes / 32), copy_piece, &(copy_job){to, from, bytes},
                 pieces_of(bytes, COPY_PIECE));
}

static void cpu_fill(device *self, void *memory, int byte, size_t bytes)
{
    (void)self;
    memset(memory, byte, bytes);
}

/* ---- Passes ---- */

typedef struct pass_job {
    const weir_plugin *plugin;
    const char *hook;
    const weir_pass *pass;
    const weir_launch *launch;
    size_t size;
} pass_job;

static void run_piece(void *argument, size_t piece)
{
    const pass_job *job = argument;
    ACTIVITY(job->plugin, job->hook, job->pass);
#ifdef __x86_64__ /* Kernel tails underflow, and subnormal numbers would take a hundred times as long. */
    unsigned control = __builtin_ia32_stmxcsr();
    __builtin_ia32_ldmxcsr(control | 0x8040);
#endif
    job->pass->run(job->launch, (uint32_t)(piece * job->size),
                   (uint32_t)piece_end(piece, job->size, job->launch->count));
#ifdef __x86_64__
    __builtin_ia32_ldmxcsr(control);
#endif
}

static void cpu_launch(device *self, const weir_plugin *plugin, const weir_pass *pass, const weir_launch *launch,
                       float cost)
{
    enum { GRAIN = 16 }; /* the most lanes */
    double count = launch->count;
    thread_pool *workers = threads_for(self, count * cost);
    size_t size = workers ? (size_t)fmax(count / (32.0 * ((cpu *)self)->threads), 2000 / cost) : launch->count;
    const weir_activity *caller = weir_thread_activity();
    pass_job job = {plugin, caller->plugin == plugin ? caller->hook : NULL, pass, launch, size / GRAIN * GRAIN + GRAIN};
    parallel_for(workers, run_piece, &job, pieces_of(launch->count, job.size));
}

/* ---- A radix sort. Each piece of the input is counted and then moved as a whole, which keeps it stable. ---- */

typedef struct sort_job {
    uint32_t *from[2], *to[2]; /* keys and values */
    uint32_t *places;
    size_t count, size, digits;
    int shift;
} sort_job;

static void count_digits(void *argument, size_t piece)
{
    const sort_job job = *(sort_job *)argument;
    uint32_t *places = memset(job.places + piece * job.digits, 0, job.digits * sizeof *places);
    for (size_t i = piece * job.size, end = piece_end(piece, job.size, job.count); i < end; i++)
        places[job.from[0][i] >> job.shift & (job.digits - 1)]++;
}

static void move_by_digit(void *argument, size_t piece)
{
    const sort_job job = *(sort_job *)argument;
    uint32_t *places = job.places + piece * job.digits;
    for (size_t i = piece * job.size, end = piece_end(piece, job.size, job.count); i < end; i++) {
        uint32_t key = job.from[0][i], place = places[key >> job.shift & (job.digits - 1)]++;
        job.to[0][place] = key;
        job.to[1][place] = job.from[1][i];
    }
}

static void cpu_sort(device *self, uint32_t *keys, uint32_t *values, uint32_t count, uint32_t largest_key)
{
    int key_bits = 32 - __builtin_clz(largest_key | 1), most = count < 20000 ? 8 : 11;
    int rounds = (key_bits + most - 1) / most, bits = (key_bits + rounds - 1) / rounds;
    thread_pool *workers = threads_for(self, count / 2.0);
    size_t pieces = workers ? (size_t)((cpu *)self)->threads : 1, digits = (size_t)1 << bits;
    uint32_t *spare = malloc((2 * (size_t)count + digits * pieces) * sizeof *spare);
    if (!spare) {
        fail(&self->error, WEIR_FAILED, "out of memory for sorting %u particles", count);
        return;
    }
    sort_job job = {
        {keys, values}, {spare, spare + count}, spare + 2 * (size_t)count, count, pieces_of(count, pieces), digits, 0};
    for (; job.shift < key_bits; job.shift += bits) {
        parallel_for(workers, count_digits, &job, pieces);
        for (size_t digit = 0, sum = 0; digit < digits; digit++)
            for (size_t piece = 0; piece < pieces; piece++) {
                uint32_t here = job.places[piece * digits + digit];
                job.places[piece * digits + digit] = (uint32_t)sum;
                sum += here;
            }
        parallel_for(workers, move_by_digit, &job, pieces);
        for (int k = 0; k < 2; k++) {
            uint32_t *sorted = job.to[k];
            job.to[k] = job.from[k], job.from[k] = sorted;
        }
    }
    if (job.from[0] != keys) {
        cpu_copy(self, keys, job.from[0], count * sizeof *keys);
        cpu_copy(self, values, job.from[1], count * sizeof *values);
    }
    free(spare);
}

/* ---- Scans and totals ---- */

enum { SCAN_PIECES = 256 };

typedef struct scan_job {
    uint32_t *values;
    size_t count, size;
    uint32_t sums[SCAN_PIECES];
} scan_job;

static uint32_t scan_from(uint32_t sum, uint32_t *values, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        uint32_t value = values[i];
        values[i] = sum;
        sum += value;
    }
    return sum;
}

static void sum_piece(void *argument, size_t piece)
{
    scan_job *job = argument;
    uint32_t sum = 0;
    for (size_t i = piece * job->size, end = piece_end(piece, job->size, job->count); i < end; i++)
        sum += job->values[i];
    job->sums[piece] = sum;
}

static void scan_piece(void *argument, size_t piece)
{
    scan_job *job = argument;
    scan_from(job->sums[piece], job->values, piece * job->size, piece_end(piece, job->size, job->count));
}

static uint32_t cpu_scan(device *self, uint32_t *values, uint32_t count)
{
    thread_pool *workers = threads_for(self, count / 8.0);
    if (!workers)
        return values[count] = scan_from(0, values, 0, count);
    scan_job job = {values, count, pieces_of(count, SCAN_PIECES), {0}};
    parallel_for(workers, sum_piece, &job, SCAN_PIECES);
    values[count] = scan_from(0, job.sums, 0, SCAN_PIECES);
    parallel_for(workers, scan_piece, &job, SCAN_PIECES);
    return values[count];
}

typedef struct totals_job {
    const void *values;
    bool whole;
    size_t count, stride, columns;
    weir_totals *parts;
} totals_job;

static void total_piece(void *argument, size_t number)
{
    const totals_job *job = argument;
    size_t piece = number / job->columns, count = piece_end(piece, PIECE, job->count) - piece * PIECE;
    const void *values = (const float *)job->values + number % job->columns * job->stride + piece * PIECE;
    double sum = 0;
    if (job->whole) {
        int32_t least = INT32_MAX, most = INT32_MIN;
        for (size_t i = 0; i < count; i++) {
            int32_t value = ((const int32_t *)values)[i];
            sum += value, least = value < least ? value : least, most = value > most ? value : most;
        }
        job->parts[number] = (weir_totals){sum, least, most, (double)count};
        return;
    }
    float least = INFINITY, most = -INFINITY;
#pragma omp simd reduction(+ : sum) reduction(min : least) reduction(max : most) simdlen(8)
    for (size_t i = 0; i < count; i++) {
        float value = ((const float *)values)[i];
        sum += value, least = value < least ? value : least, most = value > most ? value : most;
    }
    job->parts[number] = (weir_totals){sum, least, most, (double)count};
}

static void cpu_totals(device *self, const void *values, bool whole, uint32_t count, uint64_t stride, uint32_t columns,
                       weir_totals *results)
{
    size_t pieces = pieces_of(count, PIECE) * columns;
    SCOPED weir_totals *parts = allocate(pieces, sizeof *parts, &self->error);
    if (!parts)
        return;
    parallel_for(threads_for(self, 0.5 * count * columns), total_piece,
                 &(totals_job){values, whole, count, stride, columns, parts}, pieces);
    memcpy(results, parts, columns * sizeof *parts);
    for (size_t k = columns; k < pieces; k++) {
        weir_totals *total = &results[k % columns];
        *total = (weir_totals){total->sum + parts[k].sum, fmin(total->least, parts[k].least),
                               fmax(total->most, parts[k].most), count};
    }
}

/* ---- Opening ---- */

static void cpu_wait(device *self)
{
    (void)self;
}

static void cpu_close(device *self)
{
    threads_stop(((cpu *)self)->workers);
    free(self);
}

static int widest_instruction_set(void)
{
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("bmi"))
        return WEIR_BASELINE;
    bool wide = __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
    return wide ? WEIR_AVX512 : WEIR_AVX2;
#else
    return WEIR_BASELINE;
#endif
}

device *cpu_open(int threads, weir_error *error)
{
    static const char *const names[] = {"scalar", "baseline", "avx2", "avx512"};
    const char *wanted = getenv("WEIR_INSTRUCTION_SET");
    int widest = widest_instruction_set(), set = widest;
    while (wanted && *wanted && set >= 0 && strcmp(wanted, names[set]) != 0)
        set--;
    if (set < 0) {
        fail(error, WEIR_BAD_INPUT,
             "WEIR_INSTRUCTION_SET is \"%s\"; of scalar, baseline, avx2 and avx512, this processor "
             "has those up to %s",
             wanted, names[widest]);
        return NULL;
    }
    cpu *self = allocate(1, sizeof *self, error);
    if (!self)
        return NULL;
    self->threads = threads;
    self->workers = threads > 1 ? threads_start(threads, error) : NULL;
    if (threads > 1 && !self->workers) {
        free(self);
        return NULL;
    }
    self->base = (device){.name = "cpu",
                          .description = names[set],
                          .instruction_set = set,
                          .group_shift = set == WEIR_AVX512 ? 4 : 3,
                          .batch = (uint32_t)fmin(16384.0 * threads, 1 << 22),
                          .memory_bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE),
                          .accept = cpu_accept,
                          .allocate = cpu_allocate,
                          .release = cpu_release,
                          .copy = cpu_copy,
                          .fill = cpu_fill,
                          .launch = cpu_launch,
                          .sort = cpu_sort,
                          .scan = cpu_scan,
                          .totals = cpu_totals,
                          .wait = cpu_wait,
                          .close = cpu_close};
    return &self->base;
}
