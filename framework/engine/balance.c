/* Sharing the particles out among the ranks, by recursive bisection. Halos follow the particles wherever they are, so
 * this is needed for speed alone, and only now and then. */
#include "engine/engine.h"
#include "engine/ranks.h"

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

static void choose_ranks(weir_simulation *sim, const float *position, int *owners)
{
    size_t count = sim->count[WEIR_FLUID], ranks = (size_t)sim->ranks->size;
    sample *mine = host_memory(sim, (ranks + 1) * SAMPLES, sizeof *mine);
    cut *cuts = host_memory(sim, ranks, sizeof *cuts);
    for (size_t k = 0; cuts && count && k < SAMPLES; k++) {
        /* Golden-ratio steps, which no pattern in the particles' order keeps pace with. */
        size_t index = (size_t)(fmod((double)k * 0.6180339887498949, 1) * (double)count);
        for (int axis = 0; axis < sim->summary.dimension; axis++)
            mine[k].at[axis] = position[axis * count + index];
        mine[k].weight = (float)count / SAMPLES;
    }
    if (cuts) {
        gather_from_all(sim, mine, mine + SAMPLES, SAMPLES * sizeof *mine);
        bisect(&sim->scene, mine + SAMPLES, ranks * SAMPLES, 0, (int)ranks, cuts);
    }
    for (size_t index = 0; cuts && index < count; index++) {
        int first = 0, end = (int)ranks;
        while (end - first > 1) {
            int middle = (first + end) / 2;
            *(position[cuts[middle].axis * count + index] < cuts[middle].at ? &end : &first) = middle;
        }
        owners[index] = first;
    }
    free(mine);
    free(cuts);
}

/* Sends every field that follows the particles, a column at a time. `places` are theirs in the outgoing order. */
static void migrate(weir_simulation *sim, const uint32_t *places, const size_t *sent, const size_t *received,
                    uint32_t arriving)
{
    uint32_t leaving = sim->count[WEIR_FLUID];
    make_room(sim, WEIR_FLUID, arriving);
    float *column = host_memory(sim, (size_t)leaving + (leaving > arriving ? leaving : arriving), sizeof *column);
    for (field *each = sim->fields; each < sim->fields + sim->field_count; each++)
        for (uint32_t k = 0; each->follows && each->values[WEIR_FLUID].data && k < each->columns && !failed(sim); k++) {
            float *outgoing = column, *other = column + leaving;
            float *values = values_of(sim, each, WEIR_FLUID) + k * sim->stride[WEIR_FLUID];
            copy_bytes(sim, other, values, leaving * sizeof *other);
            for (uint32_t index = 0; index < leaving; index++)
                outgoing[places[index]] = other[index];
            exchange_items(sim, outgoing, sent, other, received, sizeof *other);
            copy_bytes(sim, values, other, arriving * sizeof *other);
        }
    free(column);
    if (!failed(sim))
        sim->count[WEIR_FLUID] = arriving;
}

void balance_ranks(weir_simulation *sim)
{
    size_t count = sim->count[WEIR_FLUID], ranks = (size_t)sim->ranks->size;
    float *position = host_memory(sim, count, 3 * sizeof *position);
    int *owners = host_memory(sim, count, sizeof *owners);
    uint32_t *places = host_memory(sim, count, sizeof *places);
    size_t *sent = host_memory(sim, 3 * ranks, sizeof *sent);
    if (sent) {
        size_t *received = sent + ranks, *next = received + ranks, arriving = 0;
        download_field(sim, sim->position, WEIR_FLUID, position);
        choose_ranks(sim, position, owners);
        for (size_t index = 0; index < count; index++)
            sent[owners[index]]++;
        for (size_t rank = 1; rank < ranks; rank++)
            next[rank] = next[rank - 1] + sent[rank - 1];
        for (size_t index = 0; index < count; index++)
            places[index] = (uint32_t)next[owners[index]]++;
        exchange_items(sim, sent, NULL, received, NULL, sizeof *sent);
        for (size_t rank = 0; rank < ranks; rank++)
            arriving += received[rank];
        migrate(sim, places, sent, received, (uint32_t)arriving);
    }
    free(position);
    free(owners);
    free(places);
    free(sent);
}
