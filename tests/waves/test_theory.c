/* The strokes against the textbooks' closed forms. */
#include "support/support.h"
#include "waves/absorber.h"

#include <complex.h>
#include <math.h>

static memory_pool *memory;

static double frequency_at(double kd)
{
    return sqrt(9.81 * kd * tanh(kd)); /* in water 1 m deep */
}

static wavemaker prepared(wave_spectrum spectrum, double ramp, int64_t seed)
{
    wavemaker maker = {.flume = {9.81, 0.4, 0.4, INFINITY},
                       .spectrum = spectrum,
                       .height = 0.1,
                       .period = 1.6,
                       .gamma = 3.3,
                       .order = 2,
                       .count = 100,
                       .seed = seed,
                       .ramp = ramp,
                       .stop = INFINITY,
                       .gauge_width = 0.1};
    assert_true(wavemaker_prepare(&maker, &memory, &(weir_error){0}));
    return maker;
}

/* Dean and Dalrymple 1991, equations 6.24 and 6.25. */
static void the_ratio_of_height_to_stroke_is_biesels(void **state)
{
    (void)state;
    const wave_flume piston = {9.81, 1, 1, INFINITY}, flap = {9.81, 1, 1, 1};
    for (int k = 0; k < 12; k++) {
        double kd = 0.05 * pow(2, k), frequency = frequency_at(kd), below = sinh(2 * kd) + 2 * kd;
        assert_near(wave_number(&piston, frequency), kd, 1e-9 * kd);
        assert_near(cabs(paddle_mode(&piston, frequency, 0).level), 2 * (cosh(2 * kd) - 1) / below, 1e-6);
        assert_near(cabs(paddle_mode(&flap, frequency, 0).level),
                    4 * sinh(kd) / kd * (kd * sinh(kd) - cosh(kd) + 1) / below,
                    1e-5); /* the water under 12 / k is left out */
    }
    assert_near(cabs(paddle_mode(&piston, 300, 0).level), 2, 1e-6); /* cosh(k d) is past all doubles */
}

/* In long waves only the area that the face sweeps counts: for a flap on the upper half of the depth, a quarter. */
static void a_raised_hinge_sweeps_less(void **state)
{
    (void)state;
    assert_near(cabs(paddle_mode(&(wave_flume){9.81, 1, 0.5, 0.5}, frequency_at(0.05), 0).level), 0.05 / 4, 2e-5);
}

/* Madsen leaves out the standing modes, which vanish in shallow water. */
static void the_second_order_stroke_comes_to_madsens(void **state)
{
    (void)state;
    const wave_flume piston = {9.81, 1, 1, INFINITY};
    for (int k = 1; k <= 3; k++) {
        double kd = 0.1 * k, ratio = 2 * (cosh(2 * kd) - 1) / (sinh(2 * kd) + 2 * kd);
        double madsen = (3 * cosh(kd) / pow(sinh(kd), 3) - 2 / ratio) / 32; /* times H^2 sin(2 omega t) */
        double complex first = -I / (2 * ratio), second = second_stroke(&piston, frequency_at(kd)) * first * first;
        assert_between(cabs(second + I * madsen), 0, 0.01 * madsen);
    }
}

static void every_stroke_starts_at_zero_and_has_its_derivatives(void **state)
{
    (void)state;
    for (int kind = 0; kind < 6; kind++) {
        wavemaker maker = prepared((wave_spectrum)(kind / 2), kind % 2 * 2.0, 1);
        maker.stop = 7;
        assert_near(wavemaker_at(&maker, 0).stroke[0], 0, 0);
        assert_near(wavemaker_at(&maker, 8).stroke[1], 0, 0);
        for (int k = 0; k < 70; k++) {
            double time = 0.05 + 0.1 * k, step = 1e-5;
            wave_signal before = wavemaker_at(&maker, time - step), now = wavemaker_at(&maker, time);
            wave_signal after = wavemaker_at(&maker, time + step);
            assert_between(now.stroke[0], maker.low, maker.high);
            for (int order = 1; order <= 2; order++)
                assert_near(now.stroke[order], (after.stroke[order - 1] - before.stroke[order - 1]) / (2 * step), 1e-6);
        }
    }
}

static void a_solitary_stroke_displaces_the_waves_volume(void **state)
{
    (void)state;
    wavemaker maker = prepared(WAVE_SOLITARY, 0, 1);
    double volume = sqrt(16.0 / 3 * 0.1 * 0.4 * 0.4 * 0.5); /* of H sech^2, by Rayleigh */
    assert_near(wavemaker_at(&maker, 10).stroke[0] * 0.4, volume, 0.001 * volume);
}

static void a_sea_has_its_height_and_peak_with_any_seed(void **state)
{
    (void)state;
    double last_phase = 0;
    for (int seed = 0; seed < 10; seed++) {
        wavemaker maker = prepared(WAVE_JONSWAP, 0, seed);
        double complex amplitudes[100];
        double variance = 0, squares = 0;
        int peak = 0;
        for (int k = 0; k < 100; k++) {
            amplitudes[k] =
                maker.components[k].stroke * paddle_mode(&maker.flume, maker.components[k].frequency, 0).level;
            variance += pow(cabs(amplitudes[k]), 2) / 2;
            peak = cabs(amplitudes[k]) > cabs(amplitudes[peak]) ? k : peak;
        }
        assert_near(4 * sqrt(variance), 0.1, 1e-9);
        assert_near(2 * M_PI / maker.components[peak].frequency, 1.6, 0.02 * 1.6);
        assert_true(carg(amplitudes[peak]) != last_phase);
        last_phase = carg(amplitudes[peak]);
        for (int row = 0; row < 400; row++) { /* a record of 50 periods */
            double complex level = 0;
            for (int k = 0; k < 100; k++)
                level += amplitudes[k] * cexp(I * maker.components[k].frequency * 0.2 * row);
            squares += pow(creal(level), 2) / 400;
        }
        assert_near(4 * sqrt(squares), 0.1, 0.005);
    }
}

/* Linear theory's ratio of what an absorbing paddle sends back to what comes to it. */
static double reflection(const wavemaker *maker, double frequency)
{
    absorber filter = absorber_for(maker, -1, 1);
    gauge_response response = wavemaker_response(maker, frequency);
    double complex s = I * frequency, level_per_speed = (response.travelling + response.standing) / s;
    double complex speed_per_level = filter.gain * s / ((s + filter.leak) * (1 + filter.lag * s));
    return cabs((1 - speed_per_level * conj(level_per_speed)) / (1 + speed_per_level * level_per_speed));
}

static void absorption_is_whole_at_the_peak_and_never_feeds_a_wave(void **state)
{
    (void)state;
    for (int flap = 0; flap < 2; flap++) {
        wavemaker maker = prepared(WAVE_REGULAR, 0, 1);
        maker.flume.arm = flap ? 0.4 : INFINITY;
        assert_between(reflection(&maker, maker.frequency), 0, 1e-9);
        for (int k = -40; k <= 25; k++) { /* up to waves of a third of the gauge's width */
            double ratio = pow(1.1, k), echo = reflection(&maker, ratio * maker.frequency);
            assert_between(echo, 0, ratio > 0.7 && ratio < 1.5 ? 0.15 : 1 + 1e-6);
        }
    }
}

static void an_absorbing_paddle_keeps_within_its_room(void **state)
{
    (void)state;
    wavemaker maker = prepared(WAVE_REGULAR, 2, 1);
    absorber filter = absorber_for(&maker, -0.08, 0.1);
    absorber_state added = {0};
    double low = 0, high = 0;
    for (int step = 1; step <= 10000; step++) {
        wave_signal made = wavemaker_at(&maker, step * 1e-3);
        absorb(&filter, &added, &made, step < 5000 ? 0.3 : -0.3, 1e-3);
        low = fmin(low, made.stroke[0] + added.stroke[0]), high = fmax(high, made.stroke[0] + added.stroke[0]);
    }
    assert_near(low, -0.08, 5e-4);
    assert_near(high, 0.1, 5e-4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_ratio_of_height_to_stroke_is_biesels),
                                       cmocka_unit_test(a_raised_hinge_sweeps_less),
                                       cmocka_unit_test(the_second_order_stroke_comes_to_madsens),
                                       cmocka_unit_test(every_stroke_starts_at_zero_and_has_its_derivatives),
                                       cmocka_unit_test(a_solitary_stroke_displaces_the_waves_volume),
                                       cmocka_unit_test(a_sea_has_its_height_and_peak_with_any_seed),
                                       cmocka_unit_test(absorption_is_whole_at_the_peak_and_never_feeds_a_wave),
                                       cmocka_unit_test(an_absorbing_paddle_keeps_within_its_room)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    pool_free(memory);
    return failures;
}
