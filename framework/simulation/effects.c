#include "simulation/effects.h"

#include "geometry/region.h"
#include "simulation/arguments.h"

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
    FOR_EACH_EFFECT (each, effects)
        show_field(each, particles);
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

void effect_prepare(effect_set *effects, effect *self, const weir_pass *pass)
{
    for (const weir_use *use = pass->uses; use && use < pass->uses + pass->use_count; use++) {
        const char *name = use->field->name;
        if (use->access == WEIR_put)
            self->pushed |= strcmp(name, "effect_acceleration") == 0;
        else if (strcmp(name, "in_region") == 0 || strcmp(name, "region_depth") == 0)
            locate(effects, self);
    }
}

static void add_accelerations(effect_set *effects, int32_t after_walls)
{
    wall_system *walls = effects->loads->walls;
    RUN(walls->lists, begin_effects, after_walls);
    FOR_EACH_EFFECT (each, effects) {
        if (failed(walls->run))
            return;
        CALL_EFFECT(each, accelerate);
        int32_t has_shape = each->section->has_shape;
        if (each->pushed && has_shape)
            locate(effects, each);
        if (each->pushed)
            RUN(walls->lists, add_effect, has_shape);
    }
    effects->pushed_step = walls->run->scene.step;
}

void effects_accelerate(effect_set *effects)
{
    if (!effects->accelerates || !effects->loads)
        return;
    wall_system *walls = effects->loads->walls;
    if (walls->hooks.force)
        effects->loads->wall_share = field_named(walls->particles, "host_wall_share");
    add_accelerations(effects, walls->hooks.force != NULL);
}

/* A solver that never asks for the walls' forces gets the effects' as a kick after its step. */
void effects_after_step(effect_set *effects)
{
    wall_system *walls = effects->loads->walls;
    if (effects->accelerates && effects->pushed_step != walls->run->scene.step) {
        extend_walls(walls, WEIR_SLIP_VELOCITY);
        add_accelerations(effects, false);
        RUN_PLAIN(walls->lists, kick_by_effects);
    }
    FOR_EACH_EFFECT (each, effects)
        if (!failed(walls->run))
            CALL_EFFECT(each, after_step);
}
