// The qualifiers that make a header valid both as C11 and as CUDA.
#ifndef FLOWINIT_MATH_INLINE_H
#define FLOWINIT_MATH_INLINE_H

#include "abi/context.h"

#ifdef __CUDACC__
#define INLINE static __device__ __forceinline__
#define OUT_OF_LINE static __device__ __noinline__
#define UNROLL _Pragma("unroll")
#else
#if defined(FLOWINIT_CHECKED) || !defined(__OPTIMIZE__) // which then compile far sooner
#define INLINE static inline __attribute__((unused))
#else
#define INLINE static inline __attribute__((always_inline))
#endif
#define OUT_OF_LINE static __attribute__((noinline, unused))
#define UNROLL
#endif

// TERMS(ctx).gravity is the model's. For the kernels of a step, a GPU's compiler knows it, and
// drops what the run lacks. The others read it as they run, so that many runs can share them.
#ifdef RUN_gravity
#define FIXED_MEMBER(type, name) static constexpr type name = (type)RUN_##name;
struct fixed_terms {
  MODEL_TERMS(FIXED_MEMBER)
};
#define TERMS(ctx) fixed_terms()
#else
#define TERMS(ctx) (ctx)->model
#endif

// Marks a CPU's loop to vectorise. Under `omp simd`, GCC gives up on loops that hold structs.
#ifdef __clang__
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif

// One binary for every x86-64: the loader picks the widest version that the processor runs.
// Name such a function with IN_PRECISION(): Clang 14 exports its chooser even if it is static.
#if defined(FLOWINIT_CHECKED) // by sanitizers, on the machine that builds it
#define VECTORIZED
#elif defined(__x86_64__) && !defined(__clang__) && __GNUC__ >= 12
#define VECTORIZED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#elif defined(__x86_64__)
#define VECTORIZED __attribute__((target_clones("avx512f", "fma", "default")))
#else
#define VECTORIZED
#endif

// A header's function that needs those instructions too. Under Clang it takes its caller's.
#if defined(__CUDACC__) || (defined(__clang__) && !defined(FLOWINIT_CHECKED))
#define VECTOR_ROUTINE INLINE
#else
#define VECTOR_ROUTINE VECTORIZED OUT_OF_LINE
#endif

// The same, for one that is long and has several callers on a GPU too.
#ifdef __CUDACC__
#define SHARED_ROUTINE OUT_OF_LINE
#else
#define SHARED_ROUTINE VECTOR_ROUTINE
#endif

#endif
