/* The CPU as a device: OpenMP threads, and the widest vector instructions that it has. */
#include "common/report.h"
#include "engine/device.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct cpu {
    device base;
    int threads;
} cpu;

/* Work is cut into pieces that do not depend on the threads, so that sums do not either. */
enum { PIECE = 8192, ALIGNMENT = 64 };
static const double WORTH_THREADS = 8000; /* ns of work */

static int threads_for(device *self, double nanoseconds)
{
    return nanoseconds < WORTH_THREADS ? 1 : ((cpu *)self)->threads;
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

static void cpu_copy(device *self, void *to, const void *from, size_t bytes)
{
    enum { SIZE = 1 << 16 };
    if (bytes < 4 * (size_t)SIZE) {
        memcpy(to, from, bytes);
        return;
    }
#pragma omp parallel for num_threads(((cpu *)self)->threads)
    for (size_t piece = 0; piece <= (bytes - 1) / SIZE; piece++)
        memcpy((char *)to + piece * SIZE, (const char *)from + piece * SIZE, piece_end(piece, SIZE, bytes) - piece * SIZE);
}

static void cpu_fill(device *self, void *memory, int byte, size_t bytes)
{
    (void)self;
    memset(memory, byte, bytes);
}

/* Kernel tails underflow, and subnormal numbers would take a hundred times as long. */
static void run_flushing(const weir_pass *pass, const weir_launch *launch, size_t first, size_t end)
{
#ifdef __x86_64__
    unsigned control = __builtin_ia32_stmxcsr();
    __builtin_ia32_ldmxcsr(control | 0x8040);
#endif
    pass->run(launch, (uint32_t)first, (uint32_t)end);
#ifdef __x86_64__
    __builtin_ia32_ldmxcsr(control);
#endif
}

static void cpu_launch(device *self, const weir_plugin *plugin, const weir_pass *pass, const weir_launch *launch,
                       float cost)
{
    (void)plugin;
    size_t count = launch->count;
    int threads = threads_for(self, (double)count * cost);
    if (threads == 1) {
        run_flushing(pass, launch, 0, count);
        return;
    }
    /* Each thread starts on a part of its own, which its cache may still hold, and then helps the others. */
    enum { MOST_PARTS = 256, GRAIN = 32 };
    struct {
        _Alignas(ALIGNMENT) size_t next;
    } taken[MOST_PARTS];
    size_t parts = threads < MOST_PARTS ? (size_t)threads : MOST_PARTS;
    size_t size = (size_t)fmax(count / (32.0 * threads), 2000 / cost) / GRAIN * GRAIN + GRAIN;
    size_t pieces = (count + size - 1) / size;
    for (size_t part = 0; part < parts; part++)
        taken[part].next = part * pieces / parts;
#pragma omp parallel num_threads(threads)
    for (size_t turn = 0; turn < parts; turn++) {
        size_t part = ((size_t)omp_get_thread_num() + turn) % parts, end = (part + 1) * pieces / parts;
        while (__atomic_load_n(&taken[part].next, __ATOMIC_RELAXED) < end) {
            size_t piece = __atomic_fetch_add(&taken[part].next, 1, __ATOMIC_RELAXED);
            if (piece < end)
                run_flushing(pass, launch, piece * size, piece_end(piece, size, count));
        }
    }
}

/* A radix sort. Each thread counts and then moves one stretch of the input, which keeps it stable. */
static void cpu_sort(device *self, uint32_t *keys, uint32_t *values, uint32_t count, uint32_t largest_key)
{
    int key_bits = 32 - __builtin_clz(largest_key | 1), most = count < 20000 ? 8 : 11;
    int rounds = (key_bits + most - 1) / most, bits = (key_bits + rounds - 1) / rounds;
    int threads = threads_for(self, count / 2.0);
    size_t digits = (size_t)1 << bits, size = (count + (size_t)threads - 1) / (size_t)threads;
    uint32_t *spare = malloc((2 * (size_t)count + digits * (size_t)threads) * sizeof *spare);
    if (!spare) {
        fail(&self->error, WEIR_FAILED, "out of memory for sorting %u particles", count);
        return;
    }
    uint32_t *places = spare + 2 * (size_t)count, *arrays[2][2] = {{keys, values}, {spare, spare + count}};
    for (int round = 0; round < rounds; round++) {
        uint32_t *const *from = arrays[round % 2], *const *to = arrays[1 - round % 2];
        int shift = round * bits;
        memset(places, 0, digits * (size_t)threads * sizeof *places);
#pragma omp parallel num_threads(threads)
        {
#pragma omp for
            for (size_t part = 0; part < (size_t)threads; part++)
                for (size_t i = part * size, end = piece_end(part, size, count); i < end; i++)
                    places[part * digits + (from[0][i] >> shift & (digits - 1))]++;
#pragma omp single
            for (size_t digit = 0, sum = 0; digit < digits; digit++)
                for (size_t part = 0; part < (size_t)threads; part++) {
                    uint32_t here = places[part * digits + digit];
                    places[part * digits + digit] = (uint32_t)sum;
                    sum += here;
                }
#pragma omp for nowait
            for (size_t part = 0; part < (size_t)threads; part++)
                for (size_t i = part * size, end = piece_end(part, size, count); i < end; i++) {
                    uint32_t key = from[0][i], place = places[part * digits + (key >> shift & (digits - 1))]++;
                    to[0][place] = key;
                    to[1][place] = from[1][i];
                }
        }
    }
    if (rounds % 2) {
        cpu_copy(self, keys, spare, count * sizeof *keys);
        cpu_copy(self, values, spare + count, count * sizeof *values);
    }
    free(spare);
}

static uint32_t scan_from(uint32_t sum, uint32_t *values, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        uint32_t value = values[i];
        values[i] = sum;
        sum += value;
    }
    return sum;
}

static uint32_t cpu_scan(device *self, uint32_t *values, uint32_t count)
{
    enum { PARTS = 256 };
    int threads = threads_for(self, count / 8.0);
    if (threads == 1)
        return values[count] = scan_from(0, values, 0, count);
    uint32_t sums[PARTS];
    size_t size = count / PARTS + 1;
#pragma omp parallel num_threads(threads)
    {
#pragma omp for
        for (size_t part = 0; part < PARTS; part++) {
            uint32_t sum = 0;
            for (size_t i = part * size, end = piece_end(part, size, count); i < end; i++)
                sum += values[i];
            sums[part] = sum;
        }
#pragma omp single
        values[count] = scan_from(0, sums, 0, PARTS);
#pragma omp for nowait
        for (size_t part = 0; part < PARTS; part++)
            scan_from(sums[part], values, part * size, piece_end(part, size, count));
    }
    return values[count];
}

static weir_totals total_piece(const void *values, bool whole, size_t first, size_t end)
{
    double sum = 0, least = INFINITY, most = -INFINITY;
    if (whole) {
        for (size_t i = first; i < end; i++) {
            double value = ((const int32_t *)values)[i];
            sum += value, least = value < least ? value : least, most = value > most ? value : most;
        }
        return (weir_totals){sum, least, most, (double)(end - first)};
    }
    float low = INFINITY, high = -INFINITY;
#pragma omp simd reduction(+ : sum) reduction(min : low) reduction(max : high) simdlen(8)
    for (size_t i = first; i < end; i++) {
        float value = ((const float *)values)[i];
        sum += value, low = value < low ? value : low, high = value > high ? value : high;
    }
    return (weir_totals){sum, low, high, (double)(end - first)};
}

static void cpu_totals(device *self, const void *values, bool whole, uint32_t count, uint64_t stride, uint32_t columns,
                       weir_totals *results)
{
    size_t pieces = (count + PIECE - 1) / PIECE;
    weir_totals *parts = allocate(pieces * columns, sizeof *parts, &self->error);
    if (!parts)
        return;
#pragma omp parallel for num_threads(threads_for(self, 0.3 * count * columns))
    for (size_t k = 0; k < pieces * columns; k++) {
        size_t piece = k / columns;
        parts[k] = total_piece((const float *)values + k % columns * stride, whole, piece * PIECE,
                               piece_end(piece, PIECE, count));
    }
    memcpy(results, parts, columns * sizeof *parts);
    for (size_t k = columns; k < pieces * columns; k++) {
        weir_totals *total = &results[k % columns];
        *total = (weir_totals){total->sum + parts[k].sum, fmin(total->least, parts[k].least),
                               fmax(total->most, parts[k].most), count};
    }
    free(parts);
}

static void cpu_wait(device *self)
{
    (void)self;
}

static void cpu_close(device *self)
{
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
        fail(error, WEIR_BAD_INPUT, "WEIR_INSTRUCTION_SET is \"%s\"; of scalar, baseline, avx2 and avx512, this processor "
             "has those up to %s", wanted, names[widest]);
        return NULL;
    }
    cpu *self = allocate(1, sizeof *self, error);
    if (!self)
        return NULL;
    self->threads = threads;
    self->base = (device){.name = "cpu",
                          .description = names[set],
                          .instruction_set = set,
                          .group_shift = set == WEIR_AVX512 ? 4 : 3,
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
