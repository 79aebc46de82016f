/* The embedding API: load a case, step it, read and write its fields. The library never prints and never exits. */
#ifndef WEIR_H
#define WEIR_H

#include <stdbool.h>
#include <weir/abi.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

const char *weir_version(void);

/* ---- Errors and messages ---- */

/* The values are the command's exit statuses. */
typedef enum weir_status { WEIR_OK = 0, WEIR_FAILED = 1, WEIR_BAD_INPUT = 2, WEIR_INTERRUPTED = 130 } weir_status;

/* Start it at zero. A call that returns false or NULL has filled it in. */
typedef struct weir_error {
    weir_status status;
    char message[2044];
} weir_error;

typedef enum weir_level { WEIR_NOTE, WEIR_WARNING } weir_level;

typedef struct weir_log {
    void (*write)(void *user, weir_level level, const char *text); /* NULL drops the messages */
    void *user;
} weir_log;

/* For "did you mean": the candidate that is the fewest edits from `word`, or NULL if there are none. */
const char *weir_nearest_name(const char *word, const char *const *candidates, size_t count);

/* What the calling thread is doing, for the message of a crash. A signal handler may ask; the library installs none. */
typedef struct weir_activity {
    const weir_plugin *plugin; /* NULL outside any hook or pass. Its kind is 0 in the host's own passes */
    const char *hook;          /* NULL if the host runs the pass by itself */
    const weir_pass *pass;     /* a pass or a kernel; NULL in the hook itself, and in its calls of the host */
} weir_activity;
const weir_activity *weir_thread_activity(void);

/* ---- Plugins ---- */

typedef struct weir_catalog weir_catalog;

/* Loads the given folders and .so files, then WEIR_PLUGIN_PATH, then the shipped plugins. A file that cannot be used
 * is logged with its reason and stops nothing else; a given path that does not exist is an error. */
weir_catalog *weir_catalog_open(const char *const *paths, size_t path_count, weir_log log, weir_error *error);
void weir_catalog_close(weir_catalog *catalog);
size_t weir_catalog_count(const weir_catalog *catalog);
const weir_plugin *weir_catalog_plugin(const weir_catalog *catalog, size_t index); /* by kind, then by name */
const char *weir_catalog_file(const weir_catalog *catalog, size_t index);
/* `kind` may be 0 for any. The error offers the nearest name. */
const weir_plugin *weir_catalog_find(const weir_catalog *catalog, weir_kind kind, const char *name, weir_error *error);
const char *weir_kind_name(weir_kind kind); /* as in [pipeline], or "effect" */

/* ---- Configs: the text of a case, before it is checked ---- */

typedef struct weir_config weir_config;

weir_config *weir_config_read(const char *path, weir_error *error);                    /* follows `extends` */
weir_config *weir_config_parse(const char *text, const char *name, weir_error *error); /* `name` is for messages */
weir_config *weir_config_copy(const weir_config *config, weir_error *error);
void weir_config_free(weir_config *config);
/* Keys are "section.key", split at the last dot. `origin`, such as "--set", stands for file and line in messages. */
bool weir_config_set(weir_config *config, const char *key, const char *value, const char *origin, weir_error *error);
const char *weir_config_get(const weir_config *config, const char *key); /* NULL if absent */
size_t weir_config_count(const weir_config *config);                     /* of settings outside [variant.*] */
const char *weir_config_key(const weir_config *config, size_t index);
size_t weir_config_variant_count(const weir_config *config);
const char *weir_config_variant_name(const weir_config *config, size_t index);
bool weir_config_apply_variant(weir_config *config, size_t index, weir_error *error);
/* Checks names and values, without building the scene. */
bool weir_config_check(const weir_config *config, const weir_catalog *catalog, weir_error *error);
/* The host's sections and keys as Markdown: a heading of level 2 and a table for each. Release it with free(). */
char *weir_config_reference(weir_error *error);

/* ---- Simulations ---- */

typedef struct weir_simulation weir_simulation;

typedef struct weir_options {
    uint32_t size;      /* sizeof(weir_options) */
    int threads;        /* 0: all cores */
    const char *device; /* "cpu" (or NULL) or "cuda" */
    weir_log log;
    /* Shares the simulation among the processes that mpirun started. All must make the same calls; fields are read on
     * the first, and all must see the files. MPI must allow threads. */
    bool across_ranks;
} weir_options;

/* Where a simulation stands. The library owns it, keeps it current, and adds members only at the end. */
typedef struct weir_summary {
    const char *device, *instruction_set;
    int dimension, threads, ranks;
    int64_t particles;          /* at the start */
    int64_t present;            /* now */
    int64_t boundary_particles; /* at the start, asleep or awake */
    int64_t awake_boundary_particles;
    int64_t left_out; /* lattice sites inside a solid, outside the tank or in earlier water */
    int64_t steps, rebuilds, penetrated, corrected, removed;
    int64_t iterations, unconverged; /* pressure iterations, and solves that missed their tolerance */
    double time, dt;                 /* dt: the last step or, before the first, the longest allowed */
    double duration;                 /* infinite if only the steps are limited */
    int64_t step_limit;              /* 0 if only the duration is */
    double particle_steps;           /* the sum over the steps of the particles present */
    double setup_seconds, stepping_seconds, output_seconds;
    double neighbours_seconds, boundary_seconds, smoothing_seconds, solver_seconds; /* the parts of stepping */
    int64_t memory_bytes; /* that particles and lists hold on the device */
    int rank;
    int64_t halo_bytes, halo_messages; /* that this rank has sent to others while stepping */
    int64_t entered, left;             /* particles + entered = present + left + removed */
} weir_summary;

/* The catalog must outlive the simulation; the config need not. `options` may be NULL. */
weir_simulation *weir_open(const weir_config *config, const weir_catalog *catalog, const weir_options *options,
                           weir_error *error);
void weir_close(weir_simulation *simulation);
const weir_summary *weir_summarise(const weir_simulation *simulation);
const weir_plugin *weir_pipeline(weir_simulation *simulation, weir_kind kind); /* the one in use */
/* The effects in use, from 0 on; NULL after the last. `name` gets what follows "effect." in its section. */
const weir_plugin *weir_effect_in_use(weir_simulation *simulation, size_t index, const char **name);
const weir_scene *weir_scene_of(const weir_simulation *simulation); /* what its passes see */

/* Takes one step. An automatic step is shortened so that equal steps arrive exactly at `until` (which may be
 * INFINITY); a fixed one is shortened only to end at the duration. After a failure, fields can still be read. */
bool weir_step(weir_simulation *simulation, double until, weir_error *error);

/* Called between steps. It may read, write and save the simulation. Returning false stops it, as WEIR_INTERRUPTED. */
typedef bool weir_progress(void *user, const weir_summary *summary);

typedef struct weir_advance_options {
    uint32_t size; /* sizeof(weir_advance_options) */
    int64_t steps; /* the most to take; 0 for no limit */
    weir_progress *progress;
    void *user;
    double progress_seconds; /* of real time between its calls; with 0 it follows every step */
} weir_advance_options;

/* Takes the steps that weir_run would, which meet each time of a frame or a row, but writes nothing. It ends at
 * `until`, which may lie past the duration; with a fixed time_step, at the first step there or later. `options` may be
 * NULL. */
bool weir_advance(weir_simulation *simulation, double until, const weir_advance_options *options, weir_error *error);

/* The columns of series.csv, from `time` to the last probe's. */
size_t weir_series_count(const weir_simulation *simulation);
const char *weir_series_name(const weir_simulation *simulation, size_t column);
bool weir_measure(weir_simulation *simulation, double *row, weir_error *error);
/* Of a probe's column over every step so far, with the time at which each was first reached. NULL for another column,
 * and in a run that began with release 0.1.0. */
typedef struct weir_extremes {
    double min, min_time, max, max_time;
} weir_extremes;
const weir_extremes *weir_series_extremes(const weir_simulation *simulation, size_t column);

/* A copy of one field, for `present` fluid particles or the awake wall particles. Vectors have three components in
 * either dimension. The order is the same for every field until the next step; the field `id` is stable. */
typedef enum weir_value_type { WEIR_FLOAT32, WEIR_FLOAT64, WEIR_INT32 } weir_value_type;
typedef struct weir_values {
    size_t count;
    int components;
    weir_value_type type; /* WEIR_FLOAT64 for position alone */
    void *data;           /* component k of particle i at [i * components + k]; release it with free() */
} weir_values;
bool weir_read(weir_simulation *simulation, weir_set set, const char *field, weir_values *values, weir_error *error);
/* The names that weir_read takes, the plugins' own too; NULL past the last. They last as long as the simulation. */
const char *weir_field_name(weir_simulation *simulation, size_t index);
/* Replaces a field of the fluid, by values like those that weir_read gives and in the same order, which writing
 * `position` then changes. Values that are refused, as bad input, change nothing. */
bool weir_write(weir_simulation *simulation, const char *field, const weir_values *values, weir_error *error);
/* The walls' surface as it stands, as positions: two for each segment in 2D, and three for each triangle in 3D. */
bool weir_read_surface(const weir_simulation *simulation, weir_values *corners, weir_error *error);

/* How the tank or a solid lies and moves. Angles are in degrees, and vectors have three components. */
typedef struct weir_body {
    double position[3]; /* of its pivot */
    double turn[3];     /* since the config's shape: the axis times the angle */
    double velocity[3], angular_velocity[3], acceleration[3], angular_acceleration[3];
} weir_body;
/* `name` is "tank", or what follows "solid." */
bool weir_read_body(const weir_simulation *simulation, const char *name, weir_body *body, weir_error *error);
/* Takes over a wall that has steered = on. It reaches these velocities evenly in `seconds`, which may be 0, and keeps
 * them until the next call. NULL is zero. */
bool weir_steer(weir_simulation *simulation, const char *name, const double velocity[3],
                const double angular_velocity[3], double seconds, weir_error *error);

/* ---- Saved states ---- */

/* Writes the state to a file, whole or not at all. It replaces an earlier state there, and no other kind of file. */
bool weir_save(weir_simulation *simulation, const char *path, weir_error *error);
/* Puts a newly opened simulation of the same case into a saved state, or into that of a run's checkpoint file. */
bool weir_restore(weir_simulation *simulation, const char *path, weir_error *error);

/* ---- Whole runs, with an output folder ---- */

typedef struct weir_run_options {
    uint32_t size;           /* sizeof(weir_run_options) */
    bool force;              /* replace an earlier run's results */
    bool resume;             /* go on from the folder's checkpoint */
    weir_progress *progress; /* if it stops the run, a checkpoint is saved */
    void *user;
    bool renew;      /* with `resume`: start again if a plugin has changed, or an unfinished run has no checkpoint */
    bool check_only; /* only find out whether the folder would be refused, and change nothing in it */
    double progress_seconds; /* as in weir_advance_options */
} weir_run_options;

/* A copy of `config` to open for a resumed run: what it leaves automatic or at a default has the value that the run in
 * `folder` began with. The caller frees it. */
weir_config *weir_config_resume(const weir_config *config, const weir_catalog *catalog, const char *folder,
                                weir_error *error);

/* What a run of a newly opened simulation takes if its first time step holds. */
typedef struct weir_run_plan {
    double steps, frames, bytes; /* bytes: of the frames and series.csv */
} weir_run_plan;

/* Fills the plan, and fails if its files would not fit in `folder`, which need not exist. */
bool weir_plan_run(weir_simulation *simulation, const char *folder, weir_run_plan *plan, weir_error *error);

/* Runs a newly opened simulation to its end. `options` may be NULL. */
bool weir_run(weir_simulation *simulation, const char *folder, const weir_run_options *options, weir_error *error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
