/* The output folder of one run, read back. */
#include "shared/report/results.h"

#include "shared/command/command.h"
#include "shared/command/memory.h"

#include <string.h>
#include <unistd.h>

static void choose_axes(run_results *run)
{
    const char *gravity = weir_config_get(run->config, "simulation.gravity");
    const char *periodic = weir_config_get(run->config, "simulation.periodic");
    int up = 1;
    double pull = 0;
    for (int axis = 0; gravity && axis < run->dimension; axis++) {
        char *end;
        double component = strtod(gravity + strspn(gravity, ", "), &end);
        gravity = end;
        /* Along a periodic axis gravity drives a flow, and nothing falls. */
        if (fabs(component) > fabs(pull) && !(periodic && strchr(periodic, "xyz"[axis]))) {
            up = axis;
            pull = component;
        }
    }
    run->axes[1] = scaled((point){up == 0, up == 1, up == 2}, pull > 0 ? -1 : 1);
    run->axes[2] = up == 2 ? (point){0, -run->axes[1].z, 0} : (point){0, 0, 1};
    run->axes[0] = outer(run->axes[1], run->axes[2]);
}

static bool read_list(const char *folder, const char *name, frame_list *list, weir_error *error)
{
    return access(phrase("%s/%s", folder, name), F_OK) != 0 || frame_list_read(folder, name, list, error);
}

static void list_sections(run_results *run)
{
    const char *title = "";
    for (size_t k = 0, count = weir_config_count(run->config); k < count; k++) {
        const char *key = weir_config_key(run->config, k);
        size_t length = (size_t)(strrchr(key, '.') - key);
        if (strlen(title) == length && strncmp(title, key, length) == 0)
            continue;
        title = lasting(g_strndup(key, length));
        if (weir_config_get(run->config, phrase("%s.enabled", title))) /* only one that is left out keeps this key */
            continue;
        APPEND(run->sections.words, run->sections.count, title);
        run->has_tank |= strcmp(title, "tank") == 0;
    }
}

bool results_open(const char *folder, run_results *run, weir_error *error)
{
    *run = (run_results){.folder = folder};
    const char *path = phrase("%s/config.ini", folder);
    if (access(path, F_OK) != 0)
        return command_fail(error, WEIR_BAD_INPUT, "%s is not the output folder of a run: it has no config.ini",
                            folder);
    if (!(run->config = weir_config_read(path, error)))
        return false;
    run->dimension = results_setting(run, "simulation.dimension", 3) == 2 ? 2 : 3;
    run->spacing = results_setting(run, "simulation.spacing", NAN);
    if (!(run->spacing > 0 && isfinite(run->spacing)))
        return command_fail(error, WEIR_BAD_INPUT, "%s gives no spacing", path);
    list_sections(run);
    choose_axes(run);
    run->series = weir_table_read(phrase("%s/series.csv", folder), &(weir_error){0});
    run->summary = json_load_file(phrase("%s/summary.json", folder), 0, NULL);
    return read_list(folder, "fluid.pvd", &run->fluid, error) && read_list(folder, "walls.pvd", &run->walls, error);
}

bool results_open_frames(const char *folder, run_results *run, weir_error *error)
{
    return results_open(folder, run, error) &&
           (run->fluid.count || command_fail(error, WEIR_BAD_INPUT, "%s holds no frames", folder));
}

void results_close(run_results *run)
{
    if (run->config)
        weir_config_free(run->config);
    if (run->series)
        weir_table_free(run->series);
    json_decref(run->summary);
    free(run->sections.words);
    free(run->fluid.entries);
    free(run->walls.entries);
    *run = (run_results){0};
}

double results_setting(const run_results *run, const char *key, double fallback)
{
    const char *text = weir_config_get(run->config, key);
    return text ? strtod(text, NULL) : fallback;
}

point next_point(const char **text, int dimension, point otherwise)
{
    double along[3] = {otherwise.x, otherwise.y, otherwise.z};
    for (int axis = 0; axis < dimension; axis++) {
        char *end;
        const char *start = *text + strspn(*text, ", ");
        double number = strtod(start, &end);
        if (end == start)
            break;
        along[axis] = number, *text = end;
    }
    return (point){along[0], along[1], along[2]};
}

point results_point(const run_results *run, const char *key, point otherwise)
{
    const char *text = weir_config_get(run->config, key);
    return text ? next_point(&text, run->dimension, otherwise) : otherwise;
}

static double number_in(const json_t *object, const char *key)
{
    const json_t *member = json_object_get(object, key);
    return json_is_number(member) ? json_number_value(member) : NAN;
}

double results_summary(const run_results *run, const char *key)
{
    return number_in(run->summary, key);
}

double results_seconds(const run_results *run, const char *stage)
{
    return number_in(json_object_get(run->summary, "seconds"), stage);
}

double results_probe(const run_results *run, const char *column, const char *key)
{
    return number_in(json_object_get(json_object_get(run->summary, "probes"), column), key);
}

extremes results_extremes(const run_results *run, const char *column)
{
    return (extremes){results_probe(run, column, "min"), results_probe(run, column, "min_time"),
                      results_probe(run, column, "max"), results_probe(run, column, "max_time")};
}

word_list results_sections(const run_results *run, const char *kind)
{
    word_list names = {0};
    size_t length = strlen(kind);
    for (size_t k = 0; k < run->sections.count; k++)
        if (strncmp(run->sections.words[k], kind, length) == 0 && run->sections.words[k][length] == '.')
            APPEND(names.words, names.count, run->sections.words[k] + length + 1);
    return names;
}

bool results_finished(const run_results *run)
{
    return g_strcmp0(json_string_value(json_object_get(run->summary, "status")), "finished") == 0;
}

curve results_curve(const run_results *run, const char *column)
{
    const weir_table *series = run->series;
    curve line = {0};
    const char *guarded = phrase("'%s", column); /* as a name is written that would start a formula */
    size_t index = 0;
    while (series && index < series->columns && strcmp(series->names[index], column) != 0 &&
           strcmp(series->names[index], guarded) != 0)
        index++;
    for (size_t row = 0; series && index < series->columns && row < series->rows; row++)
        curve_add(&line, series->values[row * series->columns], series->values[row * series->columns + index]);
    return line;
}

curve results_energy(const run_results *run)
{
    curve kinetic = results_curve(run, "kinetic_energy"), potential = results_curve(run, "potential_energy");
    curve energy = {0};
    double initial = 0;
    for (size_t i = 0; i < kinetic.count; i++) {
        double total = kinetic.samples[i].value + curve_at(&potential, kinetic.samples[i].time);
        initial = i == 0 ? total : initial;
        if (initial > 0)
            curve_add(&energy, kinetic.samples[i].time, total / initial);
    }
    free(kinetic.samples);
    free(potential.samples);
    return energy;
}

bool results_walls(const run_results *run, double time, frame *walls, weir_error *error)
{
    *walls = (frame){0};
    if (!run->walls.count)
        return true;
    const char *path = run->walls.entries[frame_nearest(&run->walls, time)].path;
    if (!frame_read(path, walls, error))
        return false;
    bool sound = walls->count == walls->cells * (size_t)run->dimension;
    for (size_t i = 0; i < walls->count; i++)
        sound &= isfinite(norm(walls->points[i]));
    if (!sound)
        frame_free(walls);
    return sound || command_fail(error, WEIR_BAD_INPUT, "%s does not hold the walls of this run", path);
}

bool results_tank(const run_results *run, bounds *box)
{
    const char *turn = weir_config_get(run->config, "tank.rotate");
    if (!run->has_tank || g_strcmp0(weir_config_get(run->config, "tank.shape"), "box") != 0 ||
        g_strcmp0(weir_config_get(run->config, "tank.fit"), "none") != 0 || (turn && turn[strspn(turn, "-0 ")]))
        return false;
    point size = results_point(run, "tank.scale", (point){1, 1, 1}),
          shift = results_point(run, "tank.translate", (point){0});
    *box = NO_BOUNDS;
    for (int end = 0; end < 2; end++) {
        point at = results_point(run, end ? "tank.max" : "tank.min", (point){0});
        enclose(box, plus((point){size.x * at.x, size.y * at.y, size.z * at.z}, shift));
    }
    return true;
}

point results_upright(const run_results *run, point position)
{
    return (point){inner(position, run->axes[0]), inner(position, run->axes[1]), inner(position, run->axes[2])};
}
