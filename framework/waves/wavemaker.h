/* The stroke that makes a wave, and the level that a gauge on the paddle then reads. The stroke is the shift of the
 * paddle's face at the still water level. Times count from the start of the wave making. */
#ifndef WEIR_WAVEMAKER_H
#define WEIR_WAVEMAKER_H

#include "base/pool.h"
#include "waves/theory.h"

typedef enum wave_spectrum { WAVE_REGULAR, WAVE_SOLITARY, WAVE_JONSWAP } wave_spectrum;

/* The complex amplitudes of one frequency: the stroke, the gauge's level, and that level's slope along x. */
typedef struct wave_component {
    double frequency;
    double _Complex stroke, level, slope;
} wave_component;

typedef struct wavemaker {
    /* What is asked for. */
    wave_flume flume;
    wave_spectrum spectrum;
    double height, period, gamma;
    int order, count; /* of the theory; of the components */
    int64_t seed;
    double ramp, stop;  /* s */
    double gauge_width; /* m: the gauge takes a mean over this distance, weighted by (1 - q)^3 (1 + 3 q) */

    /* What follows from it. */
    wave_component *components;
    double frequency;        /* rad/s: the typical one */
    double low, high, speed; /* the stroke's extremes */
    double first;            /* m: taken off a stroke that has no ramp, so that it starts from 0 */
} wavemaker;

/* The height at which the wave breaks; and that up to which Stokes's second order describes a regular one. */
double breaking_height(const wavemaker *maker);
double stokes_limit(const wavemaker *maker);
double wavelength(const wavemaker *maker); /* of a solitary wave, between the points at 1% of its height */

bool wavemaker_prepare(wavemaker *maker, memory_pool **memory, weir_error *error);

typedef struct wave_signal {
    double stroke[3];    /* m, and its first and second derivative */
    double level, slope; /* a gauge that is at x reads level + slope x, if no wave comes back */
} wave_signal;
wave_signal wavemaker_at(const wavemaker *maker, double time);

/* What the gauge reads of a unit stroke: of the wave that travels, and of the modes that stand. */
typedef struct gauge_response {
    double _Complex travelling, standing;
} gauge_response;
gauge_response wavemaker_response(const wavemaker *maker, double frequency);

#endif
