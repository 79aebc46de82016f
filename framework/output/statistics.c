#include "output/statistics.h"

time_series series_from(time_series whole, double start)
{
    for (; whole.rows && *whole.times < start; whole.rows--)
        whole.times += whole.stride, whole.values += whole.stride;
    return whole;
}

/* Of (value - level)^power. */
static double moment(time_series series, double level, int power)
{
    double sum = 0, span = 0;
    for (size_t row = 1, at = series.stride; row < series.rows; row++, at += series.stride) {
        double interval = series.times[at] - series.times[at - series.stride];
        sum += interval * pow(series.values[at] - level, power);
        span += interval;
    }
    return span > 0 ? sum / span : series.rows ? pow(*series.values - level, power) : NAN;
}

double time_mean(time_series series)
{
    return moment(series, 0, 1);
}

static int descending(const void *one, const void *another)
{
    return (*(const double *)one < *(const double *)another) - (*(const double *)one > *(const double *)another);
}

static double mean_of(const double *values, size_t count)
{
    double sum = 0;
    for (size_t k = 0; k < count; k++)
        sum += values[k];
    return sum / (double)count;
}

wave_statistics find_waves(time_series level, double noise, weir_error *error)
{
    double mean = time_mean(level), band = fmax(noise, 0.2 * sqrt(moment(level, mean, 2)));
    double rise = NAN, first = NAN, last = NAN, crest = 0, trough = 0;
    SCOPED LIST(double) heights = {0};
    for (size_t row = 0, at = 0; row < level.rows; row++, at += level.stride) {
        double now = level.values[at] - mean, before = row ? level.values[at - level.stride] - mean : now;
        if (before <= 0 && now > 0)
            rise = level.times[at] - (level.times[at] - level.times[at - level.stride]) * now / (now - before);
        if (trough < -band && now > band) {
            if (isnan(first))
                first = rise;
            else
                list_push(heights, crest - trough, error);
            last = rise, crest = trough = 0;
        }
        crest = fmax(crest, now), trough = fmin(trough, now);
    }
    if (!heights.count)
        return (wave_statistics){0, NAN, NAN, NAN, NAN};
    qsort(heights.items, heights.count, sizeof *heights.items, descending);
    return (wave_statistics){(int64_t)heights.count, mean_of(heights.items, heights.count),
                             mean_of(heights.items, (heights.count + 2) / 3), heights.items[0],
                             (last - first) / (double)heights.count};
}
