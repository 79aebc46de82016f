/* Scenes from the text of their shapes, and measurements of them in the user's coordinates. */
#ifndef WEIR_TEST_SCENES_H
#define WEIR_TEST_SCENES_H

#include "support/support.h"

#include "geometry/geometry.h"
#include "geometry/queries.h"

/* Water for scenes that are about their walls; without a tank it puts the origin at the user's. */
#define DROP_2D "[water.drop]\nmin = -0.05 -0.05\nmax = 0.05 0.05\n"
#define DROP_3D "[water.drop]\nmin = -0.05 -0.05 -0.05\nmax = 0.05 0.05 0.05\n"
#define UNIT_TANK_2D "[tank]\nmin = 0 0\nmax = 1 1\n"
#define UNIT_TANK_3D "[tank]\nmin = 0 0 0\nmax = 1 1 1\n"

#define assert_point(value, east, north, front, margin)                                                                \
    do {                                                                                                               \
        point found_point = (value);                                                                                   \
        assert_near(found_point.x, east, margin);                                                                      \
        assert_near(found_point.y, north, margin);                                                                     \
        assert_near(found_point.z, front, margin);                                                                     \
    } while (0)

typedef struct site_set {
    wall_site *sites;
    size_t count;
    double volume;
} site_set;

/* One scene is open at a time, and all that these return lasts until the next is opened. `text` goes on from the
 * [simulation] section. They fail the test on an error. */
geometry *open_scene(int dimension, double spacing, const char *text);
const char *scene_warnings(void);
water_lattice scene_water(void);
site_set scene_fill(double depth);
site_set scene_cover(double spacing, double depth);
int close_scene(void **state);

/* The message with which the walls or the water are refused as bad input. */
const char *scene_refusal(int dimension, double spacing, const char *text);

point scene_point(double x, double y, double z); /* from the user's coordinates */
point user_point(point at);
wall_side side_at(point user, float reach);

/* Evenly spread in a box, the same in every run. */
point sample_point(int index, point low, point high);
/* The signed distance to a box about the origin; in 2D give it any depth. */
float distance_to_box(point at, point half);
point turned_about_z(point at, double degrees);

#endif
