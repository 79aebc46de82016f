/* Whichever allocation fails, the geometry reports it. */
#include "scenes.h"

#include "base/base.h"
#include "plugins/catalog.h"

static long allocations, failing;

/* The linker sends the geometry's calls here. */
void *__real_allocate(size_t count, size_t size, weir_error *error);
bool __real_list_grow(void *items, size_t *room, size_t size, weir_error *error);

static bool has_room(weir_error *error)
{
    return __atomic_add_fetch(&allocations, 1, __ATOMIC_RELAXED) != failing ||
           fail(error, WEIR_FAILED, "out of memory");
}

void *__wrap_allocate(size_t count, size_t size, weir_error *error)
{
    return has_room(error) ? __real_allocate(count, size, error) : NULL;
}

bool __wrap_list_grow(void *items, size_t *room, size_t size, weir_error *error)
{
    return has_room(error) && __real_list_grow(items, room, size, error);
}

static bool make_everything(weir_case *description, weir_error *error)
{
    water_lattice water = {0};
    geometry *shapes = geometry_create(description, (weir_log){0}, error);
    if (shapes && geometry_water(shapes, &single_rank, &water, error)) {
        free(geometry_fill(shapes, &single_rank, 0.2, error).items);
        free(geometry_cover(shapes, &single_rank, 0.1, 0, error).items);
    }
    free(water.sites);
    geometry_free(shapes);
    return !has_failed(error);
}

static void check_scene(const char *text)
{
    weir_error error = {0};
    failing = 0;
    weir_config *config = weir_config_read(write_scratch("scene.ini", text), &error);
    weir_case *description = config ? case_create(config, NULL, (weir_log){0}, &error) : NULL;
    allocations = 0;
    if (!description || !make_everything(description, &error))
        fail_msg("%s", error.message);
    long needed = allocations;
    assert_true(needed > 0);
    for (failing = 1; failing <= needed; failing++) {
        allocations = 0;
        error = (weir_error){0};
        assert_false(make_everything(description, &error));
        assert_contains(error.message, "out of memory");
    }
    case_free(description);
    weir_config_free(config);
}

static void in_a_periodic_tank_with_a_thin_wall(void **state)
{
    (void)state;
    check_scene("[simulation]\ndimension = 2\nspacing = 0.1\nduration = 1\nperiodic = x\n" UNIT_TANK_2D
                "[solid.dam]\nmin = 0.5 0\nmax = 0.6 0.9\n"
                "[solid.ball]\nshape = sphere\ncenter = 0 0.7\nradius = 0.15\namplitude = 0 0.05\nperiod = 1\n"
                "[solid.wedge]\nshape = polygon\npoints = 0.7 0, 1 0, 1 0.3\n"
                "[water.pool]\nmin = 0 0\nmax = 1 0.5\n");
}

/* Two tetrahedra, of which one lacks a face. */
static void with_a_mesh_that_needs_mending(void **state)
{
    (void)state;
#ifndef READS_MESHES
    skip();
#endif
    write_scratch("two.obj", "v 0 0 0\nv 0.4 0 0\nv 0 0.4 0\nv 0 0 0.4\nf 1 3 2\nf 2 3 4\nf 1 4 3\n"
                             "v 1 1 1\nv 0.6 1 1\nv 1 0.6 1\nv 1 1 0.6\nf 5 6 7\nf 5 8 6\nf 5 7 8\nf 6 8 7\n");
    check_scene("[simulation]\ndimension = 3\nspacing = 0.1\nduration = 1\n"
                "[solid.floor]\nmin = -0.1 -0.1 -0.1\nmax = 0.5 0 0.5\n"
                "[solid.two]\nshape = mesh\nfile = two.obj\n[water.drop]\nmin = 0.3 0.3 0.3\nmax = 0.6 0.6 0.6\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(in_a_periodic_tank_with_a_thin_wall),
        cmocka_unit_test(with_a_mesh_that_needs_mending),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
