/* Numbers for passes. A `real` holds one value for each of the WEIR_LANES particles that a pass handles at once: it is
 * a vector of floats on the CPU, and one float on the GPU or in a file that defines WEIR_ONE_LANE.
 *
 * Use + - * / and comparisons as usual, and write constants with an f. A comparison gives a `mask`: combine masks with
 * & and |, and choose with select(). An `if` may test only what is the same for every particle, or any(). */
#ifndef WEIR_LANES_H
#define WEIR_LANES_H

#include <stdlib.h> /* declares select() before it becomes a macro */
#include <string.h>
#include <weir/abi.h>
#include <weir/dialect.h>

#ifndef WEIR_INSTRUCTION_SET
#define WEIR_INSTRUCTION_SET WEIR_SCALAR
#endif

#if defined(WEIR_ONE_LANE) || WEIR_INSTRUCTION_SET == WEIR_SCALAR
#define WEIR_LANES 1
typedef float real;
typedef int32_t whole;
#else
#define WEIR_LANES (2 << WEIR_INSTRUCTION_SET)
typedef float real __attribute__((vector_size(4 * WEIR_LANES)));
typedef int32_t whole __attribute__((vector_size(4 * WEIR_LANES)));
#endif
typedef whole mask;

typedef struct vector {
    real x, y, z; /* z is 0 in 2D */
} vector;

#if WEIR_LANES == 1
#define zero 0.0f
#define WEIR_LANE(value, lane) (value)

WEIR_INLINE real weir_select(mask where, real yes, real no)
{
    return where ? yes : no;
}

WEIR_INLINE real to_real(whole value)
{
    return (real)value;
}

WEIR_INLINE whole to_whole(real value)
{
    return (whole)value;
}

#else
#define zero ((real){0})
#define WEIR_LANE(value, lane) ((value)[lane])

WEIR_INLINE real weir_select(mask where, real yes, real no)
{
    return (real)((where & (whole)yes) | (~where & (whole)no));
}

WEIR_INLINE real to_real(whole value)
{
    return __builtin_convertvector(value, real);
}

WEIR_INLINE whole to_whole(real value)
{
    return __builtin_convertvector(value, whole);
}
#endif

/* Makes a real of a float. Subtracting zero is exact, so the compiler drops it. */
#define splat(value) ((value)-zero)
#define select(where, yes, no) weir_select(where, splat(yes), splat(no))

/* Single instructions are written as such: the intrinsics' header would take longer to compile than a plugin. */
#if WEIR_LANES > 1 && defined(__x86_64__)
#if WEIR_LANES == 4
#define WEIR_UNARY(name, result, a) __asm__(name " %1, %0" : "=x"(result) : "x"(a))
#define WEIR_BINARY(name, result, a, b) __asm__(name " %2, %0" : "=x"(result) : "0"(a), "x"(b))
#else
#define WEIR_UNARY(name, result, a) __asm__("v" name " %1, %0" : "=v"(result) : "v"(a))
#define WEIR_BINARY(name, result, a, b) __asm__("v" name " %2, %1, %0" : "=v"(result) : "v"(a), "v"(b))
#endif

WEIR_INLINE real weir_max(real a, real b)
{
    WEIR_BINARY("maxps", a, a, b);
    return a;
}

WEIR_INLINE real weir_min(real a, real b)
{
    WEIR_BINARY("minps", a, a, b);
    return a;
}

WEIR_INLINE real root(real value)
{
    WEIR_UNARY("sqrtps", value, value);
    return value;
}

/* Bit k is set if the mask holds in lane k. */
WEIR_INLINE uint32_t lane_bits(mask where)
{
#if WEIR_LANES == 16
    uint16_t bits;
    __asm__("vpmovd2m %1, %0" : "=k"(bits) : "v"(where));
#elif WEIR_LANES == 8
    uint32_t bits;
    __asm__("vmovmskps %1, %0" : "=r"(bits) : "x"(where));
#else
    uint32_t bits;
    __asm__("movmskps %1, %0" : "=r"(bits) : "x"(where));
#endif
    return bits;
}

#else
WEIR_INLINE real weir_max(real a, real b)
{
    return weir_select(a > b, a, b);
}

WEIR_INLINE real weir_min(real a, real b)
{
    return weir_select(a < b, a, b);
}

WEIR_INLINE real root(real value)
{
    for (int lane = 0; lane < WEIR_LANES; lane++)
        WEIR_LANE(value, lane) = sqrtf(WEIR_LANE(value, lane));
    return value;
}

WEIR_INLINE uint32_t lane_bits(mask where)
{
    uint32_t bits = 0;
    for (int lane = 0; lane < WEIR_LANES; lane++)
        bits |= (uint32_t)(WEIR_LANE(where, lane) != 0) << lane;
    return bits;
}
#endif

#define max(a, b) weir_max(splat(a), splat(b))
#define min(a, b) weir_min(splat(a), splat(b))
#define clamp(value, low, high) min(high, max(low, value))
#define any(where) (lane_bits(where) != 0)
#define tiny 1e-30f /* keeps a divisor above zero */

typedef struct weir_roots {
    real root, inverse;
} weir_roots;

/* For values above zero. Pair loops are short of multipliers, so a processor's divider beats an estimate and a Newton
 * step. */
WEIR_INLINE weir_roots weir_both_roots(real value)
{
#ifdef __CUDA_ARCH__
    weir_roots roots = {value * rsqrtf(value), rsqrtf(value)};
#else
    real exact = root(value);
    weir_roots roots = {exact, 1.0f / exact};
#endif
    return roots;
}

WEIR_INLINE real inverse_root(real value)
{
    return weir_both_roots(value).inverse;
}

WEIR_INLINE real absolute(real value)
{
    return max(-value, value);
}

WEIR_INLINE real square(real value)
{
    return value * value;
}

/* For hooks, which work out the same value in every lane. */
WEIR_INLINE float first_lane(real value)
{
    return WEIR_LANE(value, 0);
}

/* value^dimension, and its inverse function for values from 1/8 to 8. */
WEIR_INLINE real dimension_power(real value)
{
    return WEIR_DIMENSION == 2 ? value * value : value * value * value;
}

WEIR_INLINE real dimension_root(real value)
{
    real guess = root(value);
    for (int iteration = 0; WEIR_DIMENSION == 3 && iteration < 5; iteration++)
        guess = (2.0f * guess + value / (guess * guess)) * (1.0f / 3);
    return guess;
}

/* ---- Vectors in space ---- */

WEIR_INLINE vector make_vector(real x, real y, real z)
{
    vector result = {x, y, WEIR_DIMENSION == 3 ? z : zero};
    return result;
}

#define zero_vector make_vector(zero, zero, zero)

/* The same vector for every particle, such as uniform(scene->gravity). */
WEIR_INLINE vector uniform(const float components[3])
{
    return make_vector(splat(components[0]), splat(components[1]), splat(components[2]));
}

WEIR_INLINE vector add(vector a, vector b)
{
    return make_vector(a.x + b.x, a.y + b.y, a.z + b.z);
}

WEIR_INLINE vector subtract(vector a, vector b)
{
    return make_vector(a.x - b.x, a.y - b.y, a.z - b.z);
}

WEIR_INLINE vector weir_scale(vector a, real factor)
{
    return make_vector(a.x * factor, a.y * factor, a.z * factor);
}

#define scale(a, factor) weir_scale(a, splat(factor))
#define add_scaled(a, b, factor) add(a, scale(b, factor)) /* a + factor b */

WEIR_INLINE real dot(vector a, vector b)
{
    return WEIR_DIMENSION == 2 ? a.x * b.x + a.y * b.y : a.x * b.x + a.y * b.y + a.z * b.z;
}

WEIR_INLINE real length(vector a)
{
    return root(dot(a, a));
}

WEIR_INLINE vector select_vector(mask where, vector yes, vector no)
{
    return make_vector(select(where, yes.x, no.x), select(where, yes.y, no.y), select(where, yes.z, no.z));
}

/* A symmetric 3 x 3 matrix. For two unknowns, set zz = 1 and leave xz and yz at zero. */
typedef struct symmetric {
    real xx, xy, xz, yy, yz, zz;
} symmetric;

/* Replaces the right-hand side with the solution, or with zero where the determinant is under `least`. */
WEIR_INLINE mask solve_symmetric(symmetric m, real values[3], real least)
{
    real xx = m.yy * m.zz - m.yz * m.yz, xy = m.xz * m.yz - m.xy * m.zz, xz = m.xy * m.yz - m.xz * m.yy;
    real yy = m.xx * m.zz - m.xz * m.xz, yz = m.xy * m.xz - m.xx * m.yz, zz = m.xx * m.yy - m.xy * m.xy;
    real determinant = m.xx * xx + m.xy * xy + m.xz * xz, a = values[0], b = values[1], c = values[2];
    real inverse = select(determinant > least, 1.0f / max(determinant, least), zero);
    values[0] = (xx * a + xy * b + xz * c) * inverse;
    values[1] = (xy * a + yy * b + yz * c) * inverse;
    values[2] = (xz * a + yz * b + zz * c) * inverse;
    return determinant > least;
}

#endif
