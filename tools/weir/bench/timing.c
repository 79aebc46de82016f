/* Times one case through the embedding API. The engine's own clocks count steps only, so measuring costs it nothing. */
#include "bench/bench.h"
#include "shared/command/memory.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

enum { STEPS_PER_SAMPLE = 10 };

/* NaN if the series has no such column. */
static double column_of(const weir_simulation *simulation, const double *row, const char *name)
{
    for (size_t column = 0; weir_series_name(simulation, column); column++)
        if (strcmp(weir_series_name(simulation, column), name) == 0)
            return row[column];
    return NAN;
}

/* The root mean square over the particles, in m/s. */
static double present_speed(weir_simulation *simulation, double *row, weir_error *error)
{
    const weir_scene *scene = weir_scene_of(simulation);
    double mass = (double)weir_summarise(simulation)->present * scene->density * scene->volume;
    return weir_measure(simulation, row, error) ? sqrt(2 * column_of(simulation, row, "kinetic_energy") / mass) : NAN;
}

static void step_to(weir_simulation *simulation, double time, weir_error *error)
{
    const weir_summary *now = weir_summarise(simulation);
    if (time >= now->duration)
        command_fail(error, WEIR_BAD_INPUT, "the duration ends before t = %g s, where the clock starts", time);
    while (error->status == WEIR_OK && now->time < time)
        weir_step(simulation, time, error);
}

static void time_stretch(weir_simulation *simulation, timing *taken)
{
    const weir_summary *now = weir_summarise(simulation);
    double *row = new_array(weir_series_count(simulation), sizeof *row), sampled_until = now->time;
    double starting_speed = present_speed(simulation, row, &taken->error);
    taken->before = *now;
    for (bool last = false; !last && weir_step(simulation, now->duration, &taken->error);) {
        int64_t steps = now->steps - taken->before.steps;
        last = steps == now->step_limit || now->time >= now->duration;
        if ((last || steps % STEPS_PER_SAMPLE == 0) && weir_measure(simulation, row, &taken->error)) {
            taken->compression += (now->time - sampled_until) * column_of(simulation, row, "density_error");
            taken->neighbours += (now->time - sampled_until) * column_of(simulation, row, "neighbours_mean");
            taken->velocity_error += (now->time - sampled_until) * column_of(simulation, row, "velocity_error");
            sampled_until = now->time;
        }
    }
    taken->after = *now;
    taken->compression /= sampled_until - taken->before.time;
    taken->neighbours /= sampled_until - taken->before.time;
    taken->velocity_error /= (sampled_until - taken->before.time) * starting_speed;
    free(row);
}

static void time_here(const benchmark *which, const weir_config *config, const weir_catalog *catalog, command_line line,
                      timing *taken)
{
    line.threads = which->threads ? which->threads : line.threads;
    weir_simulation *simulation = command_open(config, catalog, &line, &taken->error);
    if (!simulation)
        return;
    const weir_summary *now = weir_summarise(simulation);
    snprintf(taken->hardware, sizeof taken->hardware, "%s (%s)", now->device, now->instruction_set);
    step_to(simulation, which->start, &taken->error);
    if (taken->error.status == WEIR_OK)
        time_stretch(simulation, taken);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage); /* its peak starts afresh at a fork */
    taken->peak_bytes = 1024.0 * (double)usage.ru_maxrss;
    weir_close(simulation);
}

timing time_benchmark(const benchmark *which, const weir_config *config, const weir_catalog *catalog,
                      const command_line *line)
{
    timing taken = {0};
    timing *shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    signal(SIGCHLD, SIG_DFL); /* if it was inherited as ignored, the child's status would be lost */
    fflush(NULL);
    pid_t child = shared == MAP_FAILED ? -1 : fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        time_here(which, config, catalog, *line, shared);
        _exit(WEIR_OK);
    }
    if (child < 0) {
        command_fail(&taken.error, WEIR_FAILED, "cannot start a process: %s", strerror(errno));
    } else {
        int status = command_wait(child);
        taken = *shared;
        if (status != WEIR_OK)
            command_fail(&taken.error, WEIR_FAILED, "its process ended early: %s",
                         status > 128 ? strsignal(status - 128) : phrase("exit status %d", status));
    }
    if (shared != MAP_FAILED)
        munmap(shared, sizeof *shared);
    return taken;
}

double timing_throughput(const timing *taken)
{
    return (taken->after.particle_steps - taken->before.particle_steps) /
           (taken->after.stepping_seconds - taken->before.stepping_seconds);
}
