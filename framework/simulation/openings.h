/* The effects that add and remove particles, and lead those that they hold. Without such effects, these do nothing. */
#ifndef WEIR_OPENINGS_H
#define WEIR_OPENINGS_H

#include "simulation/effects.h"

/* In the order of a simulation's life. */
bool ask_for_openings(effect_set *effects, runtime *run, weir_case *description); /* before the geometry is made */
void start_population(effect_set *effects);
void prepare_openings(effect_set *effects);
void impose_at_openings(effect_set *effects, unsigned what);
void lead_held_particles(effect_set *effects);
bool renew_population(effect_set *effects, diagnostics now); /* if that is due. It then rebuilds the lists */

/* What `populate` may call. */
void give_birth(effect_set *effects, const char *parent, const weir_position *places, size_t count);
void remove_marked(effect_set *effects, field *marks);

#endif
