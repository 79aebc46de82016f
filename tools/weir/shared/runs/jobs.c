/* Runs and measures one job, and hands a plan's jobs to child processes, on this rank and on others. */
#include "shared/runs/jobs.h"

#include "shared/command/crash.h"
#include "shared/command/memory.h"
#include "shared/command/progress.h"
#include "shared/command/ranks.h"
#include "shared/report/unevenness.h"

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
    static const char *const summarised[MEASURE_COUNT] = {[MEASURE_PARTICLES] = "particles",
                                                          [MEASURE_BOUNDARY_PARTICLES] = "boundary_particles",
                                                          [MEASURE_TIME] = "simulated_time",
                                                          [MEASURE_STEPS] = "steps",
                                                          [MEASURE_THROUGHPUT] = "particle_steps_per_second",
                                                          [MEASURE_MEMORY] = "peak_memory_bytes",
                                                          [MEASURE_PENETRATED] = "penetrated",
                                                          [MEASURE_CORRECTED] = "corrected",
                                                          [MEASURE_REMOVED] = "removed"};
    /* Of a run that failed only its size and how far it got are kept: the rest would pass for a result. */
    for (int k = 0; k < (finished ? MEASURE_COUNT : MEASURE_DT); k++)
        measures[k] = summarised[k] ? results_summary(run, summarised[k]) : NAN;
    if (!finished)
        return;
    curve energy = results_energy(run), compression = results_curve(run, "density_error");
    curve variance = results_curve(run, "neighbours_variance");
    measures[MEASURE_SECONDS] = results_seconds(run, "stepping");
    measures[MEASURE_SEARCH_SECONDS] = results_seconds(run, "neighbours");
    measures[MEASURE_BOUNDARY_SECONDS] = results_seconds(run, "boundary");
    measures[MEASURE_SMOOTHING_SECONDS] = results_seconds(run, "smoothing");
    measures[MEASURE_SOLVER_SECONDS] = results_seconds(run, "solver");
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
    const command_line *line = plan->line;
    const char *folder = job_folder(plan, index);
    bool exists = access(folder, F_OK) == 0;
    if (index % plan->repeats && !exists)
        return;
    const weir_config *config = plan->jobs[index].config;
    weir_config *resumed = line->resume ? weir_config_resume(config, plan->catalog, folder, &result->error) : NULL;
    /* Without a log: the run itself will give the same warnings. */
    weir_options options = {.size = sizeof options, .threads = line->threads, .device = line->device, .log = {0}};
    weir_simulation *simulation = weir_open(resumed ? resumed : config, plan->catalog, &options, &result->error);
    weir_run_options trial = {sizeof trial, line->force, line->resume, .renew = line->renew, .check_only = true};
    if (simulation && weir_plan_run(simulation, folder, &(weir_run_plan){0}, &result->error) && exists)
        weir_run(simulation, folder, &trial, &result->error);
    if (simulation)
        weir_close(simulation);
    weir_config_free(resumed);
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
    result->wrote = summary.dt > 0 && result->error.status != WEIR_BAD_INPUT;
    run_results run = {0};
    if (result->wrote && result->error.status != WEIR_INTERRUPTED && results_open(folder, &run, &result->error))
        measure_run(&run, finished, result->measures);
    results_close(&run);
}

/* ---- Child processes ---- */

enum { ENDED = -1 };

typedef struct dispatcher {
    const job_plan *plan;
    job_task *task;
    size_t workers, running;
    job_result *shared; /* memory that the children write their results to */
    pid_t *children;    /* by job: its process while it is under way, then ENDED until the other ranks have been told */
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
        crash_report_to(&result->error);
        state->task(state->plan, index, result);
        _exit(WEIR_OK);
    }
    if (child < 0)
        command_fail(&result->error, WEIR_FAILED, "cannot start a process: %s", strerror(errno));
    state->children[index] = child < 0 ? ENDED : child;
    state->running += child > 0;
}

static void collect_job(dispatcher *state, size_t index)
{
    int status;
    if (state->children[index] <= 0 || waitpid(state->children[index], &status, WNOHANG) <= 0)
        return;
    state->children[index] = ENDED;
    state->running--;
    weir_error *error = &state->shared[index].error;
    if (WIFSIGNALED(status))
        command_fail(error, WEIR_FAILED, "the run was ended by signal %d (%s)", WTERMSIG(status),
                     strsignal(WTERMSIG(status)));
    else if (WEXITSTATUS(status))
        command_fail(error, WEIR_FAILED, "the run's process exited with status %d", WEXITSTATUS(status));
    state->stopped |= error->status == WEIR_INTERRUPTED;
}

static void stop_jobs(dispatcher *state)
{
    state->stopped = true;
    for (size_t k = 0; k < state->plan->count; k++)
        if (state->children[k] > 0)
            kill(state->children[k], SIGTERM);
}

/* With NULL it waits for as long as it takes. */
static void await_signal(dispatcher *state, const struct timespec *longest)
{
    int number = sigtimedwait(&state->awaited, NULL, longest);
    if (number > 0 && number != SIGCHLD)
        stop_jobs(state);
    for (size_t k = 0; k < state->plan->count; k++)
        collect_job(state, k);
}

static void dispatch_here(dispatcher *state)
{
    for (size_t next = 0; state->running || (!state->stopped && next < state->plan->count);) {
        if (!state->stopped && next < state->plan->count && state->running < state->workers)
            start_job(state, next++);
        else
            await_signal(state, NULL);
    }
}

/* ---- Ranks ---- */

/* What a rank tells all others, fifty times a second. From these, each works out alike who takes the next job. */
typedef struct rank_status {
    size_t room;  /* for further jobs */
    size_t ended; /* a job, or SIZE_MAX */
    bool stopped;
    job_result result;
} rank_status;

static rank_status own_status(dispatcher *state)
{
    rank_status status = {.room = state->workers - state->running, .ended = SIZE_MAX, .stopped = state->stopped};
    for (size_t k = 0; k < state->plan->count && status.ended == SIZE_MAX; k++)
        if (state->children[k] == ENDED) {
            state->children[k] = 0;
            status.ended = k;
            status.result = state->shared[k];
        }
    return status;
}

static void dispatch_across(dispatcher *state, const communicator *ranks, weir_error *error)
{
    rank_status *all = new_array((size_t)ranks->size, sizeof *all);
    size_t next = 0, ended = 0;
    for (bool stopped = false; ended < next || (!stopped && next < state->plan->count);) {
        rank_status mine = own_status(state);
        if (!ranks->gather_all(&mine, all, sizeof mine, error))
            break;
        for (const rank_status *status = all; status < all + ranks->size; status++) {
            if (status->ended != SIZE_MAX)
                state->shared[status->ended] = status->result, ended++;
            if (status->stopped && !stopped)
                stop_jobs(state), stopped = true;
        }
        for (size_t turn = 0; turn < state->workers && !stopped; turn++)
            for (int rank = 0; rank < ranks->size && next < state->plan->count; rank++) {
                if (rank == ranks->rank && all[rank].room > turn)
                    start_job(state, next);
                next += all[rank].room > turn;
            }
        await_signal(state, &(struct timespec){.tv_nsec = 20000000});
    }
    if (state->running)
        stop_jobs(state);
    while (state->running)
        await_signal(state, NULL);
    free(all);
}

/* ---- For both ---- */

int jobs_sharing(int workers, size_t jobs)
{
    size_t most = (size_t)workers * (ranks_joined() ? (size_t)ranks_joined()->node_size : 1);
    return (int)(most < jobs ? most : jobs);
}

/* `results` may be NULL. */
static bool dispatch(const job_plan *plan, job_task *task, int workers, job_result *results, weir_error *error)
{
    size_t bytes = plan->count * sizeof *results;
    dispatcher state = {plan, task, (size_t)workers,
                        .shared = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0)};
    if (state.shared == MAP_FAILED)
        return command_fail(error, WEIR_FAILED, "no memory for the results: %s", strerror(errno));
    state.children = new_array(plan->count, sizeof *state.children);
    signal(SIGCHLD, SIG_DFL); /* if it was inherited as ignored, no child's end would be reported */
    sigemptyset(&state.awaited);
    sigaddset(&state.awaited, SIGCHLD);
    add_stop_signals(&state.awaited);
    sigprocmask(SIG_BLOCK, &state.awaited, &state.usual);
    if (ranks_joined())
        dispatch_across(&state, ranks_joined(), error);
    else
        dispatch_here(&state);
    if (state.stopped)
        command_fail(error, WEIR_INTERRUPTED, "interrupted: the same command with --resume goes on from here");
    else
        sigprocmask(SIG_SETMASK, &state.usual, NULL);
    if (results)
        memcpy(results, state.shared, bytes);
    munmap(state.shared, bytes);
    free(state.children);
    return error->status == WEIR_OK;
}

/* What the first rank asks of all. They run one program, so a task lies as far from job_run in each. */
typedef struct task_request {
    uintptr_t task;
    int workers;
} task_request;

static bool broadcast_request(const job_plan *plan, task_request *request, weir_error *error)
{
    bool same = ranks_share(phrase("%zu %s", plan->count, plan->folder), error);
    for (size_t k = 0; same && k < plan->count; k++)
        same = ranks_share_config(plan->jobs[k].config, error);
    task_request all[ranks_joined()->size];
    if (!same || !ranks_joined()->gather_all(request, all, sizeof *request, error))
        return false;
    *request = all[0];
    return true;
}

bool jobs_serve(const job_plan *plan)
{
    if (!ranks_silent())
        return true;
    weir_error error = {0};
    for (task_request request = {0};
         broadcast_request(plan, &request, &error);) // NOLINTNEXTLINE(performance-no-int-to-ptr)
        dispatch(plan, (job_task *)((uintptr_t)job_run + request.task), request.workers, NULL, &error);
    command_status(&error);
    return false;
}

bool jobs_dispatch(const job_plan *plan, job_task *task, int workers, job_result *results, weir_error *error)
{
    task_request request = {(uintptr_t)task - (uintptr_t)job_run, workers};
    return jobs_serve(plan) && (!ranks_joined() || broadcast_request(plan, &request, error)) &&
           dispatch(plan, task, workers, results, error);
}

/* Any trouble but bad input comes up again in the run, and becomes its row. */
bool jobs_prepare(const job_plan *plan, job_task *check, int workers, const output_folder *folder)
{
    job_result *results = new_array(plan->count, sizeof *results);
    bool good = jobs_dispatch(plan, check, workers, results, folder->error);
    for (size_t k = 0; good && k < plan->count; k++)
        if (results[k].error.status == WEIR_BAD_INPUT)
            good = command_fail(folder->error, WEIR_BAD_INPUT, "%s (in variant %s)", results[k].error.message,
                                plan->jobs[k].label);
    good = good && folder_claim(folder);
    /* If this is interrupted, --resume must not take the runs that it did not come to for its own. */
    for (size_t k = 0; good && plan->line->force && k < plan->count; k++)
        if (results[k].error.status == WEIR_OK) {
            unlink(phrase("%s/summary.json", job_folder(plan, k)));
            unlink(phrase("%s/checkpoint", job_folder(plan, k)));
        }
    free(results);
    return good;
}
