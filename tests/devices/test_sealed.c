/* The sealed device catches the faults that it is there for. */
#include "devices/rig.h"
#include "devices/sealed.h"

#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static device *target;

static int open_device(void **state)
{
    (void)state;
    weir_error error = {0};
    return !(target = sealed_open(&error));
}

static int close_device(void **state)
{
    (void)state;
    release_copies(target);
    target->close(target);
    return 0;
}

static void reading_its_memory_crashes_the_host(void **state)
{
    (void)state;
    const volatile char *memory = upload(target, "x", 1);
    pid_t child = fork();
    if (!child) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        signal(SIGSEGV, SIG_DFL);
        _exit(*memory);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGSEGV);
}

static void a_kernel_is_refused_a_host_pointer(void **state)
{
    (void)state;
    uint32_t values[4] = {0};
    LAUNCH_KERNEL(target, add_item, 4, .values = values, .factor = 1);
    assert_contains(target->error.message, "add_item of test-kernels is given a host pointer");
    assert_int_equal(values[3], 0);
}

static void a_copy_may_not_leave_its_allocation(void **state)
{
    (void)state;
    target->copy(target, upload(target, NULL, 4), "12345", 5);
    assert_contains(target->error.message, "not within one allocation");
}

static void a_race_gives_different_results(void **state)
{
    (void)state;
    const void *results[2];
    for (int run = 0; run < 2; run++) {
        uint32_t *values = upload(target, NULL, sizeof(uint32_t[1001]));
        LAUNCH_KERNEL(target, copy_previous, 1000, .values = values);
        results[run] = download(target, values, sizeof(uint32_t[1001]));
    }
    assert_memory_not_equal(results[0], results[1], sizeof(uint32_t[1001]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(reading_its_memory_crashes_the_host, open_device, close_device),
        cmocka_unit_test_setup_teardown(a_kernel_is_refused_a_host_pointer, open_device, close_device),
        cmocka_unit_test_setup_teardown(a_copy_may_not_leave_its_allocation, open_device, close_device),
        cmocka_unit_test_setup_teardown(a_race_gives_different_results, open_device, close_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
