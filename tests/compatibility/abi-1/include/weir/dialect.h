/* The few words in which C and CUDA differ, and the dimension that this compilation is for. */
#ifndef WEIR_DIALECT_H
#define WEIR_DIALECT_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#ifndef WEIR_DIMENSION
#define WEIR_DIMENSION 3
#endif

/* Marks a function that passes call: WEIR_INLINE if it is small or sits in a pair loop, else WEIR_FUNCTION. */
#ifdef __CUDACC__
#define WEIR_INLINE static __host__ __device__ __forceinline__
#define WEIR_FUNCTION static __host__ __device__ inline
#else
#define WEIR_INLINE static inline __attribute__((always_inline, unused))
#define WEIR_FUNCTION static inline __attribute__((unused))
#endif

#endif
