/* Passes: a function of one particle and its neighbours, compiled for every device.
 *
 *     WEIR_PASS(smooth, WEIR_FLUID, READS(density), NEIGHBOURS(volume, pressure), WRITES(smoothed))
 *     {
 *         real sum = zero;
 *         WEIR_NEIGHBOURS (n)
 *             sum += other(volume, n) * other(pressure, n) * n.w;
 *         put(smoothed, sum / own(density));
 *     }
 *
 * | Declared by      | Used as                                   | Is                                          |
 * | READS            | own(field), own_wall(k)                   | the particle's own value                    |
 * | WRITES           | put(field, value)                         | likewise                                    |
 * | NEIGHBOURS       | other(field, n) in WEIR_NEIGHBOURS        | a fluid neighbour's                         |
 * | WALL_NEIGHBOURS  | wall(field, n) in WEIR_WALL_NEIGHBOURS    | a wall neighbour's                          |
 * | PARENT           | parent(field), parent_wall(k)             | that of the fluid particle that emitted it  |
 *
 * Using a field that was not declared is a compile error: "no member named own_density". A loop that reads no field
 * declares position. `scene` and `settings` are in scope. */
#ifndef WEIR_PASS_H
#define WEIR_PASS_H

#include <stdbool.h>
#include <weir/each.h>
#include <weir/fields.h>
#include <weir/kernel.h>

struct settings;

/* What a pass knows besides its fields. All but `index` and `launch` is constant when it is compiled. */
typedef struct weir_context {
    const weir_launch *launch;
    uint32_t index;
    int set;
    int kernel, adaptive; /* the scene's, in a copy of the pass that is made for them; else -1 */
} weir_context;

WEIR_INLINE weir_place weir_at(const void *data, uint64_t stride, uint64_t index, int broadcast, const int32_t *parents)
{
    weir_place place = {data, stride, index, parents, broadcast};
    return place;
}

#define WEIR_OWN_PLACE(data) weir_at(data, weir_here.launch->stride[weir_here.set], weir_here.index, 0, NULL)
#define WEIR_PARENT_PLACE(data)                                                                                        \
    weir_at(data, weir_here.launch->stride[WEIR_FLUID], weir_here.index, 0, weir_here.launch->parent)
#define WEIR_PAIR_PLACE(data, set, n) weir_at(data, weir_here.launch->stride[set], (n).index, 1, NULL)

#define own(field) weir_get_##field(WEIR_OWN_PLACE(weir_slots->own_##field))
#define parent(field) weir_get_##field(WEIR_PARENT_PLACE(weir_slots->parent_##field))
#define other(field, n) weir_get_##field(WEIR_PAIR_PLACE(weir_slots->other_##field, WEIR_FLUID, n))
#define wall(field, n) weir_get_##field(WEIR_PAIR_PLACE(weir_slots->wall_##field, WEIR_WALL, n))
#define own_wall(number) weir_load_near_wall(WEIR_OWN_PLACE(weir_slots->own_nearest_walls), number)
#define parent_wall(number) weir_load_near_wall(WEIR_PARENT_PLACE(weir_slots->parent_nearest_walls), number)
#define put(field, ...)                                                                                                \
    weir_check(weir_here, (uint32_t)(&weir_slots->put_##field - (void *const *)weir_slots),                            \
               weir_set_##field(weir_slots->put_##field, weir_here.launch->stride[weir_here.set], weir_here.index,     \
                                __VA_ARGS__))

WEIR_FUNCTION void weir_lower(uint64_t *least, uint64_t value)
{
#ifdef __CUDA_ARCH__
    atomicMin((unsigned long long *)least, (unsigned long long)value);
#elif !defined(__CUDACC__)
    uint64_t seen = __atomic_load_n(least, __ATOMIC_RELAXED);
    while (value < seen && !__atomic_compare_exchange_n(least, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        continue;
#endif
}

WEIR_INLINE void weir_check(weir_context here, uint32_t slot, real check)
{
    uint32_t faulty = lane_bits(check != 0.0f), particle = here.index;
    if (!faulty)
        return;
    for (; !(faulty & 1); faulty >>= 1)
        particle++;
    if (particle < here.launch->count) /* the last group's spare lanes hold anything */
        weir_lower(here.launch->fault, here.launch->pass_number << 40 | (uint64_t)particle << 8 | slot);
}

/* ---- Neighbours ---- */

/* A pair, as far as it is known before its kernel is. */
typedef struct weir_gap {
    vector r;
    real squared, distance, inverse_distance, support, inverse_support;
    uint32_t index;
} weir_gap;

/* A particle is its own neighbour. Loops also visit pairs out of range, where w, slope and gradient are zero: a term
 * without one of these factors must be masked with `live`. */
typedef struct weir_pair {
    vector r; /* own position minus the neighbour's */
    real distance, inverse_distance;
    real support;    /* of the pair: the mean of two fluid particles' radii; with a wall particle, the fluid's */
    real w, slope;   /* the kernel, and its derivative over the distance */
    vector gradient; /* of the kernel, by own position */
    mask live;       /* in range */
    mask apart;      /* in range, and not at the particle's own position */
    uint32_t index;
    const uint32_t *next, *end; /* the rest is the loop's own */
    vector centre;
    weir_gap ahead[2];
} weir_pair;

/* A pair is one long chain of operations. Finding the next gaps during this pair keeps the vector units busy: as many
 * as there are registers for. */
#define WEIR_LOOKS_AHEAD (WEIR_LANES / 8)
#define WEIR_GAP_FLOOR(scene) (1e-12f * (scene)->support * (scene)->support) /* keeps coincident particles finite */

WEIR_INLINE real weir_pair_support(weir_context here, int set, uint32_t index)
{
    const weir_launch *launch = here.launch;
    if (here.set == WEIR_WALL && set == WEIR_WALL)
        return splat(launch->scene.support);
    if (here.set == WEIR_WALL)
        return splat(launch->lists[set].support[index]);
    real mine = weir_load_real(weir_at(launch->support, 0, here.index, 0, NULL));
    return set == WEIR_WALL ? mine : 0.5f * (mine + launch->lists[set].support[index]);
}

WEIR_INLINE weir_gap weir_find_gap(weir_context here, int set, vector centre, uint32_t index)
{
    const weir_launch *launch = here.launch;
    weir_gap gap;
    gap.index = index;
    gap.r =
        subtract(centre, weir_load_vector(weir_at(launch->lists[set].position, launch->stride[set], index, 1, NULL)));
    gap.squared = WEIR_GAP_FLOOR(&launch->scene) + gap.r.x * gap.r.x + gap.r.y * gap.r.y;
    if (WEIR_DIMENSION == 3)
        gap.squared += gap.r.z * gap.r.z;
    weir_roots roots = weir_both_roots(gap.squared);
    gap.distance = roots.root;
    gap.inverse_distance = roots.inverse;
    bool adaptive = here.adaptive < 0 ? launch->scene.adaptive : here.adaptive;
    gap.support = adaptive ? weir_pair_support(here, set, index) : splat(launch->scene.support);
    gap.inverse_support = adaptive ? 1.0f / gap.support : splat(1.0f / launch->scene.support);
    return gap;
}

WEIR_INLINE weir_pair weir_first_pair(weir_context here, int set)
{
    const weir_list *list = &here.launch->lists[set];
    uint32_t group = here.index >> here.launch->group_shift;
    weir_pair n;
    memset(&n, 0, sizeof n);
    if (list->starts) {
        n.next = list->entries + list->starts[group];
        n.end = list->entries + list->starts[group + 1];
        n.centre = weir_load_vector(weir_at(here.launch->centre, here.launch->stride[here.set], here.index, 0, NULL));
        if (WEIR_LOOKS_AHEAD)
            n.ahead[0] = weir_find_gap(here, set, n.centre, n.next[0]);
        if (WEIR_LOOKS_AHEAD == 2)
            n.ahead[1] = weir_find_gap(here, set, n.centre, n.next[1]);
    }
    return n;
}

WEIR_INLINE bool weir_next_pair(weir_context here, int set, weir_pair *n)
{
    const weir_scene *scene = &here.launch->scene;
    while (n->next != n->end) {
        weir_gap gap = WEIR_LOOKS_AHEAD ? n->ahead[0] : weir_find_gap(here, set, n->centre, *n->next);
        n->next++;
        if (here.adaptive == 0) /* so that the compiler sees them to be the same for every pair */
            gap.support = splat(scene->support), gap.inverse_support = splat(1.0f / scene->support);
        n->support = gap.support;
        n->live = gap.squared < n->support * n->support;
        if (WEIR_LANES == 1 && !any(n->live))
            continue;
        kernel_value kernel = weir_kernel(scene, here.kernel < 0 ? scene->kernel : here.kernel, gap.distance,
                                          gap.inverse_distance, gap.inverse_support);
        if (WEIR_LOOKS_AHEAD) {
            n->ahead[0] = n->ahead[1];
            n->ahead[WEIR_LOOKS_AHEAD == 2] = weir_find_gap(here, set, n->centre, n->next[WEIR_LOOKS_AHEAD == 2]);
        }
        n->index = gap.index;
        n->r = gap.r;
        n->apart = n->live & (gap.squared > 2.0f * WEIR_GAP_FLOOR(scene));
        n->inverse_distance = gap.inverse_distance;
        n->distance = gap.distance;
        n->w = kernel.w;
        n->slope = kernel.slope;
        n->gradient = scale(n->r, kernel.slope);
        return true;
    }
    return false;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names that these macros declare
#define WEIR_PAIRS(n, set) for (weir_pair n = weir_first_pair(weir_here, set); weir_next_pair(weir_here, set, &n);)
#define WEIR_NEIGHBOURS(n) WEIR_PAIRS(n, WEIR_FLUID)
#define WEIR_WALL_NEIGHBOURS(n) WEIR_PAIRS(n, WEIR_WALL)

/* ---- Declaring a pass ---- */

#define READS(...) (own, __VA_ARGS__)
#define WRITES(...) (put, __VA_ARGS__)
#define NEIGHBOURS(...) (other, __VA_ARGS__)
#define WALL_NEIGHBOURS(...) (wall, __VA_ARGS__)
#define PARENT(...) (parent, __VA_ARGS__)

/* Applies f(access, field) to every field of up to eight clauses. */
#define WEIR_USES(f, ...) WEIR_CLAUSES(f, __VA_ARGS__, (), (), (), (), (), (), (), ())
// clang-format off
#define WEIR_CLAUSES(f, a, b, c, d, e, g, h, i, ...) \
    WEIR_CLAUSE(f, a) WEIR_CLAUSE(f, b) WEIR_CLAUSE(f, c) WEIR_CLAUSE(f, d) \
    WEIR_CLAUSE(f, e) WEIR_CLAUSE(f, g) WEIR_CLAUSE(f, h) WEIR_CLAUSE(f, i)
// clang-format on
#define WEIR_CLAUSE(f, clause) WEIR_CLAUSE_OPENED(f, WEIR_OPEN clause)
#define WEIR_OPEN(...) __VA_ARGS__
#define WEIR_CLAUSE_OPENED(f, ...) WEIR_CLAUSE_SPLIT(f, __VA_ARGS__)
#define WEIR_CLAUSE_SPLIT(f, access, ...) __VA_OPT__(WEIR_EACH(f, access, __VA_ARGS__))

#define WEIR_SLOT(access, field) void *access##_##field;
#define WEIR_USE(access, field) {&weir_field_##field, WEIR_##access},
#define WEIR_LOOPS(access, field) | (WEIR_##access == WEIR_other) | (WEIR_##access == WEIR_wall)
#define WEIR_UNUSED __attribute__((unused))

#define WEIR_BODY(name)                                                                                                \
    WEIR_INLINE void name##_body(WEIR_UNUSED weir_context weir_here,                                                   \
                                 WEIR_UNUSED const struct name##_slots *weir_slots,                                    \
                                 WEIR_UNUSED const weir_scene *scene, WEIR_UNUSED const struct settings *settings)

#define WEIR_CALL(name, set, kernel, adaptive, launch, index)                                                          \
    do {                                                                                                               \
        weir_context here = {launch, index, set, kernel, adaptive};                                                    \
        name##_body(here, (const struct name##_slots *)(launch)->slots, &(launch)->scene,                              \
                    (const struct settings *)(launch)->settings);                                                      \
    } while (0)

/* On the fast devices, pair loops have a copy of their own for each of the two common kernels at constant support, and
 * on the widest vectors at adaptive support too. Sanitized builds do with one, and compile twice as fast. */
#if defined(__CUDACC__)
#define WEIR_HAS_COPY(type, adapts) (!(adapts))
#elif defined(__SANITIZE_ADDRESS__)
#define WEIR_HAS_COPY(type, adapts) (WEIR_LANES >= 8 && (type) == WEIR_WENDLAND && !(adapts))
#else
#define WEIR_HAS_COPY(type, adapts) (WEIR_LANES >= ((adapts) ? 16 : 8))
#endif
#define WEIR_COPY(name, set, type, adapts)                                                                             \
    if (loops && WEIR_HAS_COPY(type, adapts) && WEIR_LAUNCH->scene.adaptive == (adapts) &&                             \
        WEIR_LAUNCH->scene.kernel == (type)) {                                                                         \
        WEIR_FOR_ITEMS(index, WEIR_LANES) WEIR_CALL(name, set, type, adapts, WEIR_LAUNCH, index);                      \
        return;                                                                                                        \
    }

#ifdef __CUDACC__
#define WEIR_RUNNER(name) extern "C" __global__ void weir_gpu_##name(const __grid_constant__ weir_launch weir_given)
#define WEIR_LAUNCH (&weir_given)
#define WEIR_FOR_ITEMS(index, step)                                                                                    \
    if (uint32_t index = blockIdx.x * blockDim.x + threadIdx.x; index < weir_given.count)
#define WEIR_RUNNER_ADDRESS(name) NULL
#else
#define WEIR_RUNNER(name) static void name##_run(const weir_launch *weir_given, uint32_t weir_first, uint32_t weir_end)
#define WEIR_LAUNCH weir_given
#define WEIR_FOR_ITEMS(index, step) for (uint32_t index = weir_first; index < weir_end; index += (step))
#define WEIR_RUNNER_ADDRESS(name) name##_run
#endif

#define WEIR_PASS(name, set, ...)                                                                                      \
    struct name##_slots {                                                                                              \
        WEIR_USES(WEIR_SLOT, __VA_ARGS__)                                                                              \
    };                                                                                                                 \
    WEIR_BODY(name);                                                                                                   \
    WEIR_RUNNER(name)                                                                                                  \
    {                                                                                                                  \
        const int loops WEIR_UNUSED = 0 WEIR_USES(WEIR_LOOPS, __VA_ARGS__);                                            \
        WEIR_COPY(name, set, WEIR_WENDLAND, 0);                                                                        \
        WEIR_COPY(name, set, WEIR_CUBIC, 0);                                                                           \
        WEIR_COPY(name, set, WEIR_WENDLAND, 1);                                                                        \
        WEIR_COPY(name, set, WEIR_CUBIC, 1);                                                                           \
        WEIR_FOR_ITEMS(index, WEIR_LANES) WEIR_CALL(name, set, -1, -1, WEIR_LAUNCH, index);                            \
    }                                                                                                                  \
    static const weir_use name##_uses[] = {WEIR_USES(WEIR_USE, __VA_ARGS__)};                                          \
    WEIR_UNUSED static const weir_pass name = {                                                                        \
        sizeof(weir_pass), set, sizeof name##_uses / sizeof(weir_use), #name, name##_uses, WEIR_RUNNER_ADDRESS(name)}; \
    WEIR_BODY(name)

/* A kernel is a plain function of `item`, from 0 to the count of its launch, and of `given`, a pointer to its
 * arguments. Searches are made of kernels. */
#define WEIR_KERNEL(name, arguments)                                                                                   \
    WEIR_INLINE void name##_body(uint32_t item, const arguments *given);                                               \
    WEIR_RUNNER(name)                                                                                                  \
    {                                                                                                                  \
        WEIR_FOR_ITEMS(index, 1) name##_body(index, (const arguments *)WEIR_LAUNCH->settings);                         \
    }                                                                                                                  \
    WEIR_UNUSED static const weir_pass name = {sizeof(weir_pass), 0, 0, #name, NULL, WEIR_RUNNER_ADDRESS(name)};       \
    WEIR_INLINE void name##_body(uint32_t item, const arguments *given)
// NOLINTEND(bugprone-macro-parentheses)

#endif
