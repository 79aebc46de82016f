/* The binary contract between the host and a plugin. Plugin authors include weir/plugin.h, which is built on this.
 *
 * Majors must match, and a plugin states the lowest minor that it needs. A struct that starts with `size` grows only
 * at its end, and zero is the default of every later member. Everything is in SI units. */
#ifndef WEIR_ABI_H
#define WEIR_ABI_H

#include <stddef.h>
#include <stdint.h>

#define WEIR_ABI_MAJOR 1
#define WEIR_ABI_MINOR 1

/* The instruction sets that a plugin is compiled for. A pass handles 1, 4, 8 or 16 particles at once. */
#define WEIR_SCALAR 0
#define WEIR_BASELINE 1
#define WEIR_AVX2 2
#define WEIR_AVX512 3

#define WEIR_MOST_FIELDS_IN_PASS 32
#define WEIR_MOST_SETTINGS_BYTES 256
#define WEIR_MOST_FORMULAS 8 /* among one plugin's parameters */
#define WEIR_LIST_PADDING 4  /* valid entries after the last list, so that a loop may look ahead */

typedef enum weir_kind { WEIR_SOLVER = 1, WEIR_BOUNDARY, WEIR_SMOOTHING, WEIR_SEARCH, WEIR_EFFECT } weir_kind;
typedef enum weir_set { WEIR_FLUID, WEIR_WALL } weir_set;
typedef enum weir_kernel_type { WEIR_WENDLAND, WEIR_CUBIC, WEIR_QUINTIC, WEIR_MUELLER } weir_kernel_type;

/* ---- Parameters: the keys of [KIND.NAME], which the host parses into the plugin's settings ---- */

typedef enum weir_parameter_type {
    WEIR_TYPE_NUMBER = 1, /* float. If the default is "auto", auto reads as NaN, and `start` must replace it */
    WEIR_TYPE_INTEGER,    /* int. Likewise, with -1 for auto */
    WEIR_TYPE_CHOICE,     /* int: the word's position in `choices` */
    WEIR_TYPE_SWITCH,     /* int: off or on */
    /* From ABI 1.1, in which a number whose default is "none" reads none as infinity. */
    WEIR_TYPE_VECTOR,  /* float[3], with z = 0 in 2D. Its default has three numbers, or is "auto", which reads as NaN */
    WEIR_TYPE_FORMULA, /* weir_formula, in x, y, z and t. If the default is "none", it may be left out */
    WEIR_TYPE_FORMULAS /* likewise, with one expression for each axis */
} weir_parameter_type;

/* The host keeps the formula itself: see `evaluate` and `fill_field`. One that is not given is zero. */
typedef struct weir_formula {
    uint8_t number;
    uint8_t given, in_time, in_space; /* whether it has a value, and whether that names t, or any of x, y and z */
} weir_formula;

typedef struct weir_parameter {
    uint32_t size, type;
    size_t offset; /* in the settings */
    const char *name, *unit;
    const char *fallback; /* the default, as a user would type it */
    const char *choices;  /* "first|second" */
    double lowest, highest;
    const char *help;
} weir_parameter;

/* ---- Fields: host-owned columns of 32-bit values, one row per particle ---- */

enum {
    WEIR_SCRATCH = 0,     /* undefined after the lists are rebuilt, which may happen between any two steps */
    WEIR_PERSISTENT = 1,  /* starts at zero, and follows its particle through sorts, ranks and checkpoints */
    WEIR_SHARED = 2,      /* one field for every plugin that names it; otherwise it is private to its plugin */
    WEIR_WHOLE = 4,       /* holds integers */
    WEIR_WALL_SCRATCH = 8 /* persistent for the fluid only */
};

typedef struct weir_field {
    uint32_t size, flags, columns;
    const char *name;
} weir_field;

/* ---- What is the same for every particle ---- */

enum {
    WEIR_WALLS_SOLVED = 1,  /* the solver gives wall particles a pressure from their own density */
    WEIR_WALLS_PAIRED = 2,  /* the boundary writes each fluid particle's private wall pair */
    WEIR_WALLS_NEAREST = 4, /* the host keeps the field nearest_walls up to date */
    WEIR_WALLS_PUSH = 8,    /* set by the host: the boundary has a `force` hook, or an effect accelerates */
    WEIR_WALLS_HIDDEN = 16, /* the wall particles are the boundary's own business: no other plugin meets them */
    WEIR_WALLS_SCALED = 32, /* the boundary writes sum_factor, and needs WEIR_SCALED_SUMS: see physics/scaled.h */
    WEIR_WALLS_FREE = 64    /* set by the host: the water moves some solid */
};

/* What a solver asks of the walls. */
enum {
    WEIR_WANTS_TENSION = 1,    /* their pressure is not cut off at zero */
    WEIR_WANTS_FIRST_ORDER = 2 /* where a wall has the choice, it extrapolates linear fields exactly */
};

typedef struct weir_scene {
    uint32_t size;
    int32_t kernel;                       /* a weir_kernel_type */
    int32_t adaptive;                     /* whether supports differ between particles */
    int32_t walls;                        /* WEIR_WALLS_* */
    int32_t closed;                       /* whether the water fills its tank, so that it has no free surface */
    float spacing, volume;                /* of a particle on the starting lattice */
    float support, largest_support, skin; /* the skin may change whenever the lists are rebuilt */
    float kernel_scale, gradient_scale;   /* make the starting lattice's sums exact */
    float density, viscosity, artificial_viscosity, background_pressure;
    float reference_speed, sound_speed;
    float gravity[3];
    float hydrostatic_gravity[3]; /* without its parts along periodic axes */
    float hydrostatic;            /* 0 while the walls' pressure is an increment, else 1 */
    float top_speed;              /* of the water, at the start of this step */
    float dt;                     /* this step */
    float full_dt;                /* the step before it was shortened to meet an output time */
    double time;
    int64_t step;
    /* From ABI 1.1. A plugin reads these with WEIR_LATER, since an older host's scene ends before them. */
    uint32_t wants;          /* the solver's WEIR_WANTS_* */
    uint32_t state_exponent; /* of the solver's equation of state: see physics/state.h */
    double origin[3];        /* the user's coordinates of the point that positions are measured from */
    int32_t open;            /* whether effects add and remove particles: see weir/population.h */
    int32_t compressible;    /* whether the solver has set the sound speed */
    float surface_suction;   /* Pa: how far below zero surface tension may take the pressure at a free surface */
} weir_scene;

#define WEIR_LATER(scene, member) ((scene)->size > offsetof(weir_scene, member) ? (scene)->member : 0)

/* ---- Passes ---- */

typedef enum weir_access { WEIR_own, WEIR_put, WEIR_other, WEIR_wall, WEIR_parent } weir_access;

typedef struct weir_use {
    const weir_field *field;
    uint32_t access;
} weir_use;

/* Particles are in groups of 2^group_shift. Group g shares the neighbours entries[starts[g]] up to
 * entries[starts[g + 1]], in ascending order. They include pairs out of range. */
typedef struct weir_list {
    const uint32_t *starts, *entries;
    const float *position, *support; /* of the neighbours */
} weir_list;

/* All that a pass is given. Pointers are the device's. Column c of a field starts at c * stride[its set]. */
typedef struct weir_launch {
    uint32_t count, group_shift;
    uint64_t stride[2];
    uint64_t *fault; /* lowered to (pass_number << 40 | particle << 8 | slot) when a value is not finite */
    uint64_t pass_number;
    const float *centre, *support; /* where each particle looks for neighbours, and how far */
    const int32_t *parent;
    weir_list lists[2];
    void *slots[WEIR_MOST_FIELDS_IN_PASS];
    uint64_t settings[WEIR_MOST_SETTINGS_BYTES / 8];
    weir_scene scene; /* last, so that it can grow */
} weir_launch;

typedef struct weir_pass {
    uint32_t size, set, use_count;
    const char *name; /* its GPU kernel is weir_gpu_NAME */
    const weir_use *uses;
    void (*run)(const weir_launch *launch, uint32_t first, uint32_t end);
} weir_pass;

/* ---- The host, as a hook sees it ---- */

typedef struct weir_totals {
    double sum, least, most, count; /* of no particles: all zero */
} weir_totals;

typedef struct weir_position {
    float at[3]; /* as the field position has it, with z = 0 in 2D */
} weir_position;

/* What `extend` is asked for. */
enum {
    WEIR_PRESSURE = 1,      /* the field pressure */
    WEIR_SLIP_VELOCITY = 2, /* the field slip_velocity, which viscosity sees */
    WEIR_VELOCITY = 4,      /* the field velocity, for wall particles that move with the water */
    WEIR_INCREMENT = 8      /* the pressure is a correction: leave out gravity and the wall's acceleration */
};

/* Hooks are called on one thread, and on every rank alike. They may call these only while they run. After a failure
 * every call does nothing and totals are zero, so a hook needs no error handling. */
typedef struct weir_host weir_host;
struct weir_host {
    uint32_t size;
    const weir_scene *scene;
    void *settings; /* parameters and state: plain data, which passes see and checkpoints keep */

    /* For every kind. */
    void (*run)(weir_host *, const weir_pass *);
    weir_totals (*totals)(weir_host *, const weir_field *, weir_set); /* of its first column, over all ranks */
    void (*warn)(weir_host *, const char *text);
    void (*fail)(weir_host *, const char *text);             /* in `start` this is bad input */
    const void *(*extension)(weir_host *, const char *name); /* a named table of further calls, or NULL */

    /* For solvers. */
    void (*place_walls)(weir_host *); /* after a trial move: refreshes the walls, and keeps the lists */
    void (*extend_walls)(weir_host *, unsigned what);
    void (*find_wall_forces)(weir_host *);            /* once a step: fills the field wall_acceleration */
    void (*record_loads)(weir_host *, unsigned what); /* measure_loads, for the terms of physics/walls.h */
    void (*set_sound_speed)(weir_host *, float speed);
    void (*count_iterations)(weir_host *, int iterations, int converged);

    /* For boundaries, in `start`. The first two make wall particles, of which only those near water stay awake. */
    void (*fill_walls)(weir_host *, float depth);
    void (*cover_walls)(weir_host *, float spacing, float depth);
    void (*declare_walls)(weir_host *, unsigned flags); /* WEIR_WALLS_* */
    /* For boundaries, in `emit`: makes so many wall particles for each fluid particle. */
    void (*emit_walls)(weir_host *, const weir_field *count);

    /* For searches. The arrays are on the device: hand them to kernels, and never read them in a hook. */
    void *(*buffer)(weir_host *, unsigned number, size_t bytes); /* numbers 0 to 7; holds until the next `build` */
    void (*launch)(weir_host *, const weir_pass *kernel, uint32_t count, const void *arguments, size_t bytes);
    void (*sort)(weir_host *, uint32_t *keys, uint32_t *values, uint32_t count, uint32_t largest_key); /* stable */
    uint32_t (*scan)(weir_host *, uint32_t *values, uint32_t count); /* exclusive; the total also goes in [count] */

    /* For solvers, from ABI 1.1: tells force probes that this pass, on the fields as they stand, pushes the water for
     * this step. `result` is the vector that it writes; times `scale`, that is an acceleration. */
    void (*measure_loads)(weir_host *, const weir_pass *, const weir_field *result, float scale);
    /* For solvers, in `start`, from ABI 1.1: the pressure goes with this power of the density. Without a call, it is 1.
     */
    void (*set_state_exponent)(weir_host *, unsigned exponent);

    /* For every kind, from ABI 1.1: a formula at one point, in the user's coordinates, and at every fluid particle. The
     * second works on the host, so keep it out of the step where you can. */
    void (*evaluate)(weir_host *, weir_formula, const double at[3], double time, double values[3]);
    void (*fill_field)(weir_host *, const weir_field *, weir_formula, double time);
    /* For effects: the greatest region_depth at which there is room for water, in m. It is 0 without a shape, and if no
     * side of the shape faces water. */
    float region_thickness;

    /* For effects, in `populate`. A particle is marked where a real field is not zero. Newborn particles are at rest,
     * and their plugins' fields are zero. What `collect` returns is of all ranks, and holds until its next call. */
    void (*give_birth)(weir_host *, const weir_position *places, size_t count);
    void (*remove)(weir_host *, const weir_field *marks);
    const weir_position *(*collect)(weir_host *, const weir_field *marks, size_t *count);
    void (*call_populate)(weir_host *); /* in any hook: `populate` is then called at the end of this step */
    /* For every kind: from a position to the nearest wall in m, negative in a solid, and limited to the support. */
    float (*wall_distance)(weir_host *, weir_position);
    /* For every kind: copies into a `buffer`, for passes to read. Its address does not outlast a checkpoint. */
    void *(*upload)(weir_host *, unsigned number, const void *data, size_t bytes);
    void (*allow_suction)(weir_host *,
                          float pressure); /* for effects, in `start`: raises scene->surface_suction to this */

    /* For solvers whose pressure does not act in pairs, before measure_loads. Solids then take the integral of the
     * field pressure over their surface, less the share `paired` of it that does, and what this pass adds to that. */
    void (*measure_surface_loads)(weir_host *, const weir_pass *, const weir_field *result, const weir_field *paired);
};

/* ---- The five kinds. Any hook may be NULL, except `step`, `build` and `find`. ---- */

typedef struct weir_solver {
    uint32_t size;
    void (*start)(weir_host *);
    float (*max_dt)(weir_host *);
    void (*step)(weir_host *);   /* advances velocity and position by scene->dt; leaves density and pressure */
    float skin;                  /* the lists' margin that suits it in a lively flow, in spacings */
    double support;              /* in spacings, for `auto`; 0 is 2.2 */
    double artificial_viscosity; /* for `auto`; 0 is 0.02 */
    uint32_t wants;              /* WEIR_WANTS_* */
    void (*adopt)(weir_host *);  /* a program has written `pressure` between steps: takes that for its state */
} weir_solver;

typedef struct weir_boundary {
    uint32_t size;
    void (*start)(weir_host *);
    void (*emit)(weir_host *);                  /* when the lists are rebuilt */
    void (*place)(weir_host *);                 /* whenever positions have changed */
    void (*extend)(weir_host *, unsigned what); /* whenever the solver needs wall values */
    void (*force)(weir_host *);                 /* before the pressure solve: writes wall_acceleration */
    void (*correct)(weir_host *);               /* after the step: may change position and velocity */
    float (*max_dt)(weir_host *);
} weir_boundary;

typedef struct weir_smoothing {
    uint32_t size;
    void (*bounds)(weir_host *, float *smallest, float *largest); /* both arrive as scene->support */
    void (*update)(weir_host *); /* before each step: writes next_support, which holds after it */
} weir_smoothing;

/* A search indexes boxes: each holds a few consecutive particles, and is grown by their reach. */
typedef struct weir_box {
    float low[3], high[3];
    uint32_t first, count;
} weir_box;

typedef struct weir_index {
    uint32_t size, count;
    const weir_box *boxes;
    float low[3], high[3]; /* bound the boxes' centres */
    float largest[3];      /* the largest extent of a box along each axis */
    uint32_t *order;       /* arrives as 0, 1, 2, ...; `build` may permute it */
} weir_index;

typedef struct weir_range {
    uint32_t first, end; /* in the index's order */
} weir_range;

/* For each box, `find` names ranges that hold every indexed box which overlaps it. They may hold more, or repeat. */
typedef struct weir_query {
    uint32_t size, count, capacity;
    const weir_box *boxes;
    weir_range *ranges; /* `capacity` for each box */
    uint32_t *found;    /* how many each box has; if one exceeds the capacity, the host asks again */
} weir_query;

typedef struct weir_search {
    uint32_t size;
    void (*build)(weir_host *, const weir_index *); /* each index has its own settings and buffers */
    void (*find)(weir_host *, const weir_query *);
} weir_search;

/* Where an effect lets water in or out, in the user's coordinates. */
enum {
    WEIR_DRAINS = 1,  /* water can leave by it, so that the tank need not fill up */
    WEIR_AIRTIGHT = 2 /* a full tank stays full */
};

typedef struct weir_opening {
    uint32_t size, flags;
    int32_t face;      /* of the tank: 0 for -x, 1 for +x, 2 for -y, ... It arrives as -1, for none */
    uint32_t periodic; /* arrives with a bit for each periodic axis */
    double low[3],
        high[3];      /* the window; they arrive as the tank's corners, or NaN if that is no upright box at rest */
    double depth;     /* m: the walls leave a duct this long behind the window */
    double source[3]; /* the highest point at which water may come in; it arrives as NaN, for none */
    double discharge; /* m^3/s: about the most that it forces in */
    double duration;  /* s: arrives as the run's, which may be infinite */
} weir_opening;

/* From ABI 1.1. A case has any number of effects, each with its own settings and private fields: see weir/effect.h. */
typedef struct weir_effect {
    uint32_t size;
    void (*start)(weir_host *);      /* after the boundary's and the solver's */
    void (*accelerate)(weir_host *); /* in find_wall_forces: once a step, it writes effect_acceleration */
    void (*after_step)(weir_host *); /* with valid lists: may change any field but position */
    float (*max_dt)(weir_host *);
    /* m/s: the automatic reference speed is at least this. It comes before there are particles, and runs no pass. */
    float (*reference_speed)(weir_host *);
    const weir_field *shown; /* a private field that goes into the frames, under the section's name */
    int32_t body_force; /* whether water at rest feels it as it does gravity: the walls' pressure then allows for it */

    /* For effects that add and remove particles. */
    void (*opening)(weir_host *, weir_opening *); /* first of all, when the scene has no origin, walls or speeds */
    void (*before_step)(weir_host *);
    void (*impose)(weir_host *,
                   unsigned what); /* whenever the solver needs wall values, before the boundary's `extend` */
    void (*lead)(weir_host *);     /* once the solver and the walls have moved the particles: may change position */
    void (*populate)(weir_host *); /* at the start, and before each rebuild: its passes have no neighbours */
    void (*born)(weir_host *);     /* after any effect has given birth: likewise */
} weir_effect;

typedef struct weir_plugin {
    uint32_t size, abi_major, abi_minor; /* the same three in every major */
    uint32_t kind;
    const void *hooks;                                   /* the vtable of its kind */
    const weir_field *const *fields, *const *fields_end; /* may repeat */
    const void *gpu_code;                                /* a CUDA fatbin, or NULL */
    const char *name, *version, *summary, *citation;
    const weir_parameter *parameters; /* parameters[0].size bytes apart */
    uint32_t parameter_count, settings_size;
    /* From ABI 1.1: capabilities, as lists that end in NULL. Each is a phrase, which a refusal quotes. The host refuses
     * a pipeline in which one plugin needs what none offers. */
    const char *const *needs, *const *offers;
} weir_plugin;

#define WEIR_CAPABILITIES(plugin, list) ((plugin)->size > offsetof(weir_plugin, list) ? (plugin)->list : NULL)

/* A plugin's one symbol. Returns its best build for an instruction set up to the given one, or NULL if it has none for
 * that dimension. The descriptor lives as long as the library is loaded. */
#define WEIR_ENTRY_NAME "weir_plugin_entry"
typedef const weir_plugin *weir_entry(int dimension, int instruction_set);

#endif
