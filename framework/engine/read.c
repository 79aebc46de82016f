/* Copying fields out, by name. */
#include "engine/engine.h"
#include "engine/ranks.h"

static bool is_internal(const field *which)
{
    return strncmp(which->name, "host_", strlen("host_")) == 0;
}

field *public_field(weir_simulation *sim, const char *name, const char *where, weir_error *error)
{
    field *found = field_named(sim, name);
    if (found && !is_internal(found))
        return found;
    const char *names[MOST_FIELDS];
    size_t count = 0;
    for (size_t k = 0; k < sim->field_count; k++)
        if (!is_internal(&sim->fields[k]))
            names[count++] = sim->fields[k].name;
    fail(error, WEIR_BAD_INPUT, "%s: this pipeline has no field \"%s\"; did you mean %s?", where, name,
         nearest_name(name, names, count));
    return NULL;
}

/* Rank 0 gets every rank's values, particle by particle; a vector has three components. */
static float *collect(weir_simulation *sim, field *which, weir_set set, weir_values *values)
{
    uint32_t held = sim->count[set], count = held;
    uint32_t *owned = set == WEIR_WALL && sim->ranks->size > 1 ? owned_walls(sim, &count) : NULL;
    size_t components = which->columns == 2 && sim->summary.dimension == 2 ? 3 : which->columns;
    float *columns = host_memory(sim, held, which->columns * sizeof(float));
    float *rows = host_memory(sim, count, components * sizeof(float));
    if (rows)
        download_field(sim, which, set, columns);
    for (size_t column = 0; rows && column < which->columns; column++)
        for (size_t i = 0; i < count; i++)
            memcpy(&rows[i * components + column], &columns[column * held + (owned ? owned[i] : i)], sizeof(float));
    free(columns);
    free(owned);
    size_t total = count * components;
    if (sim->ranks->size > 1) {
        float *all = gather_at_root(sim, rows, total, &total);
        free(rows);
        rows = all;
    }
    *values =
        (weir_values){total / components, (int)components, which->flags & WEIR_WHOLE ? WEIR_INT32 : WEIR_FLOAT32, rows};
    return rows;
}

static void to_user_coordinates(weir_simulation *sim, weir_set set, weir_values *values)
{
    const float *relative = values->data;
    double *positions = host_memory(sim, 3 * values->count, sizeof *positions);
    for (size_t k = 0; positions && k < 3 * values->count; k++) {
        double along = relative[k], low = sim->arguments.low[k % 3], period = sim->arguments.period[k % 3];
        if (period > 0 && set == WEIR_FLUID)
            along -= period * floor((along - low) / period);
        positions[k] = sim->shapes->origin[k % 3] + along;
    }
    free(values->data);
    values->data = positions;
    values->type = WEIR_FLOAT64;
}

bool weir_read(weir_simulation *sim, weir_set set, const char *name, weir_values *values, weir_error *error)
{
    *values = (weir_values){0};
    field *which = public_field(sim, name, "weir_read", error);
    if (!which)
        return false;
    /* What a failed run has left is worth looking at. Its ranks may have stopped at different points, so they trade no
     * halos and call no hooks. */
    weir_error earlier = sim->error;
    bool in_step = !failed(sim) || sim->ranks->size == 1;
    sim->error.status = WEIR_OK;
    sim->failed_together = false;
    if (!in_step)
        sim->position->stale = sim->support->stale = false;
    if (set == WEIR_FLUID && which == sim->neighbours)
        count_neighbours(sim);
    if (set == WEIR_WALL && !sim->walls_extended && in_step)
        extend_walls(sim, WEIR_PRESSURE | WEIR_SLIP_VELOCITY | WEIR_VELOCITY);
    if (collect(sim, which, set, values) && which == sim->position)
        to_user_coordinates(sim, set, values);
    bool read = outcome(sim, error);
    if (earlier.status != WEIR_OK) {
        sim->error = earlier;
        sim->failed_together = true;
    }
    if (!read) {
        free(values->data);
        *values = (weir_values){0};
    }
    return read;
}
