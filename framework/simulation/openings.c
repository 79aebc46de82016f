#include "simulation/openings.h"

#include "particles/population.h"
#include "simulation/arguments.h"

static const float longest_wait = 0.4f; /* spacings that any particle moves between two calls of `populate` */
static const double most_on_rank = 1e8;

static void check_opening(const weir_opening *asked, const weir_opening *offered, const effect *asker, runtime *run)
{
    int dimension = run->summary.dimension;
    bool sound = asked->face < 2 * dimension && !isnan(offered->low[0]) &&
                 !(offered->periodic >> asked->face / 2 & 1) && asked->depth > 0 &&
                 asked->depth < 1e4 * run->scene.spacing;
    for (int axis = 0; axis < dimension; axis++)
        sound &= asked->low[axis] >= offered->low[axis] && asked->high[axis] <= offered->high[axis];
    if (!sound)
        fail(&run->error, WEIR_BAD_INPUT, "%s: [%s] asks for a duct that does not fit a face of the tank",
             asker->section->shape.where, asker->plugin.name);
}

static bool overlap(const weir_opening *one, const weir_opening *another, const weir_case *description)
{
    bool shared = one->face == another->face;
    for (int axis = 0; axis < description->dimension; axis++)
        shared &= axis == one->face / 2 ||
                  fmin(one->high[axis], another->high[axis]) - fmax(one->low[axis], another->low[axis]) >
                      0.01 * description->spacing;
    return shared;
}

bool ask_for_openings(effect_set *effects, runtime *run, weir_case *description)
{
    weir_opening offered = {sizeof offered,
                            .face = -1,
                            .periodic = (uint32_t)description->periodic,
                            .low = {NAN, NAN, NAN},
                            .high = {NAN, NAN, NAN},
                            .source = {NAN, NAN, NAN},
                            .duration = description->duration};
    FOR_EACH_EFFECT (each, effects)
        run->scene.open |= each->instance.hooks.effect.populate != NULL;
    if (!run->scene.open)
        return true;
    geometry_upright_tank(description, offered.low, offered.high, &run->error);
    description->openings = pool_take(&description->memory, effects->count, sizeof offered, &run->error);
    FOR_EACH_EFFECT (each, effects) {
        if (failed(run) || !each->instance.hooks.effect.populate)
            continue;
        weir_opening *asked = &description->openings[description->opening_count++];
        *asked = offered;
        CALL_EFFECT(each, opening, asked);
        if (asked->face < 0 || failed(run))
            continue;
        check_opening(asked, &offered, each, run);
        for (const weir_opening *earlier = description->openings; earlier < asked; earlier++)
            if (overlap(earlier, asked, description))
                fail(&run->error, WEIR_BAD_INPUT,
                     "%s: [%s] overlaps an earlier opening in its face; part them with min and max",
                     each->section->shape.where, each->plugin.name);
    }
    return !failed(run);
}

static wall_system *open_walls(const effect_set *effects)
{
    return effects->loads && effects->loads->walls->run->scene.open && !failed(effects->loads->walls->run)
               ? effects->loads->walls
               : NULL;
}

/* Hooks that come in the middle of a step are timed with the walls'. */
#define CALL_OPENINGS(effects, hook, ...)                                                                              \
    do {                                                                                                               \
        runtime *timed = (effects)->loads->walls->run;                                                                 \
        double *stage = enter_stage(timed, &timed->summary.boundary_seconds);                                          \
        FOR_EACH_EFFECT (each, effects)                                                                                \
            if (!failed(timed))                                                                                        \
                CALL_EFFECT(each, hook, __VA_ARGS__);                                                                  \
        enter_stage(timed, stage);                                                                                     \
    } while (0)

void prepare_openings(effect_set *effects)
{
    if (open_walls(effects))
        CALL_OPENINGS(effects, before_step);
}

void impose_at_openings(effect_set *effects, unsigned what)
{
    if (!open_walls(effects))
        return;
    effects->loads->walls->run->scene.hydrostatic = what & WEIR_INCREMENT ? 0 : 1;
    CALL_OPENINGS(effects, impose, what);
}

static void note_passages(wall_system *walls, const float *marks)
{
    passage_arguments given = {walls->lists->monitor->counters, marks};
    RUN(walls->lists, note_passages, given);
}

void lead_held_particles(effect_set *effects)
{
    if (!open_walls(effects))
        return;
    CALL_OPENINGS(effects, lead);
    note_passages(effects->loads->walls, NULL);
}

void give_birth(effect_set *effects, const char *parent, const weir_position *places, size_t count)
{
    wall_system *walls = effects->loads->walls;
    runtime *run = walls->run;
    for (size_t k = 0; k < 3 * count; k++)
        if (!isfinite(places[k / 3].at[k % 3]))
            fail(&run->error, WEIR_FAILED, "%s gives birth at a place that is not finite", parent);
    if ((double)run->summary.present + (double)count > most_on_rank * run->ranks->size)
        fail(&run->error, WEIR_FAILED, "at t = %g s %s takes the particles past the limit of %.0e on a rank",
             run->scene.time, parent, most_on_rank);
    if (!count || failed(run))
        return;
    add_particles(walls->particles, places, count);
    FOR_EACH_EFFECT (each, effects)
        if (!failed(run))
            CALL_EFFECT(each, born);
}

void remove_marked(effect_set *effects, field *marks)
{
    wall_system *walls = effects->loads->walls;
    catch_up_order(walls->particles, marks);
    note_passages(walls, values_of(walls->particles, marks, WEIR_FLUID));
}

static void populate(effect_set *effects, diagnostics now)
{
    wall_system *walls = effects->loads->walls;
    begin_rebuild(walls);
    effects->populating = true;
    CALL_OPENINGS(effects, populate);
    effects->populating = effects->called = false;
    note_passages(walls, NULL);
    diagnostics found = read_diagnostics(walls->lists->monitor);
    count_passages(walls->particles, found);
    now.lost_here += found.lost_here;
    end_rebuild(walls, now);
}

void start_population(effect_set *effects)
{
    if (!open_walls(effects))
        return;
    effects->loads->walls->drift = INFINITY;
    populate(effects, (diagnostics){0});
    prepare_openings(effects); /* for the walls' first values and loads */
}

bool renew_population(effect_set *effects, diagnostics now)
{
    wall_system *walls = open_walls(effects);
    bool due = walls && (effects->called || now.lost || now.moved > longest_wait * walls->run->scene.spacing ||
                         skin_used_up(walls->lists, now, walls->travel));
    if (due)
        populate(effects, now);
    return due;
}
