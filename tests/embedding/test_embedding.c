/* Writing, saving and advancing, as only C can call them. tests/python has the physics, but no sanitizers. */
#include "support/flow.h"

#include <stdlib.h>
#include <string.h>

static const char dam[] = "[simulation]\ndimension = 2\nspacing = 0.04\nduration = 0.3\n"
                          "[tank]\nmin = 0 0\nmax = 0.6 0.4\n[water.column]\nmin = 0 0\nmax = 0.2 0.32\n";

static void assert_refused(flow *run, bool done, const char *cause)
{
    assert_false(done);
    assert_int_equal(run->error.status, WEIR_BAD_INPUT);
    assert_contains(run->error.message, cause);
    run->error = (weir_error){0};
}

static void every_listed_field_is_read_and_only_its_own_layout_written(void **state)
{
    (void)state;
    flow *run = flow_open(dam, "pipeline.boundary=mirror");
    flow_advance(run, 0.1);
    size_t count = 0, written = 0;
    for (const char *name; (name = weir_field_name(run->simulation, count)); count++) {
        weir_values values;
        assert_true(weir_read(run->simulation, WEIR_FLUID, name, &values, &run->error));
        if (weir_write(run->simulation, name, &values, &run->error)) {
            weir_values wrong[] = {values, values, values};
            wrong[0].count--, wrong[1].components++, wrong[2].type = WEIR_INT32;
            for (size_t k = 0; k < 3; k++)
                assert_refused(run, weir_write(run->simulation, name, &wrong[k], &run->error), "it takes 40 particles");
            written++;
        } else {
            assert_refused(run, false, name);
        }
        free(values.data);
    }
    assert_true(written >= 3 && count > written);
    flow_advance(run, 0.2);
    flow_close(run);
}

static bool before_the_fifth(void *calls, const weir_summary *summary)
{
    ++*(int *)calls;
    return summary->steps < 5;
}

static void a_callback_interrupts_and_a_state_goes_on(void **state)
{
    (void)state;
    flow *first = flow_open(dam, ""), *second = flow_open(dam, "");
    int calls = 0;
    weir_advance_options options = {sizeof options, .progress = before_the_fifth, .user = &calls};
    weir_error stop = {0};
    assert_false(weir_advance(first->simulation, 0.3, &options, &stop));
    assert_int_equal(stop.status, WEIR_INTERRUPTED);
    assert_int_equal(calls, 5);

    const char *path = scratch_path("state");
    assert_true(weir_save(first->simulation, path, &first->error));
    assert_refused(first, weir_restore(first->simulation, path, &first->error), "no step");
    assert_true(weir_restore(second->simulation, path, &second->error));
    assert_true(weir_advance(first->simulation, 0.3, NULL, &first->error));
    assert_true(weir_advance(second->simulation, 0.3, NULL, &second->error));
    double *one = flow_read(first, "position"), *other = flow_read(second, "position");
    assert_memory_equal(one, other, 3 * (size_t)first->summary->present * sizeof *one);
    free(one);
    free(other);
    flow_close(first);
    flow_close(second);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_listed_field_is_read_and_only_its_own_layout_written),
                                       cmocka_unit_test(a_callback_interrupts_and_a_state_goes_on)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
