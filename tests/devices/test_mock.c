/* The CUDA module's messages, waits and clean-up, on the mock runtime. */
#include "devices/mock.h"
#include "devices/rig.h"

#include <cuda_runtime_api.h>
#include <stdlib.h>

static int reset(void **state)
{
    (void)state;
    mock = (mock_machine){.driver = CUDART_VERSION, .cards = 1};
    return unsetenv("WEIR_GROUP_SIZE");
}

static device *open_card(int number)
{
    weir_error error = {0};
    device *card = mock_open(number, &error);
    if (!card)
        fail_msg("%s", error.message);
    return card;
}

static void close_card(device *card)
{
    release_copies(card);
    card->close(card);
    assert_int_equal(mock.held, 0);
}

static void assert_refused(const char *reason)
{
    weir_error error = {0};
    assert_null(mock_open(0, &error));
    assert_int_equal(error.status, WEIR_BAD_INPUT);
    assert_contains(error.message, reason);
    assert_int_equal(mock.held, 0);
    reset(NULL);
}

static void an_unfit_machine_is_bad_input_with_its_reason(void **state)
{
    (void)state;
    mock.driver = 0;
    assert_refused("no driver");
    mock.driver = 12040;
    assert_refused("CUDA 12.4");
    mock.cards = 0;
    assert_refused("no card");
    mock.refuses_code = true;
    assert_refused("-DWEIR_CUDA_ARCH=sm_90");
    setenv("WEIR_GROUP_SIZE", "3", 1);
    assert_refused("must be 1, 2, 4, 8, 16 or 32");
}

static void ranks_take_the_cards_in_turn(void **state)
{
    (void)state;
    mock.cards = 2;
    for (int rank = 0; rank < 4; rank++) {
        close_card(open_card(rank));
        assert_int_equal(mock.card, rank % 2);
    }
}

static void a_plugin_without_fitting_code_is_named(void **state)
{
    (void)state;
    for (int has_code = 0; has_code < 2; has_code++) {
        device *card = open_card(0);
        weir_plugin plugin = *kernels_plugin(card, 3);
        plugin.gpu_code = has_code ? plugin.gpu_code : NULL;
        mock.refuses_code = has_code;
        assert_false(card->accept(card, &plugin));
        assert_int_equal(card->error.status, WEIR_BAD_INPUT);
        assert_contains(card->error.message, has_code ? "GPU code of test-kernels" : "plugin test-kernels");
        close_card(card);
    }
}

static void running_out_of_memory_gives_the_size(void **state)
{
    (void)state;
    device *card = open_card(0);
    assert_null(card->allocate(card, 5000000000));
    assert_int_equal(card->error.status, WEIR_FAILED);
    assert_contains(card->error.message, "5000.0 MB");
    close_card(card);
}

static void the_host_waits_only_to_read(void **state)
{
    (void)state;
    device *card = open_card(0);
    uint32_t small[100] = {0}, *values = upload(card, NULL, sizeof small), *others = upload(card, NULL, sizeof small);
    for (int step = 0; step < 10; step++) {
        card->copy(card, values, small, sizeof small);
        LAUNCH_KERNEL(card, add_item, 100, .values = values, .factor = 1);
        card->sort(card, values, others, 100, 99);
        card->copy(card, others, values, sizeof small);
    }
    assert_int_equal(mock.waits, 0);
    assert_int_equal(mock.kernel_lookups, 1);
    weir_totals totals;
    card->totals(card, others, true, 100, 100, 1, &totals);
    assert_true(totals.sum == 4950);
    assert_int_equal(mock.waits, 1);
    close_card(card);
}

static void use_every_call(device *card)
{
    static uint32_t data[20000];
    weir_totals totals;
    uint32_t *keys = card->allocate(card, sizeof data), *values = card->allocate(card, sizeof data);
    static double stage, total;
    card->time_stage(card, &stage, &total);
    card->accept(card, kernels_plugin(card, 3));
    card->copy(card, keys, data, sizeof data);
    card->copy(card, values, data, 400);
    LAUNCH_KERNEL(card, add_item, 100, .values = keys, .factor = 1);
    card->sort(card, keys, values, 100, 99);
    card->scan(card, keys, 19999);
    card->totals(card, keys, true, 100, 100, 1, &totals);
    card->time_stage(card, NULL, &total);
    card->wait(card);
    card->release(card, keys);
    card->release(card, values);
}

static void any_call_that_fails_is_reported_and_leaks_nothing(void **state)
{
    (void)state;
    device *card = open_card(0);
    use_every_call(card);
    assert_string_equal(card->error.message, "");
    long calls = mock.calls;
    close_card(card);
    for (long failing = 1; failing <= calls; failing++) {
        reset(NULL);
        mock.failing_call = failing;
        weir_error error = {0};
        if ((card = mock_open(0, &error))) {
            use_every_call(card);
            error = card->error;
            card->close(card);
        }
        assert_contains(error.message, "a mock error");
        assert_int_equal(mock.held, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(an_unfit_machine_is_bad_input_with_its_reason, reset),
        cmocka_unit_test_setup(ranks_take_the_cards_in_turn, reset),
        cmocka_unit_test_setup(a_plugin_without_fitting_code_is_named, reset),
        cmocka_unit_test_setup(running_out_of_memory_gives_the_size, reset),
        cmocka_unit_test_setup(the_host_waits_only_to_read, reset),
        cmocka_unit_test_setup(any_call_that_fails_is_reported_and_leaks_nothing, reset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
