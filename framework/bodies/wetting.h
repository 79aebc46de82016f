/* The water at each element of a solid's surface. Any wall method will do, since it is read from the particles. */
#ifndef WEIR_WETTING_H
#define WEIR_WETTING_H

#include "bodies/arguments.h"
#include "walls/loads.h"

/* Sums over the particles before an element. Offsets are from it, in the body's frame. */
typedef struct water_sums {
    double weight, pressure, paired; /* weighted by V W */
    dpoint offset;
    double caught; /* the weights of those right before it, in a narrow gap */
    dpoint caught_offset, caught_velocity;
} water_sums;

typedef struct element_now {
    point at, normal;
    wall_measure other; /* the nearest other wall; its `body` is -1 if there is none near */
    float wetness;      /* 0 to 1 */
    float paired;       /* the share of its pressure that the solver has applied in pairs */
    float pressure;     /* Pa */
} element_now;

typedef struct wetted_surface {
    const geometry *shapes;
    int carrier;
    element_list elements;
    LIST(keyed) cells; /* each element, under every cell of a grid from which a particle may reach it */
    element_now *now;
    water_sums *sums;
    bool is_near_wall;
} wetted_surface;

typedef struct water_gathering {
    LIST(bounds) boxes;
    buffer device_boxes, starts, samples;
} water_gathering;
typedef LIST(water_sample) sample_list;

static const float NARROW_GAP = 2; /* spacings */

void surface_open(wetted_surface *wet, const geometry *shapes, int carrier, weir_error *error);
void surface_close(wetted_surface *wet);

/* In each step, in this order. */
void place_elements(wetted_surface *wet); /* or, to know the walls near them too: */
void find_gaps(wetted_surface *wet);
void want_water_near(water_gathering *gathering, const wetted_surface *wet, weir_error *error);
sample_list gather_water(water_gathering *gathering, wall_loads *loads); /* this rank's; the caller frees it */
void wet_surface(wetted_surface *wet, wall_loads *loads, sample_list water);

bool faces_other_wall(const element_now *element);
void add_point_load(wall_loads *loads, int wall, point at, dpoint force);

#endif
