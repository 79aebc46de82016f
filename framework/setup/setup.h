/* The state at t = 0. */
#ifndef WEIR_SETUP_H
#define WEIR_SETUP_H

#include "walls/walls.h"

/* scene.c: what is the same for every particle, and the settings that are left to follow from it. */
void set_scene(runtime *run, const weir_case *description);
/* `least` is what the effects ask for. */
void set_reference_speed(runtime *run, weir_case *description, const geometry *shapes, const water_lattice *water,
                         double least);
void set_margins(neighbour_lists *lists, const weir_case *description, float solver_skin, instance *smoothing);
periodic_box periodic_box_of(const weir_case *description, const geometry *shapes);
double mean_rest_pressure(runtime *run, const water_lattice *water); /* with none at the top */
void choose_intervals(weir_case *description, double dt);

/* paddles.c: works out each paddle's stroke for the water before it, and refuses a wave that it cannot make. */
bool fit_paddles(runtime *run, weir_case *description, geometry *shapes, const water_lattice *water);

/* pour.c: makes the fluid particles, and their lists. */
void pour_water(wall_system *walls, const water_lattice *water);

/* packing.c: evens out the crowding and the gaps that lattices leave at a slanted wall, and where two of them meet. It
 * is the same for every pipeline, and moves nothing if they are in balance. */
void pack_particles(wall_system *walls);

#endif
