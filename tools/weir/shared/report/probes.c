/* A run's probes, with the measurements that they are held against. */
#include "shared/report/probes.h"

#include "shared/command/command.h"
#include "shared/command/memory.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

static const char *quantity_of(const char *type, int dimension)
{
    static const char *const quantities[][2] = {{"pressure (Pa)", "pressure (Pa)"},
                                                {"velocity (m/s)", "velocity (m/s)"},
                                                {"height (m)", "height (m)"},
                                                {"front (m)", "front (m)"},
                                                {"force (N/m)", "force (N)"},
                                                {"torque (N m/m)", "torque (N m)"},
                                                {"flow (m2/s)", "flow (m3/s)"},
                                                {"volume (m2)", "volume (m3)"},
                                                {"position (m)", "position (m)"},
                                                {"angle (degrees)", "angle (degrees)"},
                                                {"solid_velocity (m/s)", "solid_velocity (m/s)"},
                                                {"tension (N/m)", "tension (N)"}};
    for (size_t k = 0; k < LENGTH(quantities); k++)
        if (strncmp(quantities[k][0], type, strlen(type)) == 0)
            return quantities[k][dimension - 2];
    return phrase("%s", type);
}

/* The variants of a comparison share their references, and their troubles. */
static void warn_once(const char *text)
{
    static GHashTable *said;
    if (!said)
        said = g_hash_table_new(g_str_hash, g_str_equal);
    if (g_hash_table_add(said, (char *)text))
        command_say(WEIR_WARNING, "%s", text);
}

static int by_time(const void *a, const void *b)
{
    double difference = ((const sample *)a)->time - ((const sample *)b)->time;
    return (difference > 0) - (difference < 0);
}

/* The axis that a heading such as "Fx [N]", "u_y" or "w" names, or -1. */
static int axis_named(const char *heading)
{
    size_t length = strcspn(heading, "[(");
    while (length && heading[length - 1] == ' ')
        length--;
    const char *letters = length == 1                                                 ? "xyzuvw"
                          : length == 2 || (length > 2 && heading[length - 2] == '_') ? "xyz"
                                                                                      : "";
    const char *found = *letters ? strchr(letters, tolower((unsigned char)heading[length - 1])) : NULL;
    return found ? (int)(found - letters) % 3 : -1;
}

static curve read_reference(const run_results *run, const char *probe, const char *path, int *axis)
{
    const char *key = phrase("probe.%s.reference", probe);
    const char *wanted = weir_config_get(run->config, phrase("%s_column", key));
    weir_error error = {0};
    weir_table *table = weir_table_read(path, &error);
    int column = table ? weir_table_column(table, wanted && *wanted ? wanted : "2", &error) : -1;
    double time_scale = results_setting(run, phrase("%s_time_scale", key), 1);
    double scale = results_setting(run, phrase("%s_scale", key), 1);
    double offset = results_setting(run, phrase("%s_offset", key), 0);
    curve reference = {0};
    for (size_t row = 0; column >= 0 && row < table->rows; row++) {
        const double *cells = &table->values[row * table->columns];
        curve_add(&reference, time_scale * cells[0], offset + scale * cells[column]);
    }
    if (reference.count) {
        qsort(reference.samples, reference.count, sizeof *reference.samples, by_time);
        *axis = axis_named(table->names[column]);
    } else {
        warn_once(phrase("probe %s is not scored: %s", probe, column < 0 ? error.message : "its reference is empty"));
    }
    if (table)
        weir_table_free(table);
    return reference;
}

static curve magnitude_of(const probe_trace *components, size_t count)
{
    curve magnitude = {0};
    for (size_t i = 0; i < components[0].simulated.count; i++) {
        double time = components[0].simulated.samples[i].time, length = 0;
        for (size_t k = 0; k < count; k++)
            length = hypot(length, curve_at(&components[k].simulated, time));
        curve_add(&magnitude, time, length);
    }
    return magnitude;
}

static void read_probe(const run_results *run, const char *name, const char *type, probe_list *probes)
{
    static const char *const endings[] = {"", "_x", "_y", "_z"};
    probe_trace trace = {.quantity = quantity_of(type, run->dimension), .error = NAN};
    size_t first = probes->count;
    for (int k = 0; k <= run->dimension; k++) {
        trace.name = phrase("%s%s", name, endings[k]);
        trace.simulated = results_curve(run, trace.name);
        trace.peaks = results_extremes(run, trace.name);
        if (isnan(trace.peaks.max))
            trace.peaks = curve_extremes(&trace.simulated);
        if (trace.simulated.count)
            APPEND(probes->traces, probes->count, trace);
        if (trace.simulated.count && k == 0)
            break;
    }
    const char *path = weir_config_get(run->config, phrase("probe.%s.reference", name));
    int axis = -1;
    size_t components = probes->count - first;
    /* The library has warned of a file that is missing. */
    curve reference =
        components && path && access(path, R_OK) == 0 ? read_reference(run, name, path, &axis) : (curve){0};
    if (!reference.count)
        return;
    size_t scored = components == 1 ? first : axis >= 0 && (size_t)axis < components ? first + axis : probes->count;
    if (scored == probes->count) {
        trace.name = name;
        trace.peaks = (extremes){NAN, NAN, NAN, NAN};
        trace.simulated = magnitude_of(&probes->traces[first], components);
        APPEND(probes->traces, probes->count, trace);
    }
    probes->traces[scored].source = phrase("%s", basename(path));
    probes->traces[scored].reference = reference;
    probes->traces[scored].error = curve_error(&probes->traces[scored].simulated, &reference);
}

probe_list probes_read(const run_results *run)
{
    probe_list probes = {0};
    word_list names = results_sections(run, "probe");
    for (size_t k = 0; run->series && k < names.count; k++) {
        const char *type = weir_config_get(run->config, phrase("probe.%s.type", names.words[k]));
        read_probe(run, names.words[k], type ? type : "pressure", &probes);
        if (g_strcmp0(type, "flow") == 0)
            read_probe(run, phrase("%s_total", names.words[k]), "volume", &probes);
    }
    free(names.words);
    names = results_sections(run, "spring");
    for (size_t k = 0; run->series && k < names.count; k++)
        read_probe(run, phrase("%s_tension", names.words[k]), "tension", &probes);
    free(names.words);
    return probes;
}

const char *probe_unit(const probe_trace *probe)
{
    const char *unit = strchr(probe->quantity, '(');
    return unit ? phrase("%.*s", (int)strcspn(unit + 1, ")"), unit + 1) : "";
}

const probe_trace *probes_find(const probe_list *probes, const char *name)
{
    for (size_t k = 0; k < probes->count; k++)
        if (strcmp(probes->traces[k].name, name) == 0)
            return &probes->traces[k];
    return NULL;
}

void probes_free(probe_list *probes)
{
    for (size_t k = 0; k < probes->count; k++) {
        free(probes->traces[k].simulated.samples);
        free(probes->traces[k].reference.samples);
    }
    free(probes->traces);
    *probes = (probe_list){0};
}
