/* Sharing the particles out among the ranks, by recursive bisection. */
#include "particles/ownership.h"

enum { SAMPLES = 2048 }; /* from each rank */

typedef struct sample {
    float at[3], weight;
} sample;

/* cuts[r] parts the ranks under r from the others of the range that has r in its middle. */
typedef struct cut {
    int axis;
    float at;
} cut;

static int compare_along(const void *first, const void *second, void *axis)
{
    float a = ((const sample *)first)->at[*(int *)axis], b = ((const sample *)second)->at[*(int *)axis];
    return (a > b) - (a < b);
}

/* The axis along which the samples spread most, so that the cut is smallest. Height counts for less: a level cut leaves
 * the floor's wall particles all on one side, and grows as the water spreads. */
static int widest_axis(const weir_scene *scene, const sample *samples, size_t count, double weight)
{
    int widest = 0;
    double most = 0;
    for (int axis = 0; axis < 3 && weight > 0; axis++) {
        double mean = 0, spread = 0;
        for (size_t k = 0; k < count; k++)
            mean += samples[k].weight * samples[k].at[axis] / weight;
        for (size_t k = 0; k < count; k++)
            spread += samples[k].weight * fabs(samples[k].at[axis] - mean);
        spread *= scene->hydrostatic_gravity[axis] != 0 ? 0.75 : 1;
        if (spread > 1.05 * most) /* a tie must not flip with every call */
            most = spread, widest = axis;
    }
    return widest;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the logarithm of the ranks
static void bisect(const weir_scene *scene, sample *samples, size_t count, int first, int end, cut *cuts)
{
    if (end - first < 2)
        return;
    double weight = 0, below = 0;
    for (size_t k = 0; k < count; k++)
        weight += samples[k].weight;
    int middle = (first + end) / 2, axis = widest_axis(scene, samples, count, weight);
    qsort_r(samples, count, sizeof *samples, compare_along, &axis);
    size_t split = 0;
    while (split < count && below < weight * (middle - first) / (end - first))
        below += samples[split++].weight;
    cuts[middle] = (cut){axis, split < count ? samples[split].at[axis] : INFINITY};
    bisect(scene, samples, split, first, middle, cuts);
    bisect(scene, samples + split, count - split, middle, end, cuts);
}

/* `position` has the points' coordinates in columns. */
static cut *find_cuts(runtime *run, const float *position, size_t count)
{
    int ranks = run->ranks->size;
    SCOPED sample *mine = host_memory(run, SAMPLES, sizeof *mine);
    for (size_t k = 0; mine && count && k < SAMPLES; k++) {
        /* Golden-ratio steps, which no pattern in the particles' order keeps pace with. */
        size_t index = (size_t)(fmod((double)k * 0.6180339887498949, 1) * (double)count);
        for (int axis = 0; axis < run->summary.dimension; axis++)
            mine[k].at[axis] = position[axis * count + index];
        mine[k].weight = (float)count / SAMPLES;
    }
    SCOPED sample *all = gather_from_all(run, mine, SAMPLES * sizeof *mine);
    cut *cuts = host_memory(run, (size_t)ranks, sizeof *cuts);
    if (cuts)
        bisect(&run->scene, all, (size_t)ranks * SAMPLES, 0, ranks, cuts);
    return cuts;
}

rank_box *share_space(runtime *run, const float *points, size_t count)
{
    SCOPED cut *cuts = find_cuts(run, points, count);
    rank_box *boxes = host_memory(run, (size_t)run->ranks->size, sizeof *boxes);
    for (int rank = 0; boxes && rank < run->ranks->size; rank++) {
        rank_box *box = &boxes[rank];
        *box = (rank_box){{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}};
        for (int first = 0, end = run->ranks->size; end - first > 1;) {
            int middle = (first + end) / 2, axis = cuts[middle].axis;
            if (rank < middle)
                end = middle, box->high[axis] = fminf(box->high[axis], cuts[middle].at);
            else
                first = middle, box->low[axis] = fmaxf(box->low[axis], cuts[middle].at);
        }
    }
    return boxes;
}

/* The rank that each particle is to go to. */
static int *choose_ranks(particle_data *particles)
{
    runtime *run = particles->run;
    size_t count = particles->count[WEIR_FLUID];
    int ranks = run->ranks->size;
    SCOPED float *position = download_field(particles, particles->position, WEIR_FLUID);
    SCOPED cut *cuts = find_cuts(run, position, count);
    int *owners = host_memory(run, count, sizeof *owners);
    for (size_t index = 0; owners && index < count; index++)
        for (int end = ranks, *first = &owners[index]; end - *first > 1;) {
            int middle = (*first + end) / 2;
            *(position[cuts[middle].axis * count + index] < cuts[middle].at ? &end : first) = middle;
        }
    return owners;
}

/* Sends every field that follows the particles, a column at a time. `places` are theirs in the outgoing order. */
static void migrate(particle_data *particles, const uint32_t *places, const size_t *sent, const size_t *received,
                    uint32_t arriving)
{
    runtime *run = particles->run;
    uint32_t leaving = particles->count[WEIR_FLUID];
    make_room(particles, WEIR_FLUID, arriving);
    SCOPED float *outgoing = host_memory(run, leaving, sizeof *outgoing);
    SCOPED float *staged = host_memory(run, leaving > arriving ? leaving : arriving, sizeof *staged);
    FOR_EACH_FIELD (each, particles) {
        catch_up_order(particles, each);
        bool goes = (each->follows || each->is_result) && each->values[WEIR_FLUID].data;
        for (uint32_t k = 0; goes && k < each->columns && !failed(run); k++) {
            float *column = (float *)each->values[WEIR_FLUID].data + k * particles->stride[WEIR_FLUID];
            copy_bytes(run, staged, column, leaving * sizeof *staged);
            for (uint32_t index = 0; index < leaving; index++)
                outgoing[places[index]] = staged[index];
            exchange_items(run, outgoing, sent, staged, received, sizeof *staged);
            copy_bytes(run, column, staged, arriving * sizeof *staged);
        }
    }
    if (!failed(run))
        particles->count[WEIR_FLUID] = arriving;
}

void balance_ranks(particle_data *particles)
{
    runtime *run = particles->run;
    size_t count = particles->count[WEIR_FLUID], ranks = (size_t)run->ranks->size, arriving = 0;
    SCOPED int *owners = choose_ranks(particles);
    SCOPED uint32_t *places = host_memory(run, count, sizeof *places);
    SCOPED size_t *sent = host_memory(run, 3 * ranks, sizeof *sent);
    if (!sent)
        return;
    size_t *received = sent + ranks, *next = received + ranks;
    for (size_t index = 0; index < count; index++)
        sent[owners[index]]++;
    for (size_t rank = 1; rank < ranks; rank++)
        next[rank] = next[rank - 1] + sent[rank - 1];
    for (size_t index = 0; index < count; index++)
        places[index] = (uint32_t)next[owners[index]]++;
    exchange_items(run, sent, NULL, received, NULL, sizeof *sent);
    for (size_t rank = 0; rank < ranks; rank++)
        arriving += received[rank];
    migrate(particles, places, sent, received, (uint32_t)arriving);
}
