/* Potential theory for a paddle in a flume with a level bed. A quantity that oscillates is the real part of its complex
 * amplitude times exp(i omega t). Heights count up from the still water level, and x from the paddle's face. */
#ifndef WEIR_WAVE_THEORY_H
#define WEIR_WAVE_THEORY_H

/* The paddle's face moves by its stroke times 1 + height / arm, from the surface down to its draught. */
typedef struct wave_flume {
    double gravity, depth;
    double draught; /* m: at most the depth */
    double arm;     /* m from a flap's hinge up to the still water level; infinite for a piston */
} wave_flume;

/* The wave of a unit stroke is the sum over its modes of `level` exp(-i `number` x). Mode 0 travels, and the size of
 * its `level` is Biesel's ratio of wave height to stroke. The others stand before the paddle, and fade within a depth.
 */
enum { WAVE_MODES = 24 };
typedef struct wave_mode {
    double _Complex number, level;
} wave_mode;

double wave_number(const wave_flume *flume, double frequency); /* 1/m, from rad/s */
wave_mode paddle_mode(const wave_flume *flume, double frequency, int order);

/* Both are at twice the frequency, and are to be multiplied by the square of a first-order amplitude. */
double stokes_harmonic(const wave_flume *flume, double frequency);        /* the level, from the level's */
double _Complex second_stroke(const wave_flume *flume, double frequency); /* the stroke, from the stroke's */

#endif
