/* The walls that a particle is near: planes, corners, edges and curves. */
#include "scenes.h"

static const float spacing = 0.02f, reach = 0.06f;

typedef struct near_walls {
    int count;
    wall_contact contacts[3];
    wall_measure walls[3];
} near_walls;

static near_walls near(const geometry *shapes, point user)
{
    near_walls found = {0};
    point at = scene_point(user.x, user.y, user.z);
    found.count = walls_near(&shapes->view, at, reach, found.contacts);
    for (int k = 0; k < found.count; k++)
        found.walls[k] = wall_measured(&shapes->view, found.contacts[k], at);
    return found;
}

/* The sum of the covers of the walls that face this way. */
static float cover_towards(near_walls found, point normal)
{
    float sum = 0;
    for (int k = 0; k < found.count; k++)
        sum += point_dot(found.walls[k].normal, normal) > 0.999f ? found.walls[k].cover : 0;
    return sum;
}

static void a_box_tank_gives_each_plane_in_reach_once(void **state)
{
    (void)state;
    for (int dimension = 2; dimension <= 3; dimension++) {
        geometry *shapes = open_scene(dimension, spacing, dimension == 2 ? DROP_2D UNIT_TANK_2D : DROP_3D UNIT_TANK_3D);
        for (int k = 0; k < 3000; k++) {
            point at = sample_point(k, point_of(0, 0, 0), point_of(0.1f, 0.1f, dimension == 2 ? 0 : 0.1f));
            float heights[3] = {at.x, at.y, dimension == 2 ? 1 : at.z};
            if (fabsf(at.x - reach) < 1e-4f || fabsf(at.y - reach) < 1e-4f || fabsf(at.z - reach) < 1e-4f)
                continue;
            near_walls found = near(shapes, at);
            assert_int_equal(found.count, (heights[0] < reach) + (heights[1] < reach) + (heights[2] < reach));
            for (int wall = 0; wall < found.count; wall++) {
                assert_near(found.walls[wall].distance, point_dot(found.walls[wall].normal, at), 1e-6);
                assert_near(found.walls[wall].cover, 1, 0);
                assert_true(wall == 0 || found.walls[wall].distance >= found.walls[wall - 1].distance - 1e-6f);
            }
        }
    }
}

static void a_particle_behind_a_corner_keeps_both_walls(void **state)
{
    (void)state;
    near_walls found = near(open_scene(2, spacing, DROP_2D UNIT_TANK_2D), point_of(-0.002f, 0.01f, 0));
    assert_int_equal(found.count, 2);
    assert_near(found.walls[0].distance, -0.002, 1e-6);
    assert_near(found.walls[1].distance, 0.01, 1e-6);
}

static void the_foot_of_a_box_is_a_corner_and_no_edge(void **state)
{
    (void)state;
    geometry *shapes = open_scene(3, spacing, DROP_3D UNIT_TANK_3D "[solid.a]\nmin = 0.4 0 0.3\nmax = 0.6 0.2 0.7\n");
    for (int k = 0; k < 500; k++) {
        near_walls found = near(shapes, sample_point(k, point_of(0.35f, 0, 0.4f), point_of(0.4f, 0.05f, 0.6f)));
        assert_int_equal(found.count, 2);
        assert_near(cover_towards(found, point_of(0, 1, 0)), 1, 0);
        assert_near(cover_towards(found, point_of(-1, 0, 0)), 1, 0);
    }
}

static void the_seam_between_two_boxes_is_one_wall(void **state)
{
    (void)state;
    geometry *shapes = open_scene(
        3, spacing, DROP_3D "[solid.a]\nmin = -1 -1 -1\nmax = 0 0 1\n[solid.b]\nmin = 0 -1 -1\nmax = 1 0 1\n");
    for (int k = 0; k < 1000; k++) {
        point at = sample_point(k, point_of(-0.07f, 0.001f, -0.1f), point_of(0.07f, 0.055f, 0.1f));
        near_walls found = near(shapes, at);
        assert_int_equal(found.count, 1);
        assert_near(found.walls[0].distance, at.y, 1e-6);
        assert_near(found.walls[0].cover, 1, 0);
    }
}

static void a_curved_wall_is_one_wall(void **state)
{
    (void)state;
    for (int kind = 0; kind < 4; kind++) {
        int dimension = 2 + kind / 2, sign = kind % 2 ? -1 : 1;
        geometry *shapes = open_scene(dimension, spacing,
                                      formatted("%s[%s]\nshape = sphere\nradius = 0.2\ncenter = 0 0%s\n",
                                                dimension == 2 ? DROP_2D : DROP_3D, sign > 0 ? "solid.a" : "tank",
                                                dimension == 2 ? "" : " 0"));
        for (int k = 1; k < 500; k++) {
            point out = point_unit(sample_point(k, point_of(-1, -1, 2 - dimension), point_of(1, 1, dimension - 2)));
            float height = 0.0001f * k;
            near_walls found = near(shapes, point_scale(out, 0.2f + sign * height));
            assert_int_equal(found.count, 1);
            assert_near(found.walls[0].distance, height, 0.02 * spacing);
            assert_between(sign * point_dot(found.walls[0].normal, out), 0.997, 1.001);
        }
    }
}

static point mirrored(point at, point normal)
{
    return point_along(at, normal, -2 * point_dot(at, normal));
}

/* A ridge with its top at the origin: the images in its two faces must fill it exactly once. */
static void mirror_images_share_a_convex_edge(void **state)
{
    (void)state;
    for (int half_angle = 15; half_angle <= 70; half_angle += 5) {
        double width = tan(half_angle * M_PI / 180);
        geometry *shapes = open_scene(
            2, spacing,
            formatted(DROP_2D "[solid.a]\nshape = polygon\npoints = 0 0, %.9f -1, %.9f -1\n", -width, width));
        point right = turned_about_z(point_of(1, 0, 0), half_angle), left = point_of(-right.x, right.y, 0);
        for (int k = 1; k < 200; k++) {
            point polar =
                sample_point(k, point_of(0.002f, -0.98f * half_angle, 0), point_of(0.05f, 0.98f * half_angle, 0));
            point solid = turned_about_z(point_of(0, -polar.x, 0), polar.y);
            assert_near(cover_towards(near(shapes, mirrored(solid, right)), right) +
                            cover_towards(near(shapes, mirrored(solid, left)), left),
                        1, 0.01);
        }
    }
}

static void the_far_side_of_a_knife_edge_is_not_a_contact(void **state)
{
    (void)state;
    geometry *shapes = open_scene(2, spacing, DROP_2D "[solid.a]\nshape = polygon\npoints = 0 0, -0.8 -0.6, 0 -0.6\n");
    point up_the_ramp = point_of(0.8f, 0.6f, 0), normal = point_of(-0.6f, 0.8f, 0);
    for (int k = 1; k < 200; k++) {
        point place = sample_point(k, point_of(-0.01f, 0.0002f, 0), point_of(-0.001f, 0.004f, 0));
        near_walls found = near(shapes, point_along(point_scale(up_the_ramp, place.x), normal, place.y));
        assert_int_equal(found.count, 1);
        assert_near(found.walls[0].distance, place.y, 1e-6);
    }
}

/* The nearest contact agrees with the true distance, and still does after the particle has moved within its slack. */
static void check_nearest(const geometry *shapes, point low, point high, float margin, float moved_margin)
{
    const wall_view *view = &shapes->view;
    float slack = WALL_SLACK * spacing / sqrtf(view->dimension);
    point step = point_of(slack, slack, view->dimension == 2 ? 0 : slack);
    int checked = 0;
    for (int k = 0; k < 20000; k++) {
        point user = sample_point(k, low, high);
        float distance = side_at(user, 1).wall.distance;
        if (distance < 0.001f || distance > 0.9f * reach)
            continue;
        near_walls found = near(shapes, user);
        point moved = point_add(user, sample_point(k * k % 997, point_scale(step, -1), step));
        float least = reach, moved_least = 1;
        for (int wall = 0; wall < found.count; wall++) {
            least = fminf(least, found.walls[wall].distance);
            moved_least =
                fminf(moved_least,
                      wall_measured(view, found.contacts[wall], scene_point(moved.x, moved.y, moved.z)).distance);
            assert_between(found.walls[wall].cover, 0, 1);
            assert_near(point_length(found.walls[wall].normal), 1, 1e-4);
        }
        if (fabsf(least - distance) > margin * spacing)
            fail_msg("at (%g, %g, %g) the contacts give %g, not %g", user.x, user.y, user.z, least, distance);
        distance = side_at(moved, 1).wall.distance;
        if (distance > 0 && fabsf(moved_least - distance) > moved_margin * spacing)
            fail_msg("from (%g, %g, %g) to (%g, %g, %g) the contacts give %g, not %g", user.x, user.y, user.z, moved.x,
                     moved.y, moved.z, moved_least, distance);
        checked++;
    }
    assert_true(checked > 1000);
}

static void contacts_follow_edges_and_tips(void **state)
{
    (void)state;
    check_nearest(open_scene(2, spacing, DROP_2D "[solid.a]\nmin = -0.1 -0.1\nmax = 0.1 0.1\nrotate = 20\n"),
                  point_of(-0.2f, -0.2f, 0), point_of(0.2f, 0.2f, 0), 0.01f, 0.05f);
    check_nearest(
        open_scene(3, spacing, DROP_3D "[solid.a]\nmin = -0.1 -0.1 -0.1\nmax = 0.1 0.1 0.1\nrotate = 10 20 30\n"),
        point_of(-0.2f, -0.2f, -0.2f), point_of(0.2f, 0.2f, 0.2f), 0.01f, WALL_SLACK);
    check_nearest(
        open_scene(3, spacing, DROP_3D "[solid.a]\nshape = cylinder\nfrom = 0 -0.1 0\nto = 0 0.1 0\nradius = 0.1\n"),
        point_of(-0.2f, -0.2f, -0.2f), point_of(0.2f, 0.2f, 0.2f), 0.02f, 0.1f);
}

static void contacts_follow_a_wedge_and_a_step(void **state)
{
    (void)state;
    check_nearest(open_scene(2, spacing,
                             DROP_2D UNIT_TANK_2D "[solid.a]\nshape = polygon\npoints = 0.2 0, 0.5 0, 0.35 0.1\n"
                                                  "[solid.b]\nmin = 0.6 0\nmax = 0.64 0.1\n"),
                  point_of(0, 0, 0), point_of(0.8f, 0.2f, 0), 0.01f, 0.1f);
    check_nearest(open_scene(3, spacing, DROP_3D UNIT_TANK_3D "[solid.a]\nmin = 0.2 0 0\nmax = 0.3 0.1 0.2\n"),
                  point_of(0.1f, 0, 0), point_of(0.4f, 0.2f, 0.3f), 0.01f, WALL_SLACK);
}

static void the_far_side_of_a_plate_is_not_a_contact(void **state)
{
    (void)state;
    geometry *shapes = open_scene(3, spacing, DROP_3D "[solid.a]\nmin = -0.02 -1 -1\nmax = 0 1 1\n");
    for (int k = 0; k < 300; k++) {
        near_walls found = near(shapes, sample_point(k, point_of(-0.005f, -0.5f, -0.5f), point_of(0.05f, 0.5f, 0.5f)));
        assert_int_equal(found.count, 1);
        assert_point(found.walls[0].normal, 1, 0, 0, 0);
    }
}

static void a_narrow_channel_has_two_walls_and_a_lid_is_marked(void **state)
{
    (void)state;
    geometry *shapes = open_scene(
        2, spacing, "periodic = x\n" DROP_2D "[tank]\nmin = 0 0\nmax = 1 0.06\nlid = +y\nlid_velocity = 2 0\n");
    near_walls found = near(shapes, point_of(0.001f, 0.04f, 0));
    assert_int_equal(found.count, 2);
    assert_true(found.walls[0].lid && !found.walls[1].lid);
    assert_point(body_velocity(shapes->view.bodies, point_of(0, 0, 0), found.walls[0].lid), 2, 0, 0, 0);
    assert_near(found.walls[1].distance, 0.04, 1e-6);
}

static void an_open_tank_ends_at_its_rim(void **state)
{
    (void)state;
    geometry *shapes = open_scene(3, spacing, DROP_3D UNIT_TANK_3D "open = +y\n");
    assert_int_equal(near(shapes, point_of(0.01f, 0.99f, 0.5f)).count, 1);
    assert_int_equal(near(shapes, point_of(0.01f, 1.02f, 0.5f)).count, 0);
}

static void a_solid_is_felt_across_a_periodic_face(void **state)
{
    (void)state;
    geometry *shapes =
        open_scene(2, spacing, "periodic = x\n" DROP_2D UNIT_TANK_2D "[solid.a]\nmin = 0.01 0.3\nmax = 0.2 0.7\n");
    near_walls found = near(shapes, point_of(0.99f, 0.5f, 0));
    assert_int_equal(found.count, 1);
    assert_near(found.walls[0].distance, 0.02, 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_tank_gives_each_plane_in_reach_once),
        cmocka_unit_test(a_particle_behind_a_corner_keeps_both_walls),
        cmocka_unit_test(the_foot_of_a_box_is_a_corner_and_no_edge),
        cmocka_unit_test(the_seam_between_two_boxes_is_one_wall),
        cmocka_unit_test(a_curved_wall_is_one_wall),
        cmocka_unit_test(mirror_images_share_a_convex_edge),
        cmocka_unit_test(the_far_side_of_a_knife_edge_is_not_a_contact),
        cmocka_unit_test(contacts_follow_edges_and_tips),
        cmocka_unit_test(contacts_follow_a_wedge_and_a_step),
        cmocka_unit_test(the_far_side_of_a_plate_is_not_a_contact),
        cmocka_unit_test(a_narrow_channel_has_two_walls_and_a_lid_is_marked),
        cmocka_unit_test(an_open_tank_ends_at_its_rim),
        cmocka_unit_test(a_solid_is_felt_across_a_periodic_face),
    };
    return cmocka_run_group_tests(tests, NULL, close_scene);
}
