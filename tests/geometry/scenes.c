#include "scenes.h"
#include "plugins/catalog.h"

#include <stdlib.h>
#include <string.h>

static struct {
    weir_case *description;
    geometry *shapes;
    void *arrays[16];
    size_t array_count;
    char warnings[8192];
} scene;

int close_scene(void **state)
{
    (void)state;
    geometry_free(scene.shapes);
    case_free(scene.description);
    while (scene.array_count > 0)
        free(scene.arrays[--scene.array_count]);
    memset(&scene, 0, sizeof scene);
    return 0;
}

static void keep(void *array)
{
    assert_true(scene.array_count < sizeof scene.arrays / sizeof *scene.arrays);
    scene.arrays[scene.array_count++] = array;
}

static void note_warning(void *user, weir_level level, const char *text)
{
    (void)user, (void)level;
    size_t length = strlen(scene.warnings);
    snprintf(scene.warnings + length, sizeof scene.warnings - length, "%s\n", text);
}

static bool try_scene(int dimension, double spacing, const char *text, weir_error *error)
{
    close_scene(NULL);
    weir_log log = {note_warning, NULL};
    const char *whole =
        formatted("[simulation]\ndimension = %d\nspacing = %.17g\nduration = 2\n%s", dimension, spacing, text);
    weir_config *config = weir_config_read(write_scratch("scene.ini", whole), error);
    scene.description = config ? case_create(config, NULL, log, error) : NULL;
    weir_config_free(config);
    scene.shapes = scene.description ? geometry_create(scene.description, log, error) : NULL;
    return scene.shapes != NULL;
}

geometry *open_scene(int dimension, double spacing, const char *text)
{
    weir_error error = {0};
    if (!try_scene(dimension, spacing, text, &error))
        fail_msg("%s", error.message);
    return scene.shapes;
}

const char *scene_refusal(int dimension, double spacing, const char *text)
{
    weir_error error = {0};
    water_lattice water;
    if (try_scene(dimension, spacing, text, &error) && geometry_water(scene.shapes, &single_rank, &water, &error))
        fail_msg("this was accepted:\n%s\n%s", text, scene.warnings);
    assert_int_equal(error.status, WEIR_BAD_INPUT);
    return formatted("%s", error.message);
}

const char *scene_warnings(void)
{
    return scene.warnings;
}

water_lattice scene_water(void)
{
    weir_error error = {0};
    water_lattice water;
    if (!geometry_water(scene.shapes, &single_rank, &water, &error))
        fail_msg("%s", error.message);
    keep(water.sites);
    return water;
}

static site_set summed(site_list list, const weir_error *error)
{
    site_set set = {list.items, list.count, 0};
    keep(set.sites);
    if (has_failed(error))
        fail_msg("%s", error->message);
    for (size_t k = 0; k < set.count; k++)
        set.volume += set.sites[k].side < 0 ? 0 : set.sites[k].volume; /* a thin wall has sites for each side */
    return set;
}

site_set scene_fill(double depth)
{
    weir_error error = {0};
    return summed(geometry_fill(scene.shapes, &single_rank, depth, &error), &error);
}

site_set scene_cover(double spacing, double depth)
{
    weir_error error = {0};
    return summed(geometry_cover(scene.shapes, &single_rank, spacing, depth, &error), &error);
}

point scene_point(double x, double y, double z)
{
    const double *origin = scene.shapes->origin;
    return point_of(x - origin[0], y - origin[1], z - origin[2]);
}

point user_point(point at)
{
    return point_subtract(at, scene_point(0, 0, 0));
}

wall_side side_at(point user, float reach)
{
    return walls_side(&scene.shapes->view, scene_point(user.x, user.y, user.z), reach);
}

point sample_point(int index, point low, point high)
{
    point size = point_subtract(high, low);
    return point_add(low, point_of(size.x * fmod(0.5 + 0.8191725134 * index, 1),
                                   size.y * fmod(0.5 + 0.6710436067 * index, 1),
                                   size.z * fmod(0.5 + 0.5497004779 * index, 1)));
}

float distance_to_box(point at, point half)
{
    point out = point_of(fabsf(at.x) - half.x, fabsf(at.y) - half.y, fabsf(at.z) - half.z);
    return point_length(point_of(fmaxf(out.x, 0), fmaxf(out.y, 0), fmaxf(out.z, 0))) +
           fminf(fmaxf(out.x, fmaxf(out.y, out.z)), 0);
}

point turned_about_z(point at, double degrees)
{
    double cosine = cos(degrees * M_PI / 180), sine = sin(degrees * M_PI / 180);
    return point_of(cosine * at.x - sine * at.y, sine * at.x + cosine * at.y, at.z);
}
