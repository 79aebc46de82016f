#include "waves/theory.h"

#include <complex.h>
#include <math.h>

/* Newton's method on omega^2 = g k tanh(k d), from Eckart's estimate. */
double wave_number(const wave_flume *flume, double frequency)
{
    double deep = frequency * frequency / flume->gravity * flume->depth, kd = deep / sqrt(tanh(deep));
    for (int iteration = 0; iteration < 6 && kd < 20; iteration++)
        kd -= (kd * tanh(kd) - deep) / (tanh(kd) + kd * (1 - tanh(kd) * tanh(kd)));
    return kd / flume->depth;
}

/* The same relation has the roots k = -i q, with q d just under a multiple of pi. */
static double complex mode_number(const wave_flume *flume, double frequency, int order)
{
    if (order == 0)
        return wave_number(flume, frequency);
    double deep = frequency * frequency / flume->gravity * flume->depth, qd = order * M_PI;
    for (int iteration = 0; iteration < 20; iteration++)
        qd = order * M_PI - atan(deep / qd);
    return -I * qd / flume->depth;
}

/* Water further down than a wavelength or two stands still. Leaving it out keeps cosh finite. */
static wave_flume stirred_part(const wave_flume *flume, double frequency)
{
    wave_flume upper = *flume;
    upper.depth = fmin(flume->depth, 12 * flume->gravity / (frequency * frequency));
    upper.draught = fmin(flume->draught, upper.depth);
    return upper;
}

/* The integral over the paddle of its shape times cosh k (height + depth). */
static double complex over_paddle(const wave_flume *flume, double complex k)
{
    double complex top = k * flume->depth, foot = k * (flume->depth - flume->draught);
    return (csinh(top) - (1 - flume->draught / flume->arm) * csinh(foot)) / k -
           (ccosh(top) - ccosh(foot)) / (k * k * flume->arm);
}

/* Biesel and Suquet 1951. */
wave_mode paddle_mode(const wave_flume *flume, double frequency, int order)
{
    wave_flume upper = stirred_part(flume, frequency);
    double complex k = mode_number(&upper, frequency, order), kd = k * upper.depth;
    return (wave_mode){k, I * csinh(kd) * over_paddle(&upper, k) * 4 * k / (2 * kd + csinh(2 * kd))};
}

double stokes_harmonic(const wave_flume *flume, double frequency)
{
    double k = wave_number(flume, frequency), steep = tanh(k * flume->depth);
    return k * (3 - steep * steep) / (4 * steep * steep * steep);
}

/* A sinusoidal stroke also sends out a free wave of twice the frequency, which is slower than Stokes's bound harmonic
 * and beats with it. This stroke cancels it (Schaeffer 1996): the second-order flow through the paddle is to have no
 * part in the free wave's depth profile. In shallow water a piston's comes to that of Madsen 1971. */
double complex second_stroke(const wave_flume *flume, double frequency)
{
    wave_flume upper = stirred_part(flume, frequency);
    double depth = upper.depth, deep = frequency * frequency / upper.gravity;
    double free = wave_number(&upper, 2 * frequency), at_top = cosh(free * depth);
    double complex numbers[WAVE_MODES], potentials[WAVE_MODES], flow = 0;
    for (int j = 0; j < WAVE_MODES; j++) {
        wave_mode mode = paddle_mode(&upper, frequency, j);
        numbers[j] = mode.number;
        potentials[j] = I * upper.gravity * mode.level / frequency;
    }
    for (int j = 0; j < WAVE_MODES; j++) {
        double complex k = numbers[j];
        /* The face is not where it was at rest, and a flap leans. */
        double complex slopes = free * k * (over_paddle(&upper, free + k) - over_paddle(&upper, free - k)) / 2;
        flow -= potentials[j] / 2 * (deep - slopes / (at_top * ccosh(k * depth)));
        /* Each pair of modes forces a bound wave at the surface. */
        for (int l = 0; l < WAVE_MODES; l++) {
            double complex other = numbers[l], sum = k + other;
            double complex forcing =
                I * frequency / 2 * potentials[j] * potentials[l] * (2 * k * other + other * other - 3 * deep * deep);
            flow -= I * sum * forcing / (upper.gravity * (sum * sum - free * free));
        }
    }
    return flow * at_top / (2 * I * frequency * over_paddle(&upper, free));
}
