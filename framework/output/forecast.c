/* What a run will take, and whether its files fit on the disk. */
#include "output/folder.h"
#include "simulation/simulation.h"

#include <fts.h>
#include <libgen.h>
#include <sys/statvfs.h>

/* A particle's bytes in frames.c, a further field's at the least, and those of a number in series.csv. */
enum { FLUID_BYTES = 65, BOUNDARY_BYTES = 53, FIELD_BYTES = 4, NUMBER_BYTES = 10, BLOCK_BYTES = 4096 };

/* What is free where the folder is or will be, and what its frames hold, which a run keeps or replaces. */
static double disk_room(const char *folder)
{
    char path[PATH_MAX], *parent = path;
    snprintf(path, sizeof path, "%s/" FRAMES_FOLDER, folder);
    double held = 0;
    FTS *files = fts_open((char *[]){path, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
    for (FTSENT *file; files && (file = fts_read(files));)
        held += file->fts_info == FTS_F ? (double)file->fts_statp->st_size : 0;
    if (files)
        fts_close(files);
    struct statvfs disk = {0};
    while (statvfs(parent, &disk) != 0 && strcmp(parent, ".") != 0)
        parent = dirname(parent);
    return disk.f_blocks ? held + (double)disk.f_bavail * (double)disk.f_frsize : INFINITY;
}

bool weir_plan_run(weir_simulation *simulation, const char *folder, weir_run_plan *plan, weir_error *error)
{
    const weir_case *description = simulation_case(simulation);
    const weir_summary *summary = weir_summarise(simulation);
    const double intervals[] = {description->interval, description->series_interval};
    /* An automatic step ends at each frame and each row. */
    double dt = summary->dt, events[2];
    for (int k = 0; k < 2; k++)
        if (intervals[k] > 0 && !(description->time_step > 0))
            dt = fmin(dt, intervals[k] / ceil(intervals[k] / summary->dt));
    plan->steps = fmin(ceil(summary->duration / dt - 1e-6), summary->step_limit ? summary->step_limit : INFINITY);
    for (int k = 0; k < 2; k++) {
        double span = fmin(summary->duration, plan->steps * dt);
        events[k] = 1 + (intervals[k] > 0 ? fmin(ceil(span / intervals[k] - 1e-6), plan->steps) : 1);
    }
    plan->frames = events[0];
    double further = FIELD_BYTES * (double)description->field_count;
    for (size_t k = 0; k < description->effect_count; k++)
        further += description->effects[k].is_shown ? FIELD_BYTES : 0;
    double in_walls = description->boundary_particles ? (double)summary->awake_boundary_particles : 0;
    double frame = (double)summary->particles * (FLUID_BYTES + further) + in_walls * (BOUNDARY_BYTES + further);
    const geometry *shapes = simulation_geometry(simulation);
    frame += shapes->moves ? (double)shapes->face_bytes : 0;
    plan->bytes =
        plan->frames * (frame + BLOCK_BYTES) + events[1] * (double)weir_series_count(simulation) * NUMBER_BYTES;
    double room = disk_room(folder);
    return plan->bytes <= room ||
           fail(error, WEIR_BAD_INPUT,
                "the run's %.0f frames and %.0f rows need about %.3g GB, and %s has room for %.3g GB; lengthen "
                "output.interval or output.series_interval, or choose another disk",
                plan->frames, events[1], plan->bytes / 1e9, folder, room / 1e9);
}
