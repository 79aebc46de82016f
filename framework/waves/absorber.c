/* The paddle's extra speed is -gain s / ((s + leak) (1 + lag s)) times the excess level, for Laplace's s. That filter's
 * real part is positive, and so is the Fourier transform of the gauge's weight. So at no frequency does the paddle send
 * back more than comes to it. At the waves' own frequency it sends back nothing (Schaeffer and Jakobsen 2003). */
#include "waves/absorber.h"

#include <complex.h>
#include <math.h>

absorber absorber_for(const wavemaker *maker, double low, double high)
{
    /* A paddle that absorbs a wave moves as one that makes it, filmed and played backwards. */
    double frequency = maker->frequency;
    gauge_response response = wavemaker_response(maker, frequency);
    double complex level_per_speed = conj((response.travelling + response.standing) / (I * frequency));

    /* The leak draws the paddle home, so that a changed mean level only shifts it. The lag makes up for its lead. */
    double leak = frequency / (maker->spectrum == WAVE_SOLITARY ? 20 : 6);
    double complex needed = level_per_speed * I * frequency / (I * frequency + leak);
    double delay = fmin(carg(needed), 1.3), spare = 0.75 * (maker->high - maker->low);
    return (absorber){1 / (cabs(needed) * cos(delay)), tan(delay) / frequency, leak, fmax(low, maker->low - spare),
                      fmin(high, maker->high + spare)};
}

void absorb(const absorber *filter, absorber_state *state, const wave_signal *made, double level, double dt)
{
    double *added = state->stroke, stroke = made->stroke[0] + added[0];
    state->excess += (level - made->level - made->slope * stroke - state->excess) * -expm1(-dt / filter->lag);
    double speed = -filter->gain * state->excess - filter->leak * added[0];

    /* It brakes before the ends of its stroke. */
    double braking = fmin(10 * filter->gain, 0.5 / dt);
    speed = fmin(speed, braking * (filter->high - stroke) - made->stroke[1]);
    speed = fmax(speed, braking * (filter->low - stroke) - made->stroke[1]);

    added[2] = (speed - added[1]) / dt;
    added[1] = speed;
    added[0] += speed * dt;
}
