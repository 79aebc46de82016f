/* A case: a config, checked and typed. Lengths are in the user's coordinates. Vectors have z = 0 in 2D.
 * NaN stands for "auto" until the set-up replaces it, so that case_write prints the value that was used. */
#ifndef WEIR_CASE_H
#define WEIR_CASE_H

#include "config/formula.h"

#include "config/kinds.h"

#include <stdio.h>
#include <weir/table.h>

/* Sets of faces or directions: bit 2 * axis is the low side (-x), bit 2 * axis + 1 the high side (+x). */
typedef int face_set;

typedef enum shape_type { SHAPE_BOX, SHAPE_SPHERE, SHAPE_CYLINDER, SHAPE_POLYGON, SHAPE_MESH } shape_type;

typedef struct case_shape {
    char *section; /* "solid.step" */
    char *where;   /* "dam.ini:12", to start a message with */
    int type;      /* a shape_type */
    double min[3], max[3], center[3], from[3], to[3], radius;
    double *points; /* x, y, x, y, ... */
    size_t point_count;
    char *file; /* absolute */
    /* Applied in this order, about the coordinates' origin. Degrees about x, then y, then z; in 2D only rotate[2]. */
    double scale[3], rotate[3], translate[3];
    double fit[2][3]; /* the corners of a box that it is sized to before `translate`; all zero for none */
} case_shape;

/* The wave that a solid sends along +x as a paddle. */
typedef struct case_wave {
    double height, period, gamma, depth; /* the height is 0 if it is no paddle; the depth may be auto */
    int spectrum;                        /* a wave_spectrum */
    int is_flap, absorbs, order, components;
    int64_t seed;
    bool chooses_pivot;
    /* The set-up fills these in from the water. Until then the paddle stands still. */
    struct wavemaker *maker;
    struct paddle_site *site;
    double low, high, speed; /* the extremes of its stroke, with what absorption may add */
} case_wave;

/* Degrees of freedom: bit `axis` shifts along it, and bit 3 + `axis` turns about it. */
enum { FREE_IN_PLANE = 1 | 2 | 32, FREE_IN_SPACE = 63 };

/* What sets a solid free. The solids that are on it are part of it. */
typedef struct case_body {
    bool is_free;
    double density, mass; /* one of them is infinite */
    int freedoms;
    double center_of_mass[3]; /* may be auto */
    double inertia[3];        /* about the axes as `rotate` turns them; NaN stays: it is the shape's */
} case_body;

/* A rigid motion: a turn about `axis` through `pivot`, then a shift. Its parts add up. */
typedef struct case_motion {
    bool moves;
    int steered;                            /* it may be told during the run to move otherwise */
    double velocity[3], angular_velocity;   /* m/s, degrees/s */
    double amplitude[3], angular_amplitude; /* m, degrees */
    double period, phase;                   /* s, degrees */
    formula shift, turn;                    /* m, degrees */
    double ramp;                            /* s */
    double pivot[3], axis[3];               /* the pivot is NaN for the middle of the shape */
    double start, stop;                     /* s: it stands still before and after */
    char *file;                             /* `motion`: a table of time and any of x, y, z, angle */
    double smoothing;                       /* s: the window over which the table is smoothed */
    struct motion_table *table;
    case_wave wave; /* takes the place of all other parts */
    case_body body; /* a free solid has only `start`, and the constant part as its starting velocity */
} case_motion;

typedef struct case_wall {
    case_shape shape;
    const char *name; /* "tank", or what follows "solid." */
    int no_slip;
    face_set open;          /* of a box tank */
    face_set lid;           /* of a box: the faces that slide in their own plane; they have no slip */
    double lid_velocity[3]; /* m/s */
    case_motion motion;     /* its own: ask wall_motion how it moves */
    char *on_name;          /* `on` as it was typed, or NULL */
    int carrier;            /* the index of the wall whose motion it has: its own, without `on` */
    /* Where a free solid meets it. NaN stays: the other wall's value, or the default, holds. */
    double friction, restitution;
    int contact;
} case_wall;

/* A spring or a hinge. Points are those before any motion. */
typedef struct case_joint {
    char *section, *where;
    bool is_spring;
    char *on_name, *to_name; /* as they were typed, or NULL */
    int on, to;              /* the carriers of the walls that it joins; `to` is -1 for a fixed point */
    double at[3], anchor[3], axis[3];
    double stiffness, damping, length;
    int pushes;
} case_joint;

typedef enum start_pressure { START_AUTO, START_HYDROSTATIC, START_ZERO } start_pressure;

typedef struct case_water {
    case_shape shape;
    formula velocity;
    formula pressure; /* above the background; or its word is a start_pressure */
} case_water;

typedef enum probe_type {
    PROBE_PRESSURE,
    PROBE_VELOCITY,
    PROBE_HEIGHT,
    PROBE_FRONT,
    PROBE_FORCE,
    PROBE_TORQUE,
    PROBE_FLOW,
    PROBE_POSITION,
    PROBE_ANGLE,
    PROBE_SOLID_VELOCITY,
    PROBE_TENSION /* has no section: each spring adds one, whose `on` is its index in `joints` */
} probe_type;

typedef struct case_probe {
    char *name, *where;
    int type;     /* a probe_type */
    double at[3]; /* for a front or a torque it is optional: the point that they are measured from, else the origin */
    double direction[3];   /* of a front or a flow: a unit vector */
    double min[3], max[3]; /* the region that it is limited to, which moves as `at` does; infinite for none */
    int on;                /* the index in `walls` of what a force acts on, or of what `at` moves with; else -1 */
    /* For the tools, which draw and score it: value = offset + scale * column, at time = time_scale * first column. */
    char *reference, *reference_column;
    double reference_time_scale, reference_scale, reference_offset;
    char *on_name; /* `on` as it was typed, or NULL */
} case_probe;

typedef struct case_plugin {
    uint64_t settings[WEIR_MOST_SETTINGS_BYTES / 8];
    formula formulas[WEIR_MOST_FORMULAS]; /* that the settings refer to */
    weir_entry *entry;
    const weir_plugin *plugin; /* a build for the case's dimension */
    char *name;                /* as it was typed */
    uint64_t checksum; /* of its source or else its library; 0 for a shipped one, which may improve under a run */
} case_plugin;

typedef struct case_effect {
    case_shape shape; /* its `section` and `where` hold without one too */
    bool has_shape;
    bool is_shown;    /* it has a field of its name in the frames */
    const char *name; /* what follows "effect." */
    case_plugin plugin;
} case_effect;

typedef struct weir_case {
    /* [simulation] */
    int dimension;
    double spacing;
    double duration;  /* INFINITY if only steps are given */
    int64_t steps;    /* 0 if only a duration is given */
    double time_step; /* NaN stays: the step is chosen anew each time */
    double gravity[3];
    int periodic; /* bit `axis`; needs a box tank that is neither rotated nor moving */
    double settle;
    int guard;
    double reference_speed; /* may be auto */
    double skin;            /* in spacings; may be auto */
    double jitter;          /* in spacings: the largest random shift of each starting position; 0 by default */
    int64_t seed;

    case_plugin pipeline[KIND_COUNT + 1]; /* by weir_kind */

    /* [fluid] */
    double density, viscosity, artificial_viscosity;
    double background_pressure; /* may be auto */

    /* [kernel] */
    int kernel;     /* a weir_kernel_type */
    unsigned wants; /* the solver's WEIR_WANTS_* */
    double support; /* in spacings */

    formula exact_velocity, exact_pressure; /* [exact] */

    bool has_tank;    /* if so it is walls[0] */
    case_wall *walls; /* the tank, then the solids in the order given */
    case_water *waters;
    case_probe *probes;
    case_joint *joints; /* the springs, then the hinges */
    size_t joint_count;
    size_t wall_count, water_count, probe_count;
    case_effect *effects; /* in the order given */
    size_t effect_count;
    weir_opening *openings; /* as the effects state them, once a simulation is opened */
    size_t opening_count;

    /* [output] */
    double interval, series_interval; /* may be auto */
    double checkpoint_interval;       /* 0: none besides those by the wall clock */
    int boundary_particles;           /* write them too */
    char **fields;                    /* further fields for the frames; weir_open checks the names */
    size_t field_count;
    char *fields_where;

    /* [report] */
    char *title, *notes;
    double report_start; /* s */

    memory_pool *memory; /* owns all that the case points to */
} weir_case;

static inline const case_motion *wall_motion(const weir_case *description, size_t wall)
{
    return &description->walls[description->walls[wall].carrier].motion;
}

/* The point that a wall turns about, before any motion. */
static inline const double *wall_pivot(const weir_case *description, size_t wall)
{
    const case_motion *motion = wall_motion(description, wall);
    return motion->body.is_free ? motion->body.center_of_mass : motion->pivot;
}

/* Whether the config tells all of a motion in advance. */
static inline bool motion_is_foreseen(const case_motion *motion)
{
    return !motion->body.is_free && !motion->steered;
}

/* The pipeline's plugins, and then the effects'. */
static inline size_t plugin_count(const weir_case *description)
{
    return KIND_COUNT + description->effect_count;
}

static inline const case_plugin *plugin_in_use(const weir_case *description, size_t index)
{
    return index < KIND_COUNT ? &description->pipeline[index + 1] : &description->effects[index - KIND_COUNT].plugin;
}

/* For a message about the water as a whole. A case has water, or an effect that may bring some. */
static inline const char *water_where(const weir_case *description)
{
    return description->water_count    ? description->waters->shape.where
           : description->effect_count ? description->effects->shape.where
                                       : "the case";
}

/* Writes every setting as it now stands, with the pipeline's parameters. Reading that gives this case to the bit. */
void case_write(const weir_case *description, FILE *file);

/* A motion at one time: shift in m and turn in radians, each with its first and second derivative. */
typedef struct motion_state {
    double shift[3], velocity[3], acceleration[3];
    double angle, angular_velocity, angular_acceleration;
} motion_state;
motion_state motion_at(const case_motion *motion, double time);
/* Of a paddle whose face has this shift at the still water level, with its first and second derivative. */
motion_state paddle_state(const case_motion *motion, const double stroke[3]);

#endif
