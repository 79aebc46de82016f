/* meshio, a reader that owes nothing to weir, opens the frames and finds the values that the simulation holds. */
#include "output/runs.h"

/* The frame as meshio writes it again, in VTK's legacy text format. */
static const char *converted(const char *frame)
{
    assert_succeeds("meshio convert --ascii --output-format vtk42 %s text.vtk", frame);
    return read_whole(scratch_path("text.vtk"), NULL);
}

/* The numbers on the lines after a heading. The caller frees them. */
static double *numbers_under(const char *text, const char *heading, size_t count)
{
    assert_contains(text, heading);
    char *next = strchr(strstr(text, heading), '\n');
    double *numbers = calloc(count, sizeof *numbers);
    for (size_t k = 0; k < count; k++)
        numbers[k] = strtod(next, &next);
    return numbers;
}

static void a_fluid_frame_holds_the_simulations_values(void **state)
{
    (void)state;
    flow *run = flow_open(SURGE, "simulation.steps=20; output.boundary_particles=on");
    assert_true(weir_run(run->simulation, scratch_path("surge"), NULL, &run->error));
    const char *text = converted("surge/frames/fluid_00001.vtu");
    size_t count = (size_t)run->summary->present;
    double *ids = numbers_under(text, formatted("id 1 %zu int", count), count);
    FOR_EACH (name, LIST_OF("position", "velocity", "density", "pressure", "support", "neighbours")) {
        bool points = strcmp(name, "position") == 0;
        size_t width = points || strcmp(name, "velocity") == 0 ? 3 : 1;
        const char *heading = points ? formatted("POINTS %zu ", count) : formatted("%s %zu %zu ", name, width, count);
        double *read = numbers_under(text, heading, count * width), *held = flow_read(run, name);
        for (size_t k = 0; k < count * width; k++) {
            double expected = held[(size_t)ids[k / width] * width + k % width];
            assert_near(read[k], expected, 2e-7 * fabs(expected));
        }
        free(read);
        free(held);
    }
    free(ids);
    flow_close(run);
    assert_contains(assert_succeeds("meshio info surge/frames/boundary_00001.vtu"), "velocity, pressure, volume");
    assert_contains(assert_succeeds("meshio info surge/frames/walls_00000.vtu"), "line: ");
}

static void walls_in_three_dimensions_are_triangles(void **state)
{
    (void)state;
    write_scratch("box.ini", "[simulation]\ndimension = 3\nspacing = 0.05\nsteps = 1\n[tank]\nmin = 0 0 0\n"
                             "max = 0.3 0.3 0.3\n[water.pool]\nmin = 0 0 0\nmax = 0.3 0.1 0.3\n");
    const char *info = assert_succeeds("weir run box.ini -o box && meshio info box/frames/walls_00000.vtu");
    assert_contains(info, "triangle: 12");
    assert_contains(info, "Cell data: body");
}

int main(void)
{
    if (run_command("command -v meshio").status != 0)
        return SKIPPED;
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_fluid_frame_holds_the_simulations_values),
                                       cmocka_unit_test(walls_in_three_dimensions_are_triangles)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
