/* Halos: copies of the particles that lie beyond a periodic face, or belong to another rank. They follow a rank's own
 * particles in every field, and are brought up to date when a pass is about to read them. */
#include "engine/engine.h"
#include "engine/ranks.h"

bool ranks_agree(weir_simulation *sim)
{
    if (!sim->failed_together)
        sim->failed_together = !sim->ranks->agree(&sim->error);
    return !sim->failed_together;
}

void gather_from_all(weir_simulation *sim, const void *mine, void *all, size_t bytes)
{
    if (!sim->failed_together)
        sim->failed_together = !sim->ranks->gather_all(mine, all, bytes, &sim->error);
}

void exchange_items(weir_simulation *sim, const void *send, const size_t *sent, void *receive, const size_t *received,
                    size_t width)
{
    size_t ranks = (size_t)sim->ranks->size, *bytes = host_memory(sim, 2 * ranks, sizeof *bytes);
    for (size_t rank = 0; bytes && rank < ranks; rank++) {
        bytes[rank] = (sent ? sent[rank] : 1) * width;
        bytes[ranks + rank] = (received ? received[rank] : 1) * width;
    }
    if (bytes)
        sim->failed_together = !sim->ranks->exchange(send, bytes, receive, bytes + ranks, &sim->error);
    free(bytes);
}

void *gather_at_root(weir_simulation *sim, const void *mine, size_t count, size_t *total)
{
    size_t ranks = (size_t)sim->ranks->size, *sent = host_memory(sim, 2 * ranks, sizeof *sent), bytes = 0;
    *total = 0;
    if (!sent)
        return NULL;
    size_t *received = sent + ranks;
    sent[0] = count * sizeof(float);
    gather_from_all(sim, sent, received, sizeof *sent);
    if (sim->ranks->rank)
        memset(received, 0, ranks * sizeof *received);
    for (size_t rank = 0; rank < ranks; rank++)
        bytes += received[rank];
    void *all = host_memory(sim, bytes, 1);
    exchange_items(sim, mine, sent, all, received, 1);
    *total = failed(sim) ? 0 : bytes / sizeof(float);
    free(sent);
    return all;
}

static bool has_halo(const weir_simulation *sim)
{
    return sim->ranks->size > 1 || sim->description->periodic;
}

/* Wall particles in reach of this rank's water have neighbours of their own: one reach further off at a flat wall, and
 * up to two where they look out round a corner. */
static float halo_depth(const weir_simulation *sim)
{
    const weir_case *description = sim->description;
    bool flat = description->wall_count == 1 && description->has_tank && description->walls[0].shape.type == SHAPE_BOX;
    bool particles = sim->starting || sim->site_count || sim->boundary->emit;
    return (sim->scene.largest_support + sim->scene.skin) * (!particles ? 1.0f : flat ? 2.0f : 3.0f);
}

rank_box *gather_extents(weir_simulation *sim, field *places)
{
    weir_totals totals[3] = {{0}};
    total_columns(sim, values_of(sim, places, WEIR_FLUID), false, sim->count[WEIR_FLUID], sim->stride[WEIR_FLUID],
                  (uint32_t)sim->summary.dimension, totals);
    rank_box own;
    for (int axis = 0; axis < 3; axis++) {
        own.low[axis] = sim->count[WEIR_FLUID] ? (float)totals[axis].least : INFINITY;
        own.high[axis] = sim->count[WEIR_FLUID] ? (float)totals[axis].most : -INFINITY;
    }
    rank_box *extents = host_memory(sim, (size_t)sim->ranks->size, sizeof *extents);
    gather_from_all(sim, &own, extents, sizeof own);
    return extents;
}

/* Adds the particles that, moved by whole periods, lie near another box. */
static void select_for(weir_simulation *sim, const rank_box *own, const rank_box *theirs, const int periods[3])
{
    uint32_t count = sim->count[WEIR_FLUID];
    halo_arguments selection = {.values = values_of(sim, sim->position, WEIR_FLUID), .stride = sim->stride[WEIR_FLUID]};
    for (int axis = 0; axis < 3; axis++) {
        selection.shift[axis] = (float)periods[axis] * sim->arguments.period[axis];
        selection.low[axis] = theirs->low[axis] - halo_depth(sim) - selection.shift[axis];
        selection.high[axis] = theirs->high[axis] + halo_depth(sim) - selection.shift[axis];
        if (selection.low[axis] > own->high[axis] || selection.high[axis] < own->low[axis])
            return;
    }
    selection.marks = reserve(sim, &sim->keys, (selection.stride + 1) * sizeof(uint32_t), false);
    LAUNCH_OWN(sim, mark_halo, count, selection, 2);
    uint32_t chosen = scan_values(sim, selection.marks, count);
    if (!chosen)
        return;
    halo_entry *entries = reserve(sim, &sim->halo_entries, ((size_t)sim->sent_count + chosen) * sizeof *entries, true);
    if (failed(sim))
        return;
    selection.entries = entries + sim->sent_count;
    LAUNCH_OWN(sim, collect_halo, count, selection, 1);
    sim->sent_count += chosen;
}

static void select_all(weir_simulation *sim, const rank_box *extents)
{
    int most[3], periods[3], own = sim->ranks->rank;
    for (int axis = 0; axis < 3; axis++) {
        float period = sim->arguments.period[axis];
        most[axis] = period > 0 ? (int)ceilf(halo_depth(sim) / period) : 0;
    }
    sim->sent_count = 0;
    for (int rank = 0; rank < sim->ranks->size; rank++) {
        uint32_t before = sim->sent_count;
        for (periods[2] = -most[2]; periods[2] <= most[2]; periods[2]++)
            for (periods[1] = -most[1]; periods[1] <= most[1]; periods[1]++)
                for (periods[0] = -most[0]; periods[0] <= most[0]; periods[0]++)
                    if (rank != own || periods[0] || periods[1] || periods[2])
                        select_for(sim, &extents[own], &extents[rank], periods);
        sim->sent_to[rank] = sim->sent_count - before;
    }
}

void find_halo(weir_simulation *sim)
{
    if (!has_halo(sim))
        return;
    rank_box *extents = gather_extents(sim, sim->position);
    if (!failed(sim))
        select_all(sim, extents);
    free(extents);
    exchange_items(sim, sim->sent_to, NULL, sim->received_from, NULL, sizeof(size_t));
    size_t arriving = 0;
    for (int rank = 0; rank < sim->ranks->size; rank++)
        arriving += sim->received_from[rank];
    make_room(sim, WEIR_FLUID, sim->count[WEIR_FLUID] + arriving);
    sim->halo_count = failed(sim) ? 0 : (uint32_t)arriving;
    for (size_t k = 0; k < sim->field_count; k++)
        sim->fields[k].stale = true;
}

/* Returns where on the device the other ranks' message lies. */
static float *trade(weir_simulation *sim, const float *outgoing, size_t width)
{
    size_t out_bytes = sim->sent_count * width, in_bytes = sim->halo_count * width;
    float *incoming = reserve(sim, &sim->incoming, in_bytes, false);
    char *staged = host_memory(sim, out_bytes + in_bytes, 1);
    if (!staged)
        return NULL;
    copy_bytes(sim, staged, outgoing, out_bytes);
    exchange_items(sim, staged, sim->sent_to, staged + out_bytes, sim->received_from, width);
    copy_bytes(sim, incoming, staged + out_bytes, in_bytes);
    free(staged);
    sim->summary.halo_bytes += (int64_t)(out_bytes - sim->sent_to[sim->ranks->rank] * width);
    for (int rank = 0; rank < sim->ranks->size; rank++)
        sim->summary.halo_messages += rank != sim->ranks->rank && sim->sent_to[rank];
    return incoming;
}

void refresh_halo(weir_simulation *sim, field *const *wanted, size_t count)
{
    field *stale[WEIR_MOST_FIELDS_IN_PASS + 2];
    size_t stale_count = 0;
    halo_arguments copy = {.entries = sim->halo_entries.data, .stride = sim->stride[WEIR_FLUID]};
    for (size_t k = 0; k < count && has_halo(sim); k++)
        if (wanted[k]->stale) {
            wanted[k]->stale = false;
            copy.width += wanted[k]->columns;
            stale[stale_count++] = wanted[k];
        }
    if (!stale_count)
        return;
    double *stage = enter_stage(sim, &sim->summary.neighbours_seconds);
    float *message = reserve(sim, &sim->outgoing, ((size_t)sim->sent_count + 1) * copy.width * sizeof(float), false);
    for (size_t k = 0, offset = 0; k < stale_count && !failed(sim); offset += stale[k++]->columns) {
        copy.values = values_of(sim, stale[k], WEIR_FLUID);
        copy.message = message + offset;
        copy.columns = stale[k]->columns;
        copy.shifted = stale[k] == sim->position;
        LAUNCH_OWN(sim, pack, sim->sent_count, copy, (float)copy.columns);
    }
    if (sim->ranks->size > 1)
        message = trade(sim, message, copy.width * sizeof(float));
    for (size_t k = 0, offset = 0; k < stale_count && message && !failed(sim); offset += stale[k++]->columns) {
        copy.values = values_of(sim, stale[k], WEIR_FLUID) + sim->count[WEIR_FLUID];
        copy.message = message + offset;
        copy.columns = stale[k]->columns;
        LAUNCH_OWN(sim, unpack, sim->halo_count, copy, (float)copy.columns);
    }
    enter_stage(sim, stage);
}
