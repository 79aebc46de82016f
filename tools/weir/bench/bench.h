/* weir bench: the cases, the timing of one, and the table of all. */
#ifndef WEIR_BENCH_H
#define WEIR_BENCH_H

#include "shared/report/sheet.h"
#include "shared/runs/cases.h"

/* ---- The cases (benchmarks.c) ---- */

typedef struct benchmark_scene {
    const char *name, *text;
} benchmark_scene;

/* What a case is there to show, and so which of its figures is put in units of the yardstick. */
typedef enum benchmark_aim { AIM_NONE, AIM_LIGHT, AIM_ENGINEERING, AIM_REBUILDS, AIM_SECONDS } benchmark_aim;

/* Each has a table of its own. The cases are listed in this order. */
typedef enum benchmark_kind { WHOLE_FLOW = 1, TO_ERROR = 2, ONE_PART = 4, SET_UP = 8 } benchmark_kind;

typedef struct benchmark {
    const char *name, *summary;
    benchmark_kind kind;
    benchmark_aim aim;
    const benchmark_scene *scene;
    const char *settings;          /* KEY=VALUE, separated by spaces; may be NULL */
    double spacing, quick_spacing; /* m; the first of a ladder */
    double start;                  /* s of flow before the clock starts */
    double duration;               /* s: where the timed stretch ends, unless it is counted in `steps` */
    double stated_error;           /* that ends a ladder, as a share of the starting speed */
    int steps;
    int threads;        /* 0: as on the command line */
    const char *base;   /* the case whose times this one's are divided by, or NULL */
    const char *device; /* in whose default set it is; NULL if it runs only when named */
} benchmark;

extern const benchmark benchmarks[];
extern const size_t benchmark_count;

/* The scene with the case's settings, and then the line's. Its limit on steps counts from the case's `start`. */
weir_config *benchmark_config(const benchmark *which, bool quick, const command_line *line, weir_error *error);

/* ---- Timing one (timing.c) ---- */

/* It holds no pointer that is used, so it passes between processes as bytes. */
typedef struct timing {
    weir_error error;
    weir_summary before, after;     /* the timed stretch */
    double compression, neighbours; /* means over the stretch */
    double velocity_error;          /* likewise, over the RMS speed at its start; NaN without an exact answer */
    double peak_bytes;              /* resident, of the whole process */
    char hardware[128];
} timing;

/* Runs the case in a process of its own. CUDA and threads do not survive a fork: this one must not have used them. */
timing time_benchmark(const benchmark *which, const weir_config *config, const weir_catalog *catalog,
                      const command_line *line);
double timing_throughput(const timing *taken); /* particle-steps per second */

/* ---- The time to a stated error (ladder.c) ---- */

/* The first run that reaches the case's error, or else the one that comes nearest. */
timing time_to_error(const benchmark *which, const weir_config *config, const weir_catalog *catalog,
                     const command_line *line, bool quick);

/* ---- The table (figures.c) ---- */

/* The speeds of a plain pair loop on this machine at supports 2 and 3, in particles per second; NaN if not given. */
typedef struct yardstick {
    double light, engineering;
} yardstick;

sheet figures_start(void);
/* A case's base must have been added before it. */
void figures_add(sheet *table, const benchmark *which, const char *label, const timing *taken, yardstick unit);
/* Prints `count` rows of one kind, with the columns that matter to it. */
void figures_print(const sheet *table, size_t first, size_t count, benchmark_kind kind, const char *device);
bool figures_missed(const sheet_row *row); /* its stated error */

#endif
