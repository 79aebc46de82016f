/* The test device "sealed": a GPU's rules, on the CPU.
 *
 * It runs the one-lane builds, which are the GPU's source, in a new scrambled order at every launch. Its memory is
 * inaccessible except during its own calls, so host code that touches it crashes. A broken promise of the engine's, a
 * host pointer given to a kernel, or a write beside an allocation is an error. */
#include "devices/sealed.h"
#include "base/base.h"

#include <math.h>
#include <sanitizer/asan_interface.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MARGIN = 64, POISON = 0xff, MOST_BLOCKS = 4096 }; /* POISON reads as NaN, or as a wild index */
static const size_t ARENA_BYTES = (size_t)1 << 32;

typedef struct block {
    char *start;
    size_t bytes;
} block;

typedef struct sealed {
    device device;
    char *arena;
    size_t used;               /* the arena's highest extent so far */
    block blocks[MOST_BLOCKS]; /* by address, and at least MARGIN apart */
    size_t block_count;
} sealed;

#define require(self, condition, ...) ((condition) || fail(&(self)->error, WEIR_FAILED, "sealed device: " __VA_ARGS__))

static void protect(device *self, int access)
{
    sealed *state = (sealed *)self;
    if (mprotect(state->arena, state->used, access) != 0)
        abort();
}

void sealed_unlock(device *self)
{
    protect(self, PROT_READ | PROT_WRITE);
}

void sealed_lock(device *self)
{
    protect(self, PROT_NONE);
}

bool sealed_owns(const device *self, const void *memory)
{
    return (uintptr_t)memory - (uintptr_t)((const sealed *)self)->arena < ARENA_BYTES;
}

bool sealed_holds(device *self, const void *memory, size_t bytes)
{
    const sealed *state = (const sealed *)self;
    for (const block *next = state->blocks; next < state->blocks + state->block_count; next++)
        if (bytes && bytes <= next->bytes && (uintptr_t)memory - (uintptr_t)next->start <= next->bytes - bytes)
            return true;
    return require(self, false, "a range of %zu bytes is empty or not within one allocation", bytes);
}

static bool usable(device *self)
{
    return self->error.status == WEIR_OK;
}

static size_t with_margin(size_t bytes)
{
    return (bytes + 63) / 64 * 64 + MARGIN;
}

static void *sealed_allocate(device *self, size_t bytes)
{
    sealed *state = (sealed *)self;
    if (!usable(self) || !require(self, bytes && state->block_count < MOST_BLOCKS, "no bytes, or too many allocations"))
        return NULL;
    char *start = state->arena + MARGIN;
    block *place = state->blocks, *end = place + state->block_count;
    for (; place < end && with_margin(bytes) > (size_t)(place->start - start); place++)
        start = place->start + with_margin(place->bytes);
    size_t extent = (size_t)(start - state->arena) + with_margin(bytes);
    if (!require(self, bytes < ARENA_BYTES && extent < ARENA_BYTES, "out of memory: %.1f MB more are needed",
                 (double)bytes / 1e6))
        return NULL;
    memmove(place + 1, place, (size_t)(end - place) * sizeof *place);
    *place = (block){start, bytes};
    state->block_count++;
    state->used = extent > state->used ? extent : state->used;
    sealed_unlock(self);
    ASAN_UNPOISON_MEMORY_REGION(start, with_margin(bytes));
    memset(start, 0, bytes);
    memset(start + bytes, POISON, with_margin(bytes) - bytes);
    ASAN_POISON_MEMORY_REGION(start + bytes, with_margin(bytes) - bytes);
    sealed_lock(self);
    return start;
}

/* Its errors end the program, because the engine does not look for any while it closes. */
static void insist(bool condition, const char *complaint)
{
    if (!condition) {
        fprintf(stderr, "sealed device: %s\n", complaint);
        abort();
    }
}

static void sealed_release(device *self, void *memory)
{
    sealed *state = (sealed *)self;
    block *place = state->blocks, *end = place + state->block_count;
    if (!memory)
        return;
    while (place < end && place->start != memory)
        place++;
    insist(place < end, "memory was released twice, or never allocated");
    size_t bytes = with_margin(place->bytes);
    sealed_unlock(self);
    ASAN_UNPOISON_MEMORY_REGION(memory, bytes);
    for (size_t i = place->bytes; i < bytes; i++)
        insist((unsigned char)place->start[i] == POISON, "something wrote past the end of an allocation");
    memset(memory, POISON, bytes);
    ASAN_POISON_MEMORY_REGION(memory, bytes);
    sealed_lock(self);
    memmove(place, place + 1, (size_t)(end - place - 1) * sizeof *place);
    state->block_count--;
}

static void sealed_copy(device *self, void *to, const void *from, size_t bytes)
{
    if (!usable(self) || (sealed_owns(self, to) && !sealed_holds(self, to, bytes)) ||
        (sealed_owns(self, from) && !sealed_holds(self, from, bytes)) ||
        !require(self, (uintptr_t)to + bytes <= (uintptr_t)from || (uintptr_t)from + bytes <= (uintptr_t)to,
                 "a copy overlaps itself"))
        return;
    sealed_unlock(self);
    memcpy(to, from, bytes);
    sealed_lock(self);
}

static void sealed_fill(device *self, void *memory, int byte, size_t bytes)
{
    if (!usable(self) || !sealed_holds(self, memory, bytes))
        return;
    sealed_unlock(self);
    memset(memory, byte, bytes);
    sealed_lock(self);
}

static bool sealed_accept(device *self, const weir_plugin *plugin)
{
    (void)plugin;
    return usable(self);
}

/* The arguments' layout is the kernel's own affair, so any address of memory in use counts as a pointer. One with a
 * small lower half does not: it is a count, and padding in which half of some old pointer is left. */
static bool is_host_address(const device *self, const void *word)
{
    char *address;
    unsigned char resident;
    uintptr_t page = (uintptr_t)getpagesize();
    memcpy(&address, word, sizeof address);
    return (uintptr_t)address >> 40 && !((uintptr_t)address >> 48) && (uint32_t)(uintptr_t)address >> 16 &&
           !sealed_owns(self, address) && mincore(address - (uintptr_t)address % page, 1, &resident) == 0 &&
           resident & 1;
}

/* Nor does the last word of the arguments, if it starts with an everyday float: padding follows that too. */
static bool is_padded_float(const weir_launch *launch, size_t at)
{
    const char *start = (const char *)launch + at, *end = (const char *)launch->settings + sizeof launch->settings;
    float value;
    memcpy(&value, start, sizeof value);
    bool is_last = start >= (const char *)launch->settings && start < end;
    for (const char *byte = start + sizeof(void *); is_last && byte < end; byte++)
        is_last = !*byte;
    return is_last && fabsf(value) > 1e-9f && fabsf(value) < 1e9f;
}

static void sealed_launch(device *self, const weir_plugin *plugin, const weir_pass *pass, const weir_launch *launch,
                          float cost)
{
    (void)cost;
    static uint64_t random_bits = 1; /* not reset, so that two runs differ in order */
    uint32_t count = launch->count;
    if (!usable(self) || !require(self, count, "%s of %s has no items", pass->name, plugin->name))
        return;
    for (size_t at = 0; at < offsetof(weir_launch, scene); at += sizeof(void *))
        if (!require(self, !is_host_address(self, (const char *)launch + at) || is_padded_float(launch, at),
                     "%s of %s is given a host pointer, %zu bytes into its launch", pass->name, plugin->name, at))
            return;
    random_bits = random_bits * 6364136223846793005u + 1442695040888963407u;
    /* A step that is a prime above the count visits every item once. */
    uint64_t step = (random_bits >> 63 ? 4294967291u : 4294967279u) % count, item = (random_bits >> 24) % count;
    sealed_unlock(self);
    for (uint32_t done = 0; done < count; done++, item = (item + step) % count)
        pass->run(launch, (uint32_t)item, (uint32_t)item + 1);
    sealed_lock(self);
}

typedef struct sorted_pair {
    uint32_t key, place, value;
} sorted_pair;

static int by_key_then_place(const void *left, const void *right)
{
    const sorted_pair *a = left, *b = right;
    return a->key != b->key ? (a->key > b->key ? 1 : -1) : (a->place > b->place) - (a->place < b->place);
}

static void sealed_sort(device *self, uint32_t *keys, uint32_t *values, uint32_t count, uint32_t largest_key)
{
    if (!usable(self) || !sealed_holds(self, keys, count * sizeof *keys) ||
        !sealed_holds(self, values, count * sizeof *values))
        return;
    sorted_pair *pairs = allocate(count, sizeof *pairs, &self->error);
    if (!pairs)
        return;
    sealed_unlock(self);
    for (uint32_t i = 0; i < count; i++)
        pairs[i] = (sorted_pair){keys[i], i, values[i]};
    qsort(pairs, count, sizeof *pairs, by_key_then_place);
    for (uint32_t i = 0; i < count; i++)
        keys[i] = pairs[i].key, values[i] = pairs[i].value;
    (void)require(self, keys[count - 1] <= largest_key, "a key is above the largest that the sort was told of");
    sealed_lock(self);
    free(pairs);
}

static uint32_t sealed_scan(device *self, uint32_t *values, uint32_t count)
{
    uint32_t total = 0;
    if (!usable(self) || !sealed_holds(self, values, (count + 1) * sizeof *values))
        return 0;
    sealed_unlock(self);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t value = values[i];
        values[i] = total;
        total += value;
    }
    values[count] = total;
    sealed_lock(self);
    return total;
}

static void sealed_totals(device *self, const void *values, bool whole, uint32_t count, uint64_t stride,
                          uint32_t columns, weir_totals *results)
{
    if (!usable(self) ||
        !require(self, count && !sealed_owns(self, results), "totals of nothing, or not to the host") ||
        !sealed_holds(self, values, ((columns - 1) * stride + count) * sizeof(float)))
        return;
    sealed_unlock(self);
    for (uint32_t column = 0; column < columns; column++) {
        weir_totals totals = {0, INFINITY, -INFINITY, count};
        for (uint64_t i = column * stride; i < column * stride + count; i++) {
            double value = whole ? (double)((const int32_t *)values)[i] : (double)((const float *)values)[i];
            totals = (weir_totals){totals.sum + value, fmin(totals.least, value), fmax(totals.most, value), count};
        }
        results[column] = totals;
    }
    sealed_lock(self);
}

static void sealed_wait(device *self)
{
    usable(self);
}

static void sealed_close(device *self)
{
    sealed *state = (sealed *)self;
    insist(!state->block_count, "it was closed before all memory was released");
    ASAN_UNPOISON_MEMORY_REGION(state->arena, state->used);
    munmap(state->arena, ARENA_BYTES);
    free(state);
}

device *sealed_open(weir_error *error)
{
    sealed *state = allocate(1, sizeof *state, error);
    if (!state)
        return NULL;
    state->arena = mmap(NULL, ARENA_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    insist(state->arena != MAP_FAILED, "no room for its memory");
    const char *group_size = getenv("WEIR_GROUP_SIZE");
    state->device = (device){.name = "sealed",
                             .description = "a test device",
                             .instruction_set = WEIR_SCALAR,
                             .batch = 1024,
                             .group_shift = group_size ? (uint32_t)log2(strtod(group_size, NULL)) : 3,
                             .memory_bytes = (double)ARENA_BYTES,
                             .accept = sealed_accept,
                             .allocate = sealed_allocate,
                             .release = sealed_release,
                             .copy = sealed_copy,
                             .fill = sealed_fill,
                             .launch = sealed_launch,
                             .sort = sealed_sort,
                             .scan = sealed_scan,
                             .totals = sealed_totals,
                             .wait = sealed_wait,
                             .close = sealed_close};
    return &state->device;
}
