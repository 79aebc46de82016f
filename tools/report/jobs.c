/* Runs and measures one job, and hands a plan's jobs to child processes. */
#include "report/jobs.h"

#include "report/memory.h"
#include "report/unevenness.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static void clear_result(job_result *result)
{
    *result = (job_result){0};
    for (int k = 0; k < MEASURE_COUNT; k++)
        result->measures[k] = NAN;
}

/* From the folder, not from the simulation, so that a run which an earlier command finished measures the same. */
static void measure_run(const run_results *run, bool finished, double *measures)
{
    static const char *const summarised[MEASURE_COUNT] = {
        [MEASURE_PARTICLES] = "particles",       [MEASURE_BOUNDARY_PARTICLES] = "boundary_particles",
        [MEASURE_TIME] = "simulated_time",       [MEASURE_STEPS] = "steps",
        [MEASURE_SECONDS] = "stepping",          [MEASURE_SEARCH_SECONDS] = "neighbours",
        [MEASURE_BOUNDARY_SECONDS] = "boundary", [MEASURE_SMOOTHING_SECONDS] = "smoothing",
        [MEASURE_SOLVER_SECONDS] = "solver",     [MEASURE_THROUGHPUT] = "particle_steps_per_second",
        [MEASURE_MEMORY] = "peak_memory_bytes",  [MEASURE_PENETRATED] = "penetrated",
        [MEASURE_CORRECTED] = "corrected",       [MEASURE_REMOVED] = "removed"};
    /* Of a run that failed only its size and how far it got are kept: the rest would pass for a result. */
    for (int k = 0; k < (finished ? MEASURE_COUNT : MEASURE_DT); k++)
        measures[k] = summarised[k] ? results_summary(run, summarised[k]) : NAN;
    if (!finished)
        return;
    curve energy = results_energy(run), compression = results_curve(run, "density_error");
    curve variance = results_curve(run, "neighbours_variance");
    measures[MEASURE_DT] = measures[MEASURE_TIME] / measures[MEASURE_STEPS];
    double iterations = results_summary(run, "iterations");
    measures[MEASURE_ITERATIONS] = iterations > 0 ? iterations / measures[MEASURE_STEPS] : NAN;
    measures[MEASURE_MEAN_COMPRESSION] = curve_mean(&compression);
    measures[MEASURE_PEAK_COMPRESSION] = curve_peak(&compression);
    measures[MEASURE_PEAK_ENERGY] = curve_peak(&energy);
    measures[MEASURE_FINAL_ENERGY] = curve_last(&energy);
    measures[MEASURE_NEIGHBOUR_VARIANCE] = curve_mean(&variance);
    measures[MEASURE_UNEVENNESS] = run_unevenness(run);
    free(energy.samples);
    free(compression.samples);
    free(variance.samples);
}

void job_check(const job_plan *plan, size_t index, job_result *result)
{
    clear_result(result);
    if (index % plan->repeats)
        return;
    /* Without a log: the run itself will give the same warnings. */
    weir_options options = {.size = sizeof options, .threads = plan->line->threads, .device = plan->line->device, .log = {0}};
    weir_simulation *simulation = weir_open(plan->jobs[index].config, plan->catalog, &options, &result->error);
    if (simulation)
        weir_close(simulation);
}

void job_run(const job_plan *plan, size_t index, job_result *result)
{
    clear_result(result);
    const job *own = &plan->jobs[index];
    const char *folder = job_folder(plan, index);
    command_say(WEIR_NOTE, "[%zu/%zu] %s", index + 1, plan->count, own->name);
    weir_summary summary;
    bool finished =
        command_run_case(own->config, plan->catalog, plan->line, folder, own->name, &summary, &result->error);
    result->wrote = summary.particles > 0 && result->error.status != WEIR_BAD_INPUT;
    run_results run = {0};
    if (result->wrote && result->error.status != WEIR_INTERRUPTED && results_open(folder, &run, &result->error))
        measure_run(&run, finished, result->measures);
    results_close(&run);
}

/* ---- Child processes ---- */

typedef struct dispatcher {
    const job_plan *plan;
    job_task *task;
    job_result *shared; /* memory that the children write their results to */
    pid_t *children;    /* by job; 0 unless it is under way */
    size_t running;
    bool stopped;
    sigset_t awaited, usual;
} dispatcher;

static void start_job(dispatcher *state, size_t index)
{
    job_result *result = &state->shared[index];
    clear_result(result);
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL); /* an orphan would write into the folder that --resume is about to use */
        sigprocmask(SIG_SETMASK, &state->usual, NULL);
        state->task(state->plan, index, result);
        _exit(WEIR_OK);
    }
    if (child < 0) {
        command_fail(&result->error, WEIR_FAILED, "cannot start a process: %s", strerror(errno));
        return;
    }
    state->children[index] = child;
    state->running++;
}

static void collect_job(dispatcher *state, size_t index)
{
    int status;
    if (!state->children[index] || waitpid(state->children[index], &status, WNOHANG) <= 0)
        return;
    state->children[index] = 0;
    state->running--;
    weir_error *error = &state->shared[index].error;
    if (WIFSIGNALED(status))
        command_fail(error, WEIR_FAILED, "the run was ended by signal %d (%s)", WTERMSIG(status),
                     strsignal(WTERMSIG(status)));
    else if (WEXITSTATUS(status))
        command_fail(error, WEIR_FAILED, "the run's process exited with status %d", WEXITSTATUS(status));
    state->stopped |= error->status == WEIR_INTERRUPTED;
}

static void await_signal(dispatcher *state)
{
    int number = sigwaitinfo(&state->awaited, NULL);
    bool stop = number == SIGINT || number == SIGTERM;
    state->stopped |= stop;
    for (size_t k = 0; k < state->plan->count; k++) {
        if (stop && state->children[k])
            kill(state->children[k], SIGTERM);
        collect_job(state, k);
    }
}

bool jobs_dispatch(const job_plan *plan, job_task *task, int workers, job_result *results, weir_error *error)
{
    size_t bytes = plan->count * sizeof *results;
    dispatcher state = {plan, task,
                        .shared = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0)};
    if (state.shared == MAP_FAILED)
        return command_fail(error, WEIR_FAILED, "no memory for the results: %s", strerror(errno));
    state.children = new_array(plan->count, sizeof *state.children);
    signal(SIGCHLD, SIG_DFL); /* if it was inherited as ignored, no child's end would be reported */
    sigemptyset(&state.awaited);
    sigaddset(&state.awaited, SIGCHLD);
    sigaddset(&state.awaited, SIGINT);
    sigaddset(&state.awaited, SIGTERM);
    sigprocmask(SIG_BLOCK, &state.awaited, &state.usual);
    for (size_t next = 0; state.running || (!state.stopped && next < plan->count);) {
        if (!state.stopped && next < plan->count && state.running < (size_t)workers)
            start_job(&state, next++);
        else
            await_signal(&state);
    }
    sigprocmask(SIG_SETMASK, &state.usual, NULL);
    memcpy(results, state.shared, bytes);
    munmap(state.shared, bytes);
    free(state.children);
    return !state.stopped ||
           command_fail(error, WEIR_INTERRUPTED, "interrupted: the same command with --resume goes on from here");
}
