/* The fields of all plugins, and their memory. */
#include "engine/engine.h"

static field *declare(weir_simulation *sim, const weir_plugin *plugin, const weir_field *description)
{
    const weir_plugin *owner = description->flags & WEIR_SHARED ? NULL : plugin;
    for (field *known = sim->fields; known < sim->fields + sim->field_count; known++) {
        if (known->owner != owner || strcmp(known->name, description->name) != 0)
            continue;
        if (known->columns != description->columns || known->flags != description->flags)
            fail(&sim->error, WEIR_BAD_INPUT,
                 "the plugin %s declares the shared field %s with another type or lifetime", plugin->name,
                 description->name);
        return known;
    }
    if (sim->field_count == MOST_FIELDS || !description->columns || description->columns > MOST_COLUMNS) {
        fail(&sim->error, WEIR_BAD_INPUT,
             "the field %s of the plugin %s is past the limits: %d fields of 1 to %d columns", description->name,
             plugin->name, MOST_FIELDS, MOST_COLUMNS);
        return sim->fields;
    }
    sim->fields[sim->field_count] = (field){description->name,
                                            owner,
                                            description->flags,
                                            description->columns,
                                            .follows = description->flags & WEIR_PERSISTENT,
                                            .stale = true};
    return &sim->fields[sim->field_count++];
}

/* Every pass looks up all its fields, so the answers are cached by address. */
field *field_of(weir_simulation *sim, const weir_plugin *plugin, const weir_field *description)
{
    size_t slot = (uintptr_t)description / sizeof(void *) % FIELD_LOOKUP;
    if (sim->lookup[slot].key != description) {
        sim->lookup[slot].key = description;
        sim->lookup[slot].value = declare(sim, plugin, description);
    }
    return sim->lookup[slot].value;
}

void register_fields(weir_simulation *sim, const weir_plugin *plugin)
{
    for (const weir_field *const *description = plugin->fields; description < plugin->fields_end; description++)
        field_of(sim, plugin, *description);
}

/* Two plugins may each have a private field of one name: "plugin.field" tells them apart. */
field *field_named(weir_simulation *sim, const char *name)
{
    const char *dot = strrchr(name, '.');
    for (field *known = sim->fields; known < sim->fields + sim->field_count; known++) {
        bool owned = !dot || (known->owner && strlen(known->owner->name) == (size_t)(dot - name) &&
                              strncmp(known->owner->name, name, (size_t)(dot - name)) == 0);
        if (owned && strcmp(known->name, dot ? dot + 1 : name) == 0)
            return known;
    }
    return NULL;
}

float *values_of(weir_simulation *sim, field *which, weir_set set)
{
    return reserve(sim, &which->values[set], which->columns * sim->stride[set] * sizeof(float), false);
}

bool kept_at_sites(const field *which)
{
    return (which->flags & (WEIR_PERSISTENT | WEIR_WALL_SCRATCH)) == WEIR_PERSISTENT;
}

static void copy_columns(weir_simulation *sim, float *to, size_t to_stride, const float *from, size_t from_stride,
                         uint32_t columns, uint32_t count)
{
    for (uint32_t column = 0; column < columns && !failed(sim); column++)
        copy_bytes(sim, to + column * to_stride, from + column * from_stride, count * sizeof(float));
}

void make_room(weir_simulation *sim, weir_set set, size_t particles)
{
    /* The odd end holds a last group's spare lanes, and keeps columns from sharing their place in the cache. */
    enum { ROUNDING = 1024, ODD_END = 80 };
    uint64_t earlier = sim->stride[set];
    if (particles + ODD_END <= earlier || failed(sim))
        return;
    if (earlier)
        particles += particles / (set == WEIR_WALL ? 4 : 16);
    sim->stride[set] = (particles + ROUNDING - 1) / ROUNDING * ROUNDING + ODD_END;
    for (field *each = sim->fields; each < sim->fields + sim->field_count; each++) {
        buffer old = each->values[set];
        each->values[set] = (buffer){0};
        if (old.data && set == WEIR_FLUID && each->follows)
            copy_columns(sim, values_of(sim, each, set), sim->stride[set], old.data, earlier, each->columns,
                         sim->count[set]);
        release(sim, &old);
    }
    for (size_t columns = 0; set == WEIR_FLUID && columns <= MOST_COLUMNS; columns++)
        release(sim, &sim->spares[columns]);
}

void mark_written(weir_simulation *sim, field *which, weir_set set)
{
    if (set == WEIR_FLUID) {
        which->stale = true;
        return;
    }
    which->changed = true;
    if (which == sim->position || which == sim->normal || which == sim->lookout)
        sim->centres_current = false;
}

void copy_field(weir_simulation *sim, field *to, field *from, weir_set set, uint32_t count)
{
    copy_columns(sim, values_of(sim, to, set), sim->stride[set], values_of(sim, from, set), sim->stride[set],
                 to->columns, count);
    mark_written(sim, to, set);
}

void forget_field(weir_simulation *sim, field *which)
{
    release(sim, &which->values[WEIR_FLUID]);
    release(sim, &which->values[WEIR_WALL]);
    release(sim, &which->at_sites);
}

void download_field(weir_simulation *sim, field *which, weir_set set, void *to)
{
    copy_columns(sim, to, sim->count[set], values_of(sim, which, set), sim->stride[set], which->columns,
                 sim->count[set]);
}

void upload_field(weir_simulation *sim, field *which, const void *from, size_t from_stride)
{
    copy_columns(sim, values_of(sim, which, WEIR_FLUID), sim->stride[WEIR_FLUID], from, from_stride, which->columns,
                 sim->count[WEIR_FLUID]);
    which->stale = true;
}

void total_field(weir_simulation *sim, field *which, weir_set set, uint32_t columns, weir_totals *results)
{
    if (set == WEIR_WALL && sim->ranks->size > 1)
        total_owned_walls(sim, which, columns, results);
    else
        total_columns(sim, values_of(sim, which, set), which->flags & WEIR_WHOLE, sim->count[set], sim->stride[set],
                      columns, results);
    if (sim->ranks->size == 1)
        return;
    weir_totals *all = host_memory(sim, (size_t)sim->ranks->size * columns, sizeof *all);
    gather_from_all(sim, results, all, columns * sizeof *all);
    memset(results, 0, columns * sizeof *results);
    for (size_t k = 0; all && k < (size_t)sim->ranks->size * columns; k++) {
        weir_totals *total = &results[k % columns], part = all[k];
        if (part.count > 0 && total->count > 0)
            *total = (weir_totals){total->sum + part.sum, fmin(total->least, part.least), fmax(total->most, part.most),
                                   total->count + part.count};
        else if (part.count > 0)
            *total = part;
    }
    free(all);
}
