/* Moving walls: where they are, how fast they go, and what they sweep. */
#include "scenes.h"

#include <stdlib.h>

#define PADDLE_2D DROP_2D "[solid.paddle]\nmin = -0.1 0\nmax = 0.1 1\n"
#define TUMBLER                                                                                                        \
    DROP_3D "[solid.a]\nmin = 0 0 0\nmax = 0.4 0.2 0.3\nvelocity = 0.1 0 0\namplitude = 0 0.2 0.1\n"                   \
            "angular_velocity = 20\nangular_amplitude = 35\nperiod = 1.3\nphase = 40\naxis = 1 2 3\npivot = 0.5 0 0\n"

static const double spacing = 0.02;

static void a_turn_is_anticlockwise_about_the_pivot_and_then_shifted(void **state)
{
    (void)state;
    geometry *shapes = open_scene(2, spacing, PADDLE_2D "angular_velocity = 90\npivot = 0 0\nvelocity = 0 2\n");
    assert_true(shapes->moves);
    geometry_pose(shapes, 1);
    point tip = body_place(shapes->view.bodies, point_of(0, 1, 0));
    assert_point(tip, -1, 2, 0, 1e-6);
    assert_point(body_velocity(shapes->view.bodies, tip, 0), 0, 2 - M_PI / 2, 0, 1e-6);
    assert_point(body_acceleration(shapes->view.bodies, tip), M_PI * M_PI / 4, 0, 0, 1e-5);
    wall_measure wall = side_at(point_of(-0.5f, 2.13f, 0), 0.1f).wall;
    assert_near(wall.distance, 0.03, 1e-6);
    assert_point(wall.normal, 0, 1, 0, 1e-6);
}

static void the_automatic_pivot_is_the_middle(void **state)
{
    (void)state;
    geometry *shapes =
        open_scene(3, spacing, DROP_3D "[tank]\nmin = 0 0 0\nmax = 2 1 4\nangular_velocity = 90\naxis = +x\n");
    geometry_pose(shapes, 1);
    assert_point(user_point(body_place(shapes->view.bodies, scene_point(0, 1, 2))), 0, 0.5, 2.5, 1e-6);
}

#define ROLL "angular_amplitude = 4\nperiod = 1.3\nphase = 90\n"
#define BAFFLED UNIT_TANK_2D ROLL "[water.pool]\nmin = 0 0\nmax = 1 0.3\n[solid.baffle]\nmin = 0.48 0\nmax = 0.52 0.2\n"

static void a_baffle_stays_put_in_its_tank(void **state)
{
    (void)state;
    const char *ways[] = {BAFFLED ROLL, BAFFLED "on = tank\n",
                          BAFFLED "on = cap\n[solid.cap]\nmin = 0.4 0.2\nmax = 0.6 0.24\non = tank\n"};
    for (size_t k = 0; k < sizeof ways / sizeof *ways; k++) {
        geometry *shapes = open_scene(2, spacing, ways[k]);
        geometry_pose(shapes, 0.65);
        point foot = turned_about_z(point_of(0, -0.5f, 0), -8);
        assert_point(body_place(&shapes->view.bodies[1], scene_point(0.5, 0, 0)), foot.x, foot.y, 0, 1e-6);
    }
}

static void a_solid_moves_in_one_way_only(void **state)
{
    (void)state;
    assert_contains(scene_refusal(2, spacing, BAFFLED ROLL "on = tank\n"), "solid.baffle.on");
    assert_contains(scene_refusal(2, spacing, BAFFLED "on = baffle\n"), "solid.baffle.on");
    assert_contains(scene_refusal(2, spacing, BAFFLED "on = tnak\n"), "did you mean tank");
}

static point placed(geometry *shapes, point stored, double time)
{
    geometry_pose(shapes, time);
    return body_place(shapes->view.bodies, stored);
}

static void velocity_and_acceleration_are_the_derivatives_of_the_pose(void **state)
{
    (void)state;
    geometry *shapes = open_scene(3, spacing, TUMBLER);
    const float step = 0.005f;
    for (int k = 1; k < 40; k++) {
        point stored = sample_point(k, point_of(0, 0, 0), point_of(0.4f, 0.2f, 0.3f));
        point before = placed(shapes, stored, 0.05 * k - step), after = placed(shapes, stored, 0.05 * k + step);
        point now = placed(shapes, stored, 0.05 * k);
        point slope = point_scale(point_subtract(after, before), 0.5f / step);
        point bend = point_scale(point_along(point_add(after, before), now, -2), 1 / (step * step));
        assert_near(point_distance(body_velocity(shapes->view.bodies, now, 0), slope), 0, 1e-3);
        assert_near(point_distance(body_acceleration(shapes->view.bodies, now), bend), 0, 0.02);
        assert_near(point_distance(body_stored(shapes->view.bodies, now), stored), 0, 1e-6);
    }
}

static void travel_speed_and_sweep_bound_the_motion(void **state)
{
    (void)state;
    geometry *shapes = open_scene(3, spacing, TUMBLER);
    site_set fill = scene_cover(0.1, 0);
    double top_speed = 0;
    for (int k = 0; k < 100; k++)
        for (const wall_site *site = fill.sites; site < fill.sites + fill.count; site++) {
            point start = placed(shapes, site->position, 0.3);
            geometry_take_reference(shapes);
            point now = placed(shapes, site->position, 0.02 * k);
            assert_between(point_distance(start, now), 0, geometry_travel(shapes) + 1e-6);
            assert_between(now.x, shapes->scene.low.x, shapes->scene.high.x);
            assert_between(now.y, shapes->scene.low.y, shapes->scene.high.y);
            assert_between(now.z, shapes->scene.low.z, shapes->scene.high.z);
            top_speed = fmax(top_speed, point_length(body_velocity(shapes->view.bodies, now, 0)));
        }
    assert_between(shapes->top_wall_speed, top_speed, 2 * top_speed);
}

static void contacts_move_with_their_wall(void **state)
{
    (void)state;
    geometry *shapes = open_scene(3, spacing, TUMBLER);
    wall_contact contacts[3];
    point stored = point_of(0.2f, 0.23f, 0.15f), at = placed(shapes, stored, 0.4);
    assert_int_equal(walls_near(&shapes->view, at, 0.05f, contacts), 1);
    wall_measure wall = wall_measured(&shapes->view, contacts[0], placed(shapes, stored, 1.7));
    assert_near(wall.distance, 0.03, 1e-6);
    assert_near(point_dot(wall.normal, body_turn(shapes->view.bodies, point_of(0, 1, 0))), 1, 1e-6);
}

static void a_table_moves_a_wall_and_sets_its_top_speed(void **state)
{
    (void)state;
    write_scratch("stroke.csv", "time,x\n0,0\n1,0.25\n2,0.5\n");
    geometry *shapes = open_scene(2, spacing, PADDLE_2D "motion = stroke.csv\n");
    assert_point(placed(shapes, point_of(0, 0, 0), 1.5), 0.375, 0, 0, 1e-6);
    assert_near(shapes->top_wall_speed, 0.25, 1e-3);
    assert_near(shapes->scene.high.x, 0.6, 1e-3);
}

static void water_fills_a_tank_as_it_is_posed_at_the_start(void **state)
{
    (void)state;
    write_scratch("raised.csv", "time,y\n0,0.2\n1,0.3\n");
    geometry *shapes = open_scene(2, spacing, UNIT_TANK_2D "motion = raised.csv\n[water.a]\nmin = 0 0\nmax = 1 0.5\n");
    geometry_pose(shapes, 1);
    water_lattice water = scene_water();
    assert_int_equal(water.count, 50 * 15);
    assert_near(water.drop, 0.3, 1e-6);
}

static void a_baffle_that_moves_with_its_tank_is_one_wall_with_it(void **state)
{
    (void)state;
    const char *roll = "angular_amplitude = 4\nperiod = 1.6\npivot = 0.5 0\n";
    open_scene(2, spacing,
               formatted(DROP_2D UNIT_TANK_2D "%s[solid.baffle]\nmin = 0.4 -0.1\nmax = 0.5 0.3\n%s", roll, roll));
    assert_near(scene_cover(spacing, 0).volume / spacing, 4.6, 0.002);
}

static void a_lid_slides_without_moving_the_wall(void **state)
{
    (void)state;
    geometry *shapes = open_scene(2, spacing, DROP_2D UNIT_TANK_2D "lid = +y\nlid_velocity = 3 0\n");
    assert_false(shapes->moves);
    assert_near(shapes->top_wall_speed, 3, 0);
    geometry_pose(shapes, 1);
    assert_near(geometry_travel(shapes), 0, 0);
}

static void a_solid_slides_through_periodic_faces(void **state)
{
    (void)state;
    const char *scene = "periodic = x\n" DROP_2D UNIT_TANK_2D "[solid.a]\nmin = 0.02 0.4\nmax = 0.2 0.6\n";
    geometry_pose(open_scene(2, spacing, formatted("%svelocity = 1.2 0\n", scene)), 2);
    assert_near(side_at(point_of(0.63f, 0.5f, 0), 0.1f).wall.distance, 0.03, 1e-6);
    assert_contains(scene_refusal(2, spacing, formatted("%sangular_velocity = 10\n", scene)), "periodic");
}

static void the_surface_for_pictures_is_posed_in_the_users_coordinates(void **state)
{
    (void)state;
    geometry *shapes = open_scene(2, spacing, DROP_2D UNIT_TANK_2D "open = +y\nvelocity = 5 0\n");
    geometry_pose(shapes, 1);
    double *corners;
    int32_t *bodies;
    size_t count;
    assert_true(geometry_surface(shapes, &corners, &bodies, &count, &(weir_error){0}));
    assert_int_equal(count, 3);
    for (size_t k = 0; k < 2 * count; k++) {
        assert_near(fabs(corners[3 * k] - 5.5), 0.5, 1e-6);
        assert_near(fabs(corners[3 * k + 1] - 0.5), 0.5, 1e-6);
    }
    free(corners);
    free(bodies);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_turn_is_anticlockwise_about_the_pivot_and_then_shifted),
        cmocka_unit_test(the_automatic_pivot_is_the_middle),
        cmocka_unit_test(a_baffle_stays_put_in_its_tank),
        cmocka_unit_test(a_solid_moves_in_one_way_only),
        cmocka_unit_test(velocity_and_acceleration_are_the_derivatives_of_the_pose),
        cmocka_unit_test(travel_speed_and_sweep_bound_the_motion),
        cmocka_unit_test(contacts_move_with_their_wall),
        cmocka_unit_test(a_table_moves_a_wall_and_sets_its_top_speed),
        cmocka_unit_test(water_fills_a_tank_as_it_is_posed_at_the_start),
        cmocka_unit_test(a_baffle_that_moves_with_its_tank_is_one_wall_with_it),
        cmocka_unit_test(a_lid_slides_without_moving_the_wall),
        cmocka_unit_test(a_solid_slides_through_periodic_faces),
        cmocka_unit_test(the_surface_for_pictures_is_posed_in_the_users_coordinates),
    };
    return cmocka_run_group_tests(tests, NULL, close_scene);
}
