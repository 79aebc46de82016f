/* summary.json: how a run ended, its counts and its costs. */
#include "output/summary.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Of this process. getrusage would also count the program that started it. */
static int64_t peak_memory_bytes(void)
{
    FILE *status = fopen("/proc/self/status", "re");
    if (!status)
        return 0;
    int64_t kilobytes = 0;
    for (char line[256]; fgets(line, sizeof line, status);)
        if (strncmp(line, "VmHWM:", 6) == 0)
            kilobytes = strtoll(line + 6, NULL, 10);
    fclose(status);
    return 1024 * kilobytes;
}

/* A path need not be UTF-8 and JSON has to be, so bytes beyond ASCII become question marks. */
static void write_text(FILE *file, const char *key, const char *text)
{
    fprintf(file, "  \"%s\": \"", key);
    for (const unsigned char *letter = (const unsigned char *)text; *letter; letter++)
        fprintf(file, *letter < ' ' || strchr("\"\\", *letter) ? "\\u%04x" : "%c", *letter < 128 ? *letter : '?');
    fputs("\",\n", file);
}

static void write_counts(FILE *file, const weir_summary *summary)
{
    const struct {
        const char *key;
        int64_t value;
    } counts[] = {{"dimension", summary->dimension},
                  {"ranks", summary->ranks},
                  {"threads", summary->threads},
                  {"particles", summary->particles},
                  {"boundary_particles", summary->boundary_particles},
                  {"left_out", summary->left_out},
                  {"steps", summary->steps},
                  {"rebuilds", summary->rebuilds},
                  {"iterations", summary->iterations},
                  {"unconverged", summary->unconverged},
                  {"penetrated", summary->penetrated},
                  {"corrected", summary->corrected},
                  {"removed", summary->removed},
                  {"peak_memory_bytes", peak_memory_bytes()},
                  {"device_memory_bytes", summary->memory_bytes}};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        fprintf(file, "  \"%s\": %" PRId64 ",\n", counts[i].key, counts[i].value);
}

bool summary_write(const output_folder *folder, const weir_summary *summary, halo_traffic halo, weir_error *outcome)
{
    FILE *file = file_begin(folder, SUMMARY_FILE, outcome);
    if (!file)
        return false;
    fputs("{\n", file);
    bool failed = outcome->status != WEIR_OK && outcome->status != WEIR_INTERRUPTED;
    write_text(file, "status", failed ? "failed" : outcome->status == WEIR_OK ? "finished" : "interrupted");
    if (failed)
        write_text(file, "message", outcome->message);
    write_text(file, "version", weir_version());
    write_text(file, "device", summary->device);
    write_text(file, "instruction_set", summary->instruction_set);
    write_counts(file, summary);
    if (summary->ranks > 1 && halo.steps > 0)
        fprintf(file, "  \"halo_bytes_per_step\": %.9g,\n  \"halo_messages_per_step\": %.9g,\n",
                halo.bytes / halo.steps, halo.messages / halo.steps);
    fprintf(file,
            "  \"simulated_time\": %.15g,\n  \"particle_steps_per_second\": %.9g,\n  \"seconds\": {\n"
            "    \"setup\": %.9g,\n    \"stepping\": %.9g,\n    \"output\": %.9g,\n    \"neighbours\": %.9g,\n"
            "    \"boundary\": %.9g,\n    \"smoothing\": %.9g,\n    \"solver\": %.9g\n  }\n}\n",
            summary->time, summary->stepping_seconds > 0 ? summary->particle_steps / summary->stepping_seconds : 0,
            summary->setup_seconds, summary->stepping_seconds, summary->output_seconds, summary->neighbours_seconds,
            summary->boundary_seconds, summary->smoothing_seconds, summary->solver_seconds);
    return file_commit(folder, SUMMARY_FILE, file, outcome);
}
