/* The effects of a case, in the order of its sections. */
#ifndef WEIR_EFFECTS_H
#define WEIR_EFFECTS_H

#include "config/config.h"
#include "walls/loads.h"

/* An effect's `instance.host` finds it, as it finds any instance. */
typedef struct effect {
    instance instance;
    const case_effect *section;
    weir_plugin plugin;           /* a copy that is named as the section is, and so owns its private fields alone */
    region_grid grid;             /* on the device; without nodes if it acts everywhere */
    char total[LONGEST_NAME + 8]; /* the column of the series that sums its shown field; empty for none */
    bool located;                 /* the region's fields are this effect's, in the hook that is running */
    bool pushed;                  /* that hook has written effect_acceleration */
} effect;

typedef struct effect_set {
    wall_loads *loads;
    effect *items;
    size_t count;
    bool accelerates; /* any of them does */

    /* In the step that is running. */
    unsigned extended;    /* what the solver has asked of extend_walls */
    bool pushed, weighed; /* the solver has the effects' acceleration; wall_gravity holds the body forces */

    /* For openings.c. */
    bool populating, called; /* `populate` is running; it is wanted in this step */
    weir_position *collected;
} effect_set;

#define FOR_EACH_EFFECT(each, effects) FOR_ITEMS (each, *(effects))

/* Calls a hook that returns nothing, if the effect has it. */
#define CALL_EFFECT(each, hook, ...)                                                                                   \
    do {                                                                                                               \
        (each)->located = (each)->pushed = false;                                                                      \
        if ((each)->instance.hooks.effect.hook)                                                                        \
            CALL_HOOK(&(each)->instance, effect, hook, __VA_ARGS__);                                                   \
    } while (0)

/* In the order of a simulation's life. */
void effects_load(effect_set *effects, particle_data *particles, const weir_case *description, const weir_host *host,
                  weir_simulation *simulation);
void effects_find_regions(effect_set *effects, runtime *run, const geometry *shapes);
double effects_reference_speed(effect_set *effects, runtime *run);
void effects_start(effect_set *effects, wall_loads *loads);
void find_wall_forces(effect_set *effects, wall_system *walls); /* the boundary's and the effects' */
void effects_after_solver(effect_set *effects);
void effects_after_step(effect_set *effects);

const effect *effect_with_total(const effect_set *effects, size_t index); /* NULL after the last */

void effect_writes(effect *self, const weir_field *written);
/* Before an effect's pass runs: gives it its region, if it reads that. */
void effect_prepare(effect_set *effects, effect *self, const weir_pass *pass);

#endif
