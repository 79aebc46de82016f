#include "particles/population.h"

#include "particles/ownership.h"

/* Appends to a field's values, which `values` has column by column. */
static void append(particle_data *particles, const char *name, const void *values, size_t count)
{
    field *which = field_named(particles, name);
    float *end = (float *)values_of(particles, which, WEIR_FLUID) + particles->count[WEIR_FLUID];
    for (size_t column = 0; column < which->columns && !failed(particles->run); column++)
        copy_bytes(particles->run, end + column * particles->stride[WEIR_FLUID], (const float *)values + column * count,
                   count * sizeof(float));
}

static void append_alike(particle_data *particles, const char *name, const void *value, float *column, size_t count)
{
    for (size_t k = 0; k < count; k++)
        memcpy(&column[k], value, sizeof *column);
    append(particles, name, column, count);
}

/* The new rows may hold the halo, or particles that are gone. */
static void clear_rows(particle_data *particles, size_t count)
{
    FOR_EACH_FIELD (each, particles) {
        float *values = each->values[WEIR_FLUID].data;
        for (size_t column = 0; values && (each->follows || each->is_result) && column < each->columns; column++)
            fill_bytes(particles->run, values + column * particles->stride[WEIR_FLUID] + particles->count[WEIR_FLUID],
                       0, count * sizeof *values);
        each->stale = true;
    }
}

void add_particles(particle_data *particles, const weir_position *places, size_t count)
{
    runtime *run = particles->run;
    if (count > (size_t)(INT32_MAX - particles->next_id))
        fail(&run->error, WEIR_FAILED, "by t = %g s the run has used all the %d ids that particles can have",
             run->scene.time, INT32_MAX);
    SCOPED rank_box *extents = run->ranks->size > 1 ? gather_extents(particles, particles->position) : NULL;
    SCOPED int32_t *ids = host_memory(run, count, sizeof *ids);
    SCOPED float *columns = host_memory(run, count, 3 * sizeof *columns);
    if (!columns)
        return;
    size_t mine = 0;
    for (size_t k = 0; k < count; k++)
        if (!extents || nearest_rank(run, extents, places[k].at, 1) == run->ranks->rank)
            ids[mine++] = (int32_t)(particles->next_id + (int64_t)k);
    for (size_t k = 0; k < 3 * mine; k++)
        columns[k] = places[ids[k % mine] - particles->next_id].at[k / mine];

    FOR_EACH_FIELD (each, particles)
        catch_up_order(particles, each);
    make_room(particles, WEIR_FLUID, particles->count[WEIR_FLUID] + mine);
    clear_rows(particles, mine);
    fill_bytes(run, values_of(particles, field_named(particles, "newborn"), WEIR_FLUID), 0,
               particles->count[WEIR_FLUID] * sizeof(float));
    append(particles, "position", columns, mine);
    append(particles, "id", ids, mine);
    append_alike(particles, "newborn", &(float){1}, columns, mine);
    append_alike(particles, "fate", &(int32_t){FATE_OUTSIDE}, columns, mine); /* those born inside then enter */
    append_alike(particles, "pressure", &run->scene.background_pressure, columns, mine);
    append_alike(particles, "density", &run->scene.density, columns, mine);
    append_alike(particles, "volume", &run->scene.volume, columns, mine);
    append_alike(particles, "support", &run->scene.support, columns, mine);
    particles->count[WEIR_FLUID] += failed(run) ? 0 : (uint32_t)mine;
    particles->halo_count = 0;
    particles->next_id += (int64_t)count;
    particles->outside += (int64_t)count;
}

weir_position *marked_positions(particle_data *particles, field *marks, size_t *count)
{
    runtime *run = particles->run;
    catch_up_order(particles, marks);
    marking_arguments given = {points_of(particles, particles->position, WEIR_FLUID),
                               values_of(particles, marks, WEIR_FLUID),
                               .starts = reserve_counts(run, &particles->keys, particles->stride[WEIR_FLUID])};
    LAUNCH(run, count_marks, given.points.count, given, 1);
    size_t bytes = (size_t)scan_values(run, given.starts, given.points.count) * 3 * sizeof(float);
    given.places = reserve(run, &particles->marked, bytes);
    LAUNCH(run, collect_marked, given.points.count, given, 1);
    SCOPED void *mine = download(run, given.places, bytes);

    size_t ranks = (size_t)run->ranks->size, total = 0;
    SCOPED size_t *sizes = gather_from_all(run, &bytes, sizeof bytes);
    SCOPED size_t *sent = host_memory(run, ranks, sizeof *sent);
    SCOPED char *copies = host_memory(run, ranks, bytes);
    for (size_t rank = 0; copies && rank < ranks; rank++) {
        total += sizes[rank];
        memcpy(copies + rank * bytes, mine, sent[rank] = bytes);
    }
    weir_position *all = host_memory(run, total, 1);
    exchange_items(run, copies, sent, all, sizes, 1);
    *count = failed(run) ? 0 : total / sizeof *all;
    return all;
}

/* What an effect does to the water before the first step only shapes the start. */
void count_passages(particle_data *particles, diagnostics found)
{
    weir_summary *summary = &particles->run->summary;
    if (particles->run->starting) {
        summary->particles += found.entered - found.left;
        summary->left_out += found.left;
    } else {
        summary->entered += found.entered;
        summary->left += found.left;
    }
    summary->present += found.entered - found.left;
    particles->outside += found.left - found.entered - found.dropped;
}
