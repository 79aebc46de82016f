#include "waves/wavemaker.h"

#include <complex.h>
#include <math.h>

static const double solitary_lead = 3.8; /* its phase at the start, where tanh is 0.999 (Goring 1978) */

/* Rayleigh's solitary wave is H sech^2 (decay (speed t - x)). Guizien and Barthelemy 2002 found its stroke the
 * cleanest. */
typedef struct solitary_wave {
    double decay, speed, half_stroke;
} solitary_wave;

static solitary_wave solitary_of(const wavemaker *maker)
{
    double depth = maker->flume.depth, crest = depth + maker->height;
    double decay = sqrt(3 * maker->height / (4 * depth * depth * crest));
    return (solitary_wave){decay, sqrt(maker->flume.gravity * crest), maker->height / (decay * depth)};
}

double wavelength(const wavemaker *maker)
{
    return maker->spectrum == WAVE_SOLITARY ? 6 / solitary_of(maker).decay
                                            : 2 * M_PI / wave_number(&maker->flume, 2 * M_PI / maker->period);
}

/* McCowan's limit, Miche's, and for the significant height that of Kamphuis 1991. */
double breaking_height(const wavemaker *maker)
{
    double depth = maker->flume.depth, length = wavelength(maker);
    double steepest = (maker->spectrum == WAVE_JONSWAP ? 0.095 : 0.142) * length * tanh(2 * M_PI * depth / length);
    return maker->spectrum == WAVE_SOLITARY ? 0.78 * depth : fmin(0.78 * depth, steepest);
}

/* A second harmonic of over a quarter of the first would put a crest in the trough. */
double stokes_limit(const wavemaker *maker)
{
    return 0.5 / stokes_harmonic(&maker->flume, 2 * M_PI / maker->period);
}

/* ---- The components ---- */

static double complex mean_at_gauge(const wavemaker *maker, double complex number)
{
    enum { POINTS = 32 };
    double complex sum = 0;
    double weights = 0;
    for (int k = 0; k < POINTS; k++) {
        double q = (k + 0.5) / POINTS, weight = (1 - q) * (1 - q) * (1 - q) * (1 + 3 * q);
        sum += weight * cexp(-I * number * q * maker->gauge_width);
        weights += weight;
    }
    return sum / weights;
}

gauge_response wavemaker_response(const wavemaker *maker, double frequency)
{
    gauge_response response = {0};
    for (int order = 0; order < WAVE_MODES; order++) {
        wave_mode mode = paddle_mode(&maker->flume, frequency, order);
        *(order ? &response.standing : &response.travelling) += mode.level * mean_at_gauge(maker, mode.number);
    }
    return response;
}

static wave_component component_for(const wavemaker *maker, double frequency, double complex amplitude)
{
    wave_mode wave = paddle_mode(&maker->flume, frequency, 0);
    gauge_response response = wavemaker_response(maker, frequency);
    double complex stroke = amplitude / wave.level;
    return (wave_component){frequency, stroke, stroke * (response.travelling + response.standing),
                            -I * wave.number * stroke * response.travelling};
}

static void make_regular(wavemaker *maker)
{
    double amplitude = maker->height / 2, frequency = maker->frequency;
    wave_component *parts = maker->components;
    parts[0] = component_for(maker, frequency, amplitude);
    if (maker->order == 2) {
        double valid = fmin(1, stokes_limit(maker) / maker->height), number = 2 * wave_number(&maker->flume, frequency);
        double complex level =
            valid * stokes_harmonic(&maker->flume, frequency) * amplitude * amplitude * mean_at_gauge(maker, number);
        double complex stroke = valid * second_stroke(&maker->flume, frequency) * parts[0].stroke * parts[0].stroke;
        parts[1] = (wave_component){2 * frequency, stroke, level, -I * number * level};
    }
    maker->high = cabs(parts[0].stroke) + cabs(parts[1].stroke);
    maker->speed = frequency * (cabs(parts[0].stroke) + 2 * cabs(parts[1].stroke));
}

/* In [0, 1), by SplitMix64. */
static double next_random(uint64_t *state)
{
    uint64_t bits = *state += 0x9e3779b97f4a7c15u;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

/* Hasselmann et al. 1973, without its scale, at a multiple of the peak's frequency. */
static double jonswap_shape(double ratio, double gamma)
{
    double off_peak = (ratio - 1) / (ratio <= 1 ? 0.07 : 0.09);
    return pow(ratio, -5) * exp(-1.25 * pow(ratio, -4)) * pow(gamma, exp(-off_peak * off_peak / 2));
}

/* Equal bands from 0.5 to 2.5 times the peak's frequency, each with its exact energy and a random phase. A component
 * lies a little off the middle of its band, so that the sea never repeats. */
static void make_jonswap(wavemaker *maker)
{
    uint64_t state = (uint64_t)maker->seed;
    double band = 2.0 / maker->count, lowest = 1 - band * round(0.5 / band); /* so that one band is on the peak */
    double total = 0, stroke_variance = 0, speed_variance = 0;
    for (int k = 0; k < maker->count; k++)
        total += jonswap_shape(lowest + k * band, maker->gamma);
    for (int k = 0; k < maker->count; k++) {
        double middle = lowest + k * band, ratio = middle + 0.5 * band * (next_random(&state) - 0.5);
        double amplitude = maker->height / 4 * sqrt(2 * jonswap_shape(middle, maker->gamma) / total);
        wave_component *part = &maker->components[k];
        *part = component_for(maker, ratio * maker->frequency, amplitude * cexp(2 * M_PI * I * next_random(&state)));
        stroke_variance += pow(cabs(part->stroke), 2) / 2;
        speed_variance += pow(part->frequency * cabs(part->stroke), 2) / 2;
    }
    maker->high = 4 * sqrt(stroke_variance); /* one wave in 3,000 goes further */
    maker->speed = 4 * sqrt(speed_variance);
}

bool wavemaker_prepare(wavemaker *maker, memory_pool **memory, weir_error *error)
{
    if (maker->spectrum == WAVE_SOLITARY) {
        solitary_wave wave = solitary_of(maker);
        maker->frequency = wave.decay * wave.speed;
        maker->high = 2 * wave.half_stroke;
        maker->speed = wave.speed * maker->height / (maker->flume.depth + maker->height);
    } else {
        maker->frequency = 2 * M_PI / maker->period;
        maker->count = maker->spectrum == WAVE_REGULAR ? 2 : maker->count;
        if (!(maker->components = pool_take(memory, (size_t)maker->count, sizeof *maker->components, error)))
            return false;
        (maker->spectrum == WAVE_REGULAR ? make_regular : make_jonswap)(maker);
        maker->low = -maker->high;
    }
    maker->first = wavemaker_at(maker, 0).stroke[0];
    maker->low = fmin(0, maker->low - maker->first);
    maker->high = fmax(0, maker->high - maker->first);
    return true;
}

/* ---- The signal ---- */

/* The piston moves with the depth's mean of the water's velocity, at the place that it has come to (Goring 1978). */
static wave_signal solitary_at(const wavemaker *maker, double time)
{
    solitary_wave wave = solitary_of(maker);
    double depth = maker->flume.depth, ratio = maker->height / depth;
    double unshifted = wave.decay * wave.speed * time - solitary_lead - ratio, phase = unshifted;
    for (int iteration = 0; iteration < 8; iteration++)
        phase -= (phase + ratio * tanh(phase) - unshifted) / (1 + ratio * (1 - tanh(phase) * tanh(phase)));
    double rise = tanh(phase), level = maker->height * (1 - rise * rise), speed = wave.speed * level / (depth + level);
    double level_rate = -2 * level * rise * wave.decay * (wave.speed - speed);
    double at_gauge = tanh(phase - wave.decay * maker->gauge_width / 4), stroke = wave.half_stroke * (1 + rise);
    return (wave_signal){{stroke, speed, wave.speed * depth * level_rate / ((depth + level) * (depth + level))},
                         maker->height * (1 - at_gauge * at_gauge),
                         0};
}

static wave_signal sum_at(const wavemaker *maker, double time)
{
    wave_signal sum = {0};
    for (const wave_component *part = maker->components; part < maker->components + maker->count; part++) {
        double complex turn = cexp(I * part->frequency * time), stroke = part->stroke * turn;
        sum.stroke[0] += creal(stroke);
        sum.stroke[1] -= part->frequency * cimag(stroke);
        sum.stroke[2] -= part->frequency * part->frequency * creal(stroke);
        sum.level += creal(part->level * turn);
        sum.slope += creal(part->slope * turn);
    }
    return sum;
}

/* Multiplies by Perlin's smooth step from 0 to 1. Its argument u changes at `rate`. */
static wave_signal faded(wave_signal whole, double u, double rate)
{
    if (!(u < 1))
        return whole;
    double step = u * u * u * (10 - 15 * u + 6 * u * u), slope = 30 * u * u * (1 - u) * (1 - u) * rate;
    double bend = 60 * u * (1 - u) * (1 - 2 * u) * rate * rate, *stroke = whole.stroke;
    return (wave_signal){{step * stroke[0], step * stroke[1] + slope * stroke[0],
                          step * stroke[2] + 2 * slope * stroke[1] + bend * stroke[0]},
                         step * whole.level,
                         step * whole.slope};
}

wave_signal wavemaker_at(const wavemaker *maker, double time)
{
    bool is_solitary = maker->spectrum == WAVE_SOLITARY;
    double active = fmax(0, fmin(time, maker->stop)), ramp = maker->ramp;
    wave_signal signal = is_solitary ? solitary_at(maker, active - ramp) : sum_at(maker, active);
    signal.stroke[0] -= maker->first;
    if (ramp > 0)
        signal = faded(signal, active / ramp, 1 / ramp);
    if (ramp > 0 && !is_solitary)
        signal = faded(signal, (maker->stop - active) / ramp, -1 / ramp);
    return time < 0 || time >= maker->stop ? (wave_signal){.stroke = {signal.stroke[0]}} : signal;
}
