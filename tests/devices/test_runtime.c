/* Lists are numbered in 32 bits. */
#include "device/runtime.h"
#include "support/support.h"

static void a_list_past_32_bits_is_refused(void **state)
{
    (void)state;
    runtime run = {.ranks = &single_rank};
    assert_true(runtime_open_device(&run, "cpu", 1));
    uint32_t sizes[] = {1500000000, 1500000000, 1500000000, 0};
    buffer memory = {0};
    assert_int_equal(scan_list_sizes(&run, upload(&run, &memory, sizes, sizeof sizes), 2, INFINITY), 3000000000);
    assert_int_equal(scan_list_sizes(&run, upload(&run, &memory, sizes, sizeof sizes), 3, INFINITY), 0);
    assert_contains(run.error.message, "4.5e+09");
    runtime_close(&run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_list_past_32_bits_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
