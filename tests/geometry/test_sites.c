/* The sites that fill and cover the walls, against volumes and areas. */
#include "scenes.h"

#include <omp.h>

static const float spacing = 0.025f, depth = 0.075f;

static float kernel(float distance, int dimension)
{
    float q = fminf(distance / depth, 1);
    return (dimension == 2 ? 7 / M_PI : 21 / (2 * M_PI * depth)) / (depth * depth) * powf(1 - q, 4) * (1 + 4 * q);
}

/* A sum over the middles of cells is the integral of this: the kernel, less the midpoint rule's error. */
static float sampled_kernel(point offset, int dimension)
{
    float value = kernel(point_length(offset), dimension), step = spacing / 8, bend = 0;
    for (int side = 0; side < 2 * dimension; side++) {
        point unit = point_of(side / 2 == 0, side / 2 == 1, side / 2 == 2);
        bend += kernel(point_length(point_along(offset, unit, side % 2 ? step : -step)), dimension) - value;
    }
    return value - spacing * spacing / 24 * bend / (step * step);
}

/* Near any wall, the sites' kernel sum must be the kernel's integral over the solid. */
static void check_kernel_sums(const geometry *shapes, point low, point high, double margin)
{
    enum { STEPS = 10 };
    site_set fill = scene_fill(depth);
    int dimension = shapes->view.dimension, steps = dimension == 2 ? 4 * STEPS : STEPS, checked = 0;
    float step = depth / steps;
    for (int k = 0; checked < (dimension == 2 ? 60 : 20); k++) {
        point at = sample_point(k, low, high);
        float distance = side_at(at, 1).wall.distance;
        if (distance < 0.3f * spacing || distance > spacing)
            continue;
        double sum = 0, integral = 0;
        for (size_t site = 0; site < fill.count; site++)
            sum +=
                fill.sites[site].volume * kernel(point_distance(user_point(fill.sites[site].position), at), dimension);
        for (int cell = 0; cell < (int)pow(2 * steps, dimension); cell++) {
            int x = cell % (2 * steps), y = cell / (2 * steps) % (2 * steps), z = cell / (4 * steps * steps);
            point offset =
                point_scale(point_of(x - steps + 0.5f, y - steps + 0.5f, dimension == 2 ? 0 : z - steps + 0.5f), step);
            float weight = sampled_kernel(offset, dimension) * powf(step, dimension);
            if (weight != 0)
                integral += weight * float_within(0.5f - side_at(point_add(at, offset), 1).wall.distance / step, 0, 1);
        }
        if (fabs(sum - integral) > margin)
            fail_msg("at (%g, %g, %g) the sum is %g, not %g", at.x, at.y, at.z, sum, integral);
        checked++;
    }
}

static void a_box_tank_continues_the_lattice_of_its_water(void **state)
{
    (void)state;
    for (int dimension = 2; dimension <= 3; dimension++) {
        open_scene(dimension, spacing, dimension == 2 ? DROP_2D UNIT_TANK_2D : DROP_3D UNIT_TANK_3D);
        site_set fill = scene_fill(2 * spacing);
        size_t corners_cut = dimension == 2 ? 4 : 12 * 40 + 8 * 4; /* cells whose middle is too deep */
        assert_int_equal(fill.count, (size_t)(pow(44, dimension) - pow(40, dimension)) - corners_cut);
        for (const wall_site *site = fill.sites; site < fill.sites + fill.count; site++) {
            point at = site->position;
            assert_near(remainder(at.x / spacing - 0.5, 1), 0, 1e-4);
            assert_near(remainder(at.y / spacing - 0.5, 1), 0, 1e-4);
            assert_near(site->volume / pow(spacing, dimension), 1, 1e-4);
            assert_near(site->depth, distance_to_box(at, point_of(0.5f, 0.5f, 0.5f)), 1e-6);
            assert_near(distance_to_box(point_along(at, site->normal, site->depth), point_of(0.5f, 0.5f, 0.5f)), 0,
                        1e-6);
        }
    }
}

static void open_faces_have_no_sites(void **state)
{
    (void)state;
    open_scene(2, spacing, DROP_2D UNIT_TANK_2D "open = +y\n");
    assert_int_equal(scene_fill(spacing).count, 3 * 40 + 2);
    assert_int_equal(scene_cover(spacing, 0).count, 3 * 40);
}

static void small_solids_are_filled_to_their_volume(void **state)
{
    (void)state;
    const struct {
        int dimension;
        const char *keys;
        double volume, area;
    } solids[] = {
        {2, "min = 0 0\nmax = 0.333 0.111\nrotate = 17\n", 0.333 * 0.111, 0.888},
        {2, "shape = sphere\ncenter = 0.01 0\nradius = 0.13\n", M_PI * 0.13 * 0.13, M_PI * 0.26},
        {2, "shape = polygon\npoints = 0 0, 0.4 0, 0 0.3\n", 0.06, 1.2},
        {3, "min = 0 0 0\nmax = 0.21 0.04 0.3\nrotate = 5 25 45\n", 0.00252, 2 * (0.0084 + 0.012 + 0.063)},
        {3, "shape = sphere\ncenter = 0 0.01 0\nradius = 0.13\n", 4 * M_PI / 3 * pow(0.13, 3), 4 * M_PI * 0.13 * 0.13},
        {3, "shape = cylinder\nfrom = 0 0 0\nto = 0.1 0.2 0.2\nradius = 0.1\n", M_PI * 0.003, M_PI * 0.08},
    };
    for (size_t k = 0; k < sizeof solids / sizeof *solids; k++) {
        open_scene(solids[k].dimension, spacing,
                   formatted("%s[solid.a]\n%s", solids[k].dimension == 2 ? DROP_2D : DROP_3D, solids[k].keys));
        site_set fill = scene_fill(6 * spacing), cover = scene_cover(spacing, 0.005);
        assert_near(fill.volume / solids[k].volume, 1, 0.005);
        assert_near(scene_cover(spacing, 0).volume / spacing / solids[k].area, 1, 0.005);
        for (const wall_site *site = fill.sites; site < fill.sites + fill.count; site++) {
            if (!site->side) /* in a thin wall it looks to its own side, which may be the farther */
                assert_near(side_at(site->position, 1).wall.distance, -site->depth, 0.05 * spacing);
            assert_near(side_at(point_along(site->position, site->normal, site->depth), 1).wall.distance, 0,
                        0.05 * spacing);
        }
        for (const wall_site *site = cover.sites; site < cover.sites + cover.count; site++)
            assert_near(side_at(point_along(site->position, site->normal, 0.005f), 1).wall.distance, 0, 1e-5);
    }
}

static void kernel_sums_are_whole_beside_slopes_and_curves(void **state)
{
    (void)state;
    check_kernel_sums(open_scene(2, spacing,
                                 DROP_2D UNIT_TANK_2D "[solid.a]\nshape = polygon\npoints = 0.21 0, 0.5 0, 0.37 0.13\n"
                                                      "[solid.b]\nshape = sphere\ncenter = 0.8 0\nradius = 0.11\n"),
                      point_of(0.15f, 0, 0), point_of(1, 0.2f, 0), 0.015);
    check_kernel_sums(open_scene(2, spacing, DROP_2D "[tank]\nmin = 0 0\nmax = 0.311 0.162\nrotate = 10\n"),
                      point_of(0, 0, 0), point_of(0.3f, 0.2f, 0), 0.015);
    check_kernel_sums(open_scene(3, spacing, DROP_3D "[tank]\nshape = sphere\ncenter = 0 0 0\nradius = 0.2\n"),
                      point_of(-0.2f, -0.2f, -0.2f), point_of(0.2f, 0.2f, 0.2f), 0.015);
    check_kernel_sums(
        open_scene(3, spacing,
                   DROP_3D
                   "[tank]\nmin = 0 0 0\nmax = 0.4 0.4 0.4\n"
                   "[solid.a]\nmin = -0.1 -0.1 -0.1\nmax = 0.1 0.1 0.1\nrotate = 10 20 30\ntranslate = 0.2 0 0.2\n"),
        point_of(0.05f, 0, 0.05f), point_of(0.35f, 0.1f, 0.35f), 0.015);
}

static void overlapping_solids_count_once(void **state)
{
    (void)state;
    open_scene(2, spacing,
               DROP_2D "[solid.a]\nmin = 0 0\nmax = 0.31 0.11\n[solid.b]\nmin = 0.1 -0.1\nmax = 0.22 0.3\n"
                       "[solid.again]\nmin = 0 0\nmax = 0.31 0.11\n");
    assert_near(scene_fill(6 * spacing).volume, 0.31 * 0.11 + 0.12 * 0.29, 1e-4);
    assert_near(scene_cover(spacing, 0).volume / spacing, 2 * (0.31 + 0.4), 0.002);
}

static void buried_faces_are_not_covered(void **state)
{
    (void)state;
    open_scene(3, spacing, DROP_3D UNIT_TANK_3D "[solid.a]\nmin = 0.4 0 0.3\nmax = 0.6 0.2 0.7\n");
    site_set cover = scene_cover(spacing, 0);
    assert_near(cover.volume / spacing, 6 + 0.2 * 1.2, 0.005);
    assert_int_equal(cover.count, 6 * 40 * 40 + 8 * 48);
    for (const wall_site *site = cover.sites; site < cover.sites + cover.count; site++)
        assert_true(side_at(user_point(point_along(site->position, site->normal, 0.002f)), 1).wall.distance > 0);
}

static void a_rectangle_is_covered_by_a_grid(void **state)
{
    (void)state;
    open_scene(3, spacing, DROP_3D "[solid.a]\nmin = 0 0 0\nmax = 0.3 0.2 0.125\nrotate = 0 0 30\n");
    site_set cover = scene_cover(spacing, spacing / 2);
    assert_int_equal(cover.count, 2 * (12 * 8 + 12 * 5 + 8 * 5));
    for (const wall_site *site = cover.sites; site < cover.sites + cover.count; site++) {
        point cell = point_scale(turned_about_z(site->position, -30), 1 / spacing);
        assert_point(point_of(remainderf(cell.x - 0.5f, 1), remainderf(cell.y - 0.5f, 1), remainderf(cell.z - 0.5f, 1)),
                     0, 0, 0, 0.02);
    }
}

static void a_sphere_is_covered_without_gaps_or_clumps(void **state)
{
    (void)state;
    open_scene(3, spacing, DROP_3D "[solid.a]\nshape = sphere\ncenter = 0 0 0\nradius = 0.2\n");
    site_set cover = scene_cover(spacing, 0);
    assert_near(cover.count, 4 * M_PI * 64, 2);
    for (size_t k = 1; k < cover.count; k++) {
        point anywhere = point_scale(point_unit(sample_point((int)k, point_of(-1, -1, -1), point_of(1, 1, 1))), 0.2f);
        float gap = 1, closest = 1;
        for (size_t other = 0; other < cover.count; other++) {
            gap = fminf(gap, point_distance(anywhere, cover.sites[other].position));
            if (other != k)
                closest = fminf(closest, point_distance(cover.sites[k].position, cover.sites[other].position));
        }
        assert_between(gap / spacing, 0, 1);
        assert_between(closest / spacing, 0.4, 1.3);
    }
}

static double volume_in_period(site_set set)
{
    double volume = 0;
    for (const wall_site *site = set.sites; site < set.sites + set.count; site++)
        volume += fabsf(site->position.x - 0.001f) < 0.5f ? site->volume : 0;
    return volume;
}

static void sites_go_on_past_periodic_faces(void **state)
{
    (void)state;
    open_scene(3, spacing,
               "periodic = x z\n" DROP_3D "[tank]\nmin = 0 0 0\nmax = 0.5 0.5 0.1\nlid = +y\nlid_velocity = 1 0 0\n");
    for (int kind = 0; kind < 2; kind++) {
        site_set set = kind ? scene_cover(spacing, 0) : scene_fill(spacing);
        assert_int_equal(set.count, 2 * (20 + 16) * (4 + 16));
        for (const wall_site *site = set.sites; site < set.sites + set.count; site++)
            assert_int_equal(site->lid, site->position.y > 0);
    }
    open_scene(2, spacing,
               "periodic = x y\n" DROP_2D UNIT_TANK_2D "[solid.a]\nshape = sphere\ncenter = 0.03 0.5\nradius = 0.1\n");
    assert_near(volume_in_period(scene_fill(5 * spacing)) / (M_PI * 0.01), 1, 0.005);
    assert_near(volume_in_period(scene_cover(spacing, 0)) / spacing / (M_PI * 0.2), 1, 0.005);
}

static void a_moving_solid_buries_nothing(void **state)
{
    (void)state;
    open_scene(2, spacing, DROP_2D UNIT_TANK_2D "[solid.piston]\nmin = 0 0\nmax = 0.1 1\nvelocity = 0.1 0\n");
    assert_near(scene_cover(spacing, 0).volume / spacing, 4 + 2.2, 1e-4);
}

static void threads_change_no_bit(void **state)
{
    (void)state;
    open_scene(3, spacing, DROP_3D "[tank]\nshape = sphere\ncenter = 0 0 0\nradius = 0.3\n");
    site_set one = scene_fill(spacing);
    omp_set_num_threads(3);
    site_set several = scene_fill(spacing);
    omp_set_num_threads(1);
    assert_int_equal(one.count, several.count);
    assert_memory_equal(one.sites, several.sites, one.count * sizeof *one.sites);
}

static void too_many_sites_are_refused_before_they_are_made(void **state)
{
    (void)state;
    geometry *shapes = open_scene(3, 0.001, DROP_3D "[tank]\nmin = 0 0 0\nmax = 100 100 100\n");
    weir_error filling = {0}, covering = {0};
    assert_null(geometry_fill(shapes, &single_rank, 0.002, &filling).items);
    assert_contains(filling.message, "about 1.2e+11 particles");
    assert_null(geometry_cover(shapes, &single_rank, 0.001, 0, &covering).items);
    assert_int_equal(covering.status, WEIR_BAD_INPUT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_tank_continues_the_lattice_of_its_water),
        cmocka_unit_test(open_faces_have_no_sites),
        cmocka_unit_test(small_solids_are_filled_to_their_volume),
        cmocka_unit_test(kernel_sums_are_whole_beside_slopes_and_curves),
        cmocka_unit_test(overlapping_solids_count_once),
        cmocka_unit_test(buried_faces_are_not_covered),
        cmocka_unit_test(a_rectangle_is_covered_by_a_grid),
        cmocka_unit_test(a_sphere_is_covered_without_gaps_or_clumps),
        cmocka_unit_test(sites_go_on_past_periodic_faces),
        cmocka_unit_test(a_moving_solid_buries_nothing),
        cmocka_unit_test(threads_change_no_bit),
        cmocka_unit_test(too_many_sites_are_refused_before_they_are_made),
    };
    return cmocka_run_group_tests(tests, NULL, close_scene);
}
