/* Means and zero-crossing waves, of signals whose answers are known. */
#include "support/support.h"

#include "output/statistics.h"

enum { ROWS = 40001 };
static double table[ROWS][2];

static time_series sampled(double (*level)(double time), double interval)
{
    for (int row = 0; row < ROWS; row++)
        table[row][0] = row * interval, table[row][1] = level(row * interval);
    return (time_series){table[0], table[0] + 1, ROWS, 2};
}

static double ripple(double time)
{
    return 0.3 + 0.003 * sin(997 * time);
}

/* It is switched on at 100 s. */
static double regular(double time)
{
    return ripple(time) + (time > 100) * 0.05 * sin(2 * M_PI * time / 1.3);
}

static void ripples_do_not_split_a_regular_wave(void **state)
{
    (void)state;
    time_series level = series_from(sampled(regular, 0.005), 100);
    wave_statistics waves = find_waves(level, 0, NULL);
    assert_near(time_mean(level), 0.3, 2e-4);
    assert_between(waves.count, 75, 76);
    assert_near(waves.mean_period, 1.3, 1e-3);
    assert_between(waves.mean_height, 0.1, 0.106);
    assert_between(waves.max_height, waves.significant_height, 0.106);
}

static void still_water_has_no_waves(void **state)
{
    (void)state;
    assert_int_equal(find_waves(sampled(ripple, 0.005), 0.004, NULL).count, 0);
    time_series empty = series_from(sampled(ripple, 0.005), 1e3);
    assert_int_equal(find_waves(empty, 0, NULL).count, 0);
    assert_true(isnan(time_mean(empty)));
}

/* A narrow band round 1 Hz, with a variance of 1 and scattered phases. */
static double sea(double time)
{
    enum { WAVES = 50 };
    double level = 0;
    for (int k = 0; k < WAVES; k++)
        level += sqrt(2.0 / WAVES) * cos(2 * M_PI * (0.85 + 0.3 * fmod(k * M_SQRT2, 1)) * time + k * k);
    return level;
}

/* Longuet-Higgins (1952): the heights follow Rayleigh's distribution. Its share of amplitudes under a fifth of the
 * deviation, 2%, is not counted. */
static void a_narrow_sea_has_rayleighs_heights(void **state)
{
    (void)state;
    wave_statistics waves = find_waves(sampled(sea, 0.04), 0, NULL);
    double counted = exp(-0.2 * 0.2 / 2);
    assert_near(waves.significant_height / 4.004, 1, 0.03);
    assert_near(waves.mean_height * counted / sqrt(2 * M_PI), 1, 0.03);
    assert_near(waves.mean_period * counted, 1, 0.03);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(ripples_do_not_split_a_regular_wave),
                                       cmocka_unit_test(still_water_has_no_waves),
                                       cmocka_unit_test(a_narrow_sea_has_rayleighs_heights)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
