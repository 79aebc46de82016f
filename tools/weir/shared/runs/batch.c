/* A plan from its checks to its report. */
#include "shared/command/memory.h"
#include "shared/report/selection.h"
#include "shared/runs/jobs.h"

#include <sched.h>
#include <string.h>
#include <unistd.h>

const char *plan_title(const job_plan *plan)
{
    word_list files = plan->line->arguments;
    const char *title = basename(files.words[0]);
    for (size_t k = 1; k < files.count && k < 3; k++)
        title = phrase("%s, %s", title, basename(files.words[k]));
    return files.count > 3 ? phrase("%s and %zu more", title, files.count - 3) : title;
}

static int threads_for_each(int workers)
{
    cpu_set_t cores;
    int count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    return count > workers ? count / workers : 1;
}

static bool folders_are_free(const job_plan *plan, const output_folder *folder, const char *table)
{
    bool replace = plan->line->force || plan->line->resume;
    for (size_t k = 0; !replace && k < plan->count; k++)
        if (access(phrase("%s/config.ini", job_folder(plan, k)), F_OK) == 0)
            return command_fail(folder->error, WEIR_BAD_INPUT,
                                "%s holds earlier results: go on with --resume, replace them with --force, or choose "
                                "another folder with -o",
                                job_folder(plan, k));
    folder_rename(&(output_folder){folder->path, RUN_REPORT_RECORD, NULL}, "report.html", SECOND_REPORT);
    return folder_is_free(folder, replace, (const char *[]){table, "report.html", NULL});
}

void batch_run(const job_plan *plan, command_line *line, int workers, const char *table, batch_reporter *report,
               const void *options, weir_error *error)
{
    int sharing = jobs_sharing(workers, plan->count);
    if (sharing > 1 && !line->threads)
        line->threads = threads_for_each(sharing);
    line->renew = true;
    output_folder folder = {plan->folder, ".weir-report", error};
    g_autofree job_result *results = new_array(plan->count, sizeof *results);
    if (!jobs_serve(plan) || !folders_are_free(plan, &folder, table) ||
        !jobs_prepare(plan, job_check, workers, &folder) || !jobs_dispatch(plan, job_run, workers, results, error) ||
        !report(plan, results, &folder, options))
        return;
    command_say(WEIR_NOTE, "wrote %s/report.html", plan->folder);
    size_t failed = 0;
    for (size_t k = 0; k < plan->count; k++)
        failed += results[k].error.status != WEIR_OK;
    if (failed)
        command_fail(error, WEIR_FAILED, "%zu of %zu runs failed", failed, plan->count);
}
