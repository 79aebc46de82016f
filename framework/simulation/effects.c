#include "simulation/effects.h"

#include "config/columns.h"
#include "geometry/region.h"
#include "simulation/arguments.h"

static void name_total(effect *self, const weir_case *description, weir_error *error)
{
    snprintf(self->total, sizeof self->total, "%s_total", self->section->name);
    for (const case_probe *probe = description->probes; probe < description->probes + description->probe_count;
         probe++) {
        column_endings endings = probe_columns(probe, description->dimension);
        for (int k = 0; k < endings.count; k++) {
            char column[sizeof self->total];
            snprintf(column, sizeof column, "%s%s", probe->name, endings.of[k]);
            if (text_same(column, self->total))
                fail(error, WEIR_BAD_INPUT, "%s: [%s] and [probe.%s] both have a column %s; give one another name",
                     self->section->shape.where, self->plugin.name, probe->name, column);
        }
    }
}

static void show_field(effect *self, particle_data *particles)
{
    const weir_field *description = self->instance.hooks.effect.shown;
    const char *name = self->section->name;
    if (!description || failed(particles->run))
        return;
    field *shown = field_of(particles, &self->plugin, description), *namesake = field_named(particles, name);
    if (namesake && (!namesake->owner || namesake->title))
        fail(&particles->run->error, WEIR_BAD_INPUT,
             "%s: [%s] gives its name to a field, and there is a field %s already; give the section another name",
             self->section->shape.where, self->plugin.name, name);
    shown->title = name;
    shown->follows = true;
}

void effects_load(effect_set *effects, particle_data *particles, const weir_case *description, const weir_host *host,
                  weir_simulation *simulation)
{
    runtime *run = particles->run;
    effects->items = host_memory(run, description->effect_count, sizeof(effect));
    effects->count = effects->items ? description->effect_count : 0;
    FOR_EACH_EFFECT (each, effects) {
        case_effect *section = &description->effects[each - effects->items];
        each->section = section;
        each->plugin = plugin_copy(section->plugin.entry(run->summary.dimension, run->device->instruction_set));
        each->plugin.name = section->shape.section;
        instance_open(&each->instance, &each->plugin, &section->plugin, host, simulation);
        effects->accelerates |= each->instance.hooks.effect.accelerate != NULL;
        if (accept_plugin(run, &each->plugin))
            declare_fields(particles, &each->plugin);
    }
    FOR_EACH_EFFECT (each, effects) {
        const weir_field *shown = each->instance.hooks.effect.shown;
        show_field(each, particles);
        if (shown && shown->columns == 1 && !(shown->flags & WEIR_WHOLE))
            name_total(each, description, &run->error);
    }
}

const effect *effect_with_total(const effect_set *effects, size_t index)
{
    FOR_EACH_EFFECT (each, effects)
        if (*each->total && index-- == 0)
            return each;
    return NULL;
}

void effects_find_regions(effect_set *effects, runtime *run, const geometry *shapes)
{
    FOR_EACH_EFFECT (each, effects) {
        if (!each->section->has_shape || failed(run))
            continue;
        region_grid *grid = &each->grid;
        region_sample(shapes, &each->section->shape, run->log, grid, &each->instance.host.region_thickness,
                      &run->error);
        SCOPED void *nodes = (void *)grid->nodes;
        grid->nodes = upload(run, &(buffer){0}, nodes, region_node_count(grid) * sizeof(region_node));
    }
}

double effects_reference_speed(effect_set *effects, runtime *run)
{
    double fastest = 0;
    FOR_EACH_EFFECT (each, effects) {
        if (!each->instance.hooks.effect.reference_speed || failed(run))
            continue;
        ACTIVITY(&each->plugin, "reference_speed", NULL);
        double speed = each->instance.hooks.effect.reference_speed(&each->instance.host);
        if (!(speed >= 0) || isinf(speed))
            fail(&run->error, WEIR_BAD_INPUT, "%s asks for a reference speed of %g m/s", each->plugin.name, speed);
        fastest = fmax(fastest, speed);
    }
    return fastest;
}

void effects_start(effect_set *effects, wall_loads *loads)
{
    effects->loads = loads;
    effects->extended = 0;
    FOR_EACH_EFFECT (each, effects)
        if (!failed(loads->walls->run))
            CALL_EFFECT(each, start);
}

static void locate(effect_set *effects, effect *self)
{
    wall_system *walls = effects->loads->walls;
    region_arguments given = {self->grid, walls->particles->periodic};
    if (!self->located)
        RUN(walls->lists, locate_in_region, given);
    self->located = true;
}

void effect_writes(effect *self, const weir_field *written)
{
    self->pushed |= strcmp(written->name, "effect_acceleration") == 0;
}

void effect_prepare(effect_set *effects, effect *self, const weir_pass *pass)
{
    for (const weir_use *use = pass->uses; use && use < pass->uses + pass->use_count; use++) {
        const char *name = use->field->name;
        if (use->access == WEIR_put)
            effect_writes(self, use->field);
        else if (strcmp(name, "in_region") == 0 || strcmp(name, "region_depth") == 0)
            locate(effects, self);
    }
}

/* Of the effects that are body forces, or of the others. */
static void sum_accelerations(effect_set *effects, bool body_forces, effect_arguments *given)
{
    wall_system *walls = effects->loads->walls;
    FOR_EACH_EFFECT (each, effects) {
        if (failed(walls->run) || (each->instance.hooks.effect.body_force != 0) != body_forces)
            continue;
        CALL_EFFECT(each, accelerate);
        if (!each->pushed)
            continue;
        given->has_shape = each->section->has_shape;
        if (given->has_shape)
            locate(effects, each);
        RUN(walls->lists, add_effect, *given);
        given->is_first = false;
    }
}

/* For the rest of the solver's step, the walls take the body forces for part of gravity. */
static void weigh_walls(effect_set *effects)
{
    wall_system *walls = effects->loads->walls;
    if (walls->run->scene.walls & WEIR_WALLS_NEAREST)
        RUN(walls->lists, weigh_nearest_walls, walls->particles->periodic);
    if (walls->particles->emitted) /* they take it from their parents */
        CALL_BOUNDARY(walls, place);
    else
        RUN(walls->lists, weigh_wall_particles, walls->particles->periodic);
    effects->weighed = true;
    if (effects->extended & WEIR_PRESSURE)
        extend_walls(walls, effects->extended);
}

void find_wall_forces(effect_set *effects, wall_system *walls)
{
    if (!effects->accelerates || !effects->loads) {
        CALL_BOUNDARY(walls, force);
        return;
    }
    if (!(effects->extended & WEIR_SLIP_VELOCITY))
        extend_walls(walls, WEIR_SLIP_VELOCITY);
    effect_arguments given = {.is_first = true, .walls_push = walls->hooks.force != NULL};
    sum_accelerations(effects, true, &given);
    if (!given.is_first && !effects->weighed)
        weigh_walls(effects);
    sum_accelerations(effects, false, &given);
    CALL_BOUNDARY(walls, force);
    RUN(walls->lists, join_effects, given);
    effects->loads->wall_share = field_named(walls->particles, "host_wall_share");
    effects->pushed = true;
}

void effects_after_solver(effect_set *effects)
{
    particle_data *particles = effects->loads->walls->particles;
    if (effects->weighed && particles->run->scene.walls & WEIR_WALLS_NEAREST)
        RUN_PLAIN(effects->loads->walls->lists, relieve_nearest_walls);
    if (effects->weighed && !particles->emitted)
        copy_field(particles, field_named(particles, "wall_gravity"), field_named(particles, "host_wall_gravity"),
                   WEIR_WALL);
    effects->weighed = false;
    effects->extended = 0;
}

/* A solver that never asks for the walls' forces gets the effects' as a kick after its step. */
void effects_after_step(effect_set *effects)
{
    wall_system *walls = effects->loads->walls;
    if (effects->accelerates && !effects->pushed) {
        effect_arguments given = {.is_first = true};
        extend_walls(walls, WEIR_SLIP_VELOCITY);
        sum_accelerations(effects, true, &given);
        sum_accelerations(effects, false, &given);
        if (!given.is_first)
            RUN_PLAIN(walls->lists, kick_by_effects);
    }
    effects->pushed = false;
    FOR_EACH_EFFECT (each, effects)
        if (!failed(walls->run))
            CALL_EFFECT(each, after_step);
}
