#include "particles/fields.h"

static field *declare(particle_data *particles, const weir_plugin *plugin, const weir_field *description)
{
    weir_error *error = &particles->run->error;
    const weir_plugin *owner = description->flags & WEIR_SHARED ? NULL : plugin;
    FOR_EACH_FIELD (known, particles) {
        if (known->owner != owner || strcmp(known->name, description->name) != 0)
            continue;
        if (known->columns != description->columns || known->flags != description->flags)
            fail(error, WEIR_BAD_INPUT, "the plugin %s declares the shared field %s with another type or lifetime",
                 plugin->name, description->name);
        return known;
    }
    if (particles->field_count == MOST_FIELDS || !description->columns || description->columns > MOST_COLUMNS) {
        fail(error, WEIR_BAD_INPUT, "the field %s of the plugin %s is past the limits: %d fields of 1 to %d columns",
             description->name, plugin->name, MOST_FIELDS, MOST_COLUMNS);
        return particles->fields;
    }
    field *added = &particles->fields[particles->field_count++];
    *added = (field){description->name, owner, description->flags, description->columns, .stale = true};
    added->follows = description->flags & WEIR_PERSISTENT;
    return added;
}

/* Every pass looks up all its fields, so the answers are cached by address. */
field *field_of(particle_data *particles, const weir_plugin *plugin, const weir_field *description)
{
    size_t slot = ((uintptr_t)description + (uintptr_t)plugin) / sizeof(void *) % FIELD_CACHE;
    if (particles->cache[slot].key != description || particles->cache[slot].plugin != plugin) {
        particles->cache[slot].plugin = plugin;
        particles->cache[slot].key = description;
        particles->cache[slot].value = declare(particles, plugin, description);
    }
    return particles->cache[slot].value;
}

void declare_fields(particle_data *particles, const weir_plugin *plugin)
{
    for (const weir_field *const *description = plugin->fields; description < plugin->fields_end; description++)
        field_of(particles, plugin, *description);
    particles->position = field_named(particles, "position");
    particles->velocity = field_named(particles, "velocity");
    particles->pressure = field_named(particles, "pressure");
    particles->id = field_named(particles, "id");
    particles->support = field_named(particles, "support");
    particles->normal = field_named(particles, "normal");
    particles->lookout = field_named(particles, "lookout");
    particles->reference = field_named(particles, "host_reference");
    particles->reference_support = field_named(particles, "host_reference_support");
    particles->waived = field_named(particles, "host_waived");
    particles->site = field_named(particles, "host_site");
}

/* Two plugins may each have a private field of one name: "plugin.field" tells them apart. */
field *field_named(particle_data *particles, const char *name)
{
    const char *dot = strrchr(name, '.');
    FOR_EACH_FIELD (known, particles)
        if (known->title && strcmp(known->title, name) == 0)
            return known;
    FOR_EACH_FIELD (known, particles) {
        bool owned = !dot || (known->owner && strlen(known->owner->name) == (size_t)(dot - name) &&
                              strncmp(known->owner->name, name, (size_t)(dot - name)) == 0);
        if (owned && strcmp(known->name, dot ? dot + 1 : name) == 0)
            return known;
    }
    return NULL;
}

bool is_public(const field *which)
{
    return strncmp(which->name, "host_", strlen("host_")) != 0;
}

field *public_field(particle_data *particles, const char *name, const char *where, weir_error *error)
{
    field *found = field_named(particles, name);
    if (found && is_public(found))
        return found;
    name_search search = {.word = name};
    FOR_EACH_FIELD (known, particles)
        if (is_public(known))
            consider_name(&search, known->title ? known->title : known->name);
    fail(error, WEIR_BAD_INPUT, "%s: this pipeline has no field \"%s\"; did you mean %s?", where, name, search.nearest);
    return NULL;
}

bool kept_at_sites(const field *which)
{
    return which->is_watched || (which->flags & (WEIR_PERSISTENT | WEIR_WALL_SCRATCH)) == WEIR_PERSISTENT;
}

/* ---- Their values ---- */

double user_coordinate(const particle_data *particles, int axis, double along)
{
    double low = particles->periodic.low[axis], period = particles->periodic.period[axis];
    return particles->run->scene.origin[axis] + (period > 0 ? along - period * floor((along - low) / period) : along);
}

void *values_of(particle_data *particles, field *which, weir_set set)
{
    return reserve(particles->run, &which->values[set], which->columns * particles->stride[set] * sizeof(float));
}

point_cloud points_of(particle_data *particles, field *places, weir_set set)
{
    return (point_cloud){values_of(particles, places, set), NULL, particles->stride[set], particles->count[set]};
}

static void copy_columns(runtime *run, float *to, size_t to_stride, const float *from, size_t from_stride,
                         uint32_t columns, uint32_t count)
{
    for (uint32_t column = 0; column < columns && !failed(run); column++)
        copy_bytes(run, to + column * to_stride, from + column * from_stride, count * sizeof(float));
}

void make_room(particle_data *particles, weir_set set, size_t count)
{
    /* The odd end holds a last group's spare lanes, and keeps columns from sharing their place in the cache. */
    enum { ROUNDING = 1024, ODD_END = 80 };
    runtime *run = particles->run;
    uint64_t earlier = particles->stride[set];
    if (count + ODD_END <= earlier || failed(run))
        return;
    if (earlier)
        count += count / (set == WEIR_WALL ? 4 : 16);
    particles->stride[set] = (count + ROUNDING - 1) / ROUNDING * ROUNDING + ODD_END;
    FOR_EACH_FIELD (each, particles) {
        buffer old = each->values[set];
        each->values[set] = (buffer){0};
        if (old.data && set == WEIR_FLUID && (each->follows || each->is_result))
            copy_columns(run, values_of(particles, each, set), particles->stride[set], old.data, earlier, each->columns,
                         each->unsorted ? (uint32_t)earlier : particles->count[set]);
        release(run, &old);
    }
    for (size_t columns = 0; set == WEIR_FLUID && columns <= MOST_COLUMNS; columns++)
        release(run, &particles->spares[columns]);
}

void mark_written(particle_data *particles, field *which, weir_set set)
{
    if (set == WEIR_FLUID) {
        which->stale = true;
        which->unsorted = false;
        return;
    }
    which->changed = true;
    if (which == particles->position || which == particles->normal || which == particles->lookout)
        particles->lookouts_current = false;
}

void copy_field(particle_data *particles, field *to, field *from, weir_set set)
{
    uint32_t count = particles->count[set] + (set == WEIR_FLUID ? particles->halo_count : 0);
    copy_columns(particles->run, values_of(particles, to, set), particles->stride[set], values_of(particles, from, set),
                 particles->stride[set], to->columns, count);
    mark_written(particles, to, set);
}

void forget_field(particle_data *particles, field *which)
{
    release(particles->run, &which->values[WEIR_FLUID]);
    release(particles->run, &which->values[WEIR_WALL]);
    release(particles->run, &which->at_sites);
}

void *download_field(particle_data *particles, field *which, weir_set set)
{
    uint32_t count = particles->count[set];
    float *copy = host_memory(particles->run, count, which->columns * sizeof *copy);
    copy_columns(particles->run, copy, count, values_of(particles, which, set), particles->stride[set], which->columns,
                 count);
    return copy;
}

void upload_field(particle_data *particles, field *which, weir_set set, const void *from, size_t from_stride)
{
    copy_columns(particles->run, values_of(particles, which, set), particles->stride[set], from, from_stride,
                 which->columns, particles->count[set]);
    which->stale |= set == WEIR_FLUID;
}
