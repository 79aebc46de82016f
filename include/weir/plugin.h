/* All that a plugin includes. Its file ends with its description:
 *
 *     WEIR_PLUGIN(.name = "my-wall", .version = "1.0", .summary = "...", .citation = "...",
 *                 WEIR_BOUNDARY_HOOKS(.start = start, .extend = extend),
 *                 WEIR_SETTINGS(WEIR_NUMBER(stiffness, "", "0.25", 0, 1, "What it does")))
 *
 * where each parameter is a member of the file's `struct settings`. The build compiles the file once for each dimension
 * and instruction set, and with nvcc as C++, so keep to what both languages accept. */
#ifndef WEIR_PLUGIN_H
#define WEIR_PLUGIN_H

#include <weir/pass.h>

#define SETTINGS(host) ((struct settings *)(host)->settings)

/* Each takes the member, then its default as a user would type it. */
#define WEIR_PARAMETER(member, type, ...)                                                                              \
    {                                                                                                                  \
        sizeof(weir_parameter), type, WEIR_OFFSET(member, type), #member, __VA_ARGS__                                  \
    }
#define WEIR_OFFSET(member, type)                                                                                                                            \
    (offsetof(struct settings, member) + 0 * sizeof(struct {                                                                                                 \
                                             int unused;                                                                                                     \
                                             _Static_assert(sizeof(((struct settings *)0)->member) == ((type) == WEIR_TYPE_VECTOR ? 12 : 4) &&             \
                            _Generic(((struct settings *)0)->member, float : (type) == WEIR_TYPE_NUMBER, float * : (type) == WEIR_TYPE_VECTOR, weir_formula : (type) >= WEIR_TYPE_FORMULA, default : (type) != WEIR_TYPE_NUMBER && (type) < WEIR_TYPE_VECTOR), \
                        "a WEIR_NUMBER must be a float, a WEIR_VECTOR a float[3], a formula a weir_formula, and any other parameter an int"); \
                                         }))
#define WEIR_NUMBER(member, unit, fallback, lowest, highest, help)                                                     \
    WEIR_PARAMETER(member, WEIR_TYPE_NUMBER, unit, fallback, NULL, lowest, highest, help)
#define WEIR_INTEGER(member, fallback, lowest, highest, help)                                                          \
    WEIR_PARAMETER(member, WEIR_TYPE_INTEGER, "", fallback, NULL, lowest, highest, help)
#define WEIR_CHOICE(member, fallback, choices, help)                                                                   \
    WEIR_PARAMETER(member, WEIR_TYPE_CHOICE, "", fallback, choices, 0, 0, help)
#define WEIR_SWITCH(member, fallback, help) WEIR_PARAMETER(member, WEIR_TYPE_SWITCH, "", fallback, NULL, 0, 0, help)
#define WEIR_VECTOR(member, unit, fallback, help)                                                                      \
    WEIR_PARAMETER(member, WEIR_TYPE_VECTOR, unit, fallback, NULL, 0, WEIR_USES_MINOR_1, help)
#define WEIR_FORMULA(member, unit, fallback, help)                                                                     \
    WEIR_PARAMETER(member, WEIR_TYPE_FORMULA, unit, fallback, NULL, 0, WEIR_USES_MINOR_1, help)
#define WEIR_FORMULAS(member, unit, fallback, help)                                                                    \
    WEIR_PARAMETER(member, WEIR_TYPE_FORMULAS, unit, fallback, NULL, 0, WEIR_USES_MINOR_1, help)

/* A plugin that has state but no parameters gives `.settings_size = sizeof(struct settings)` instead. */
#define WEIR_SETTINGS(...)                                                                                             \
    .parameters = (const weir_parameter[]){__VA_ARGS__},                                                               \
    .parameter_count = sizeof((const weir_parameter[]){__VA_ARGS__}) / sizeof(weir_parameter),                         \
    .settings_size = sizeof(struct settings)

#define WEIR_HOOKS(number, type, ...)                                                                                  \
    .kind = (number), .hooks = &(const type)                                                                           \
    {                                                                                                                  \
        .size = sizeof(type), __VA_ARGS__                                                                              \
    }
#define WEIR_SOLVER_HOOKS(...) WEIR_HOOKS(WEIR_SOLVER, weir_solver, __VA_ARGS__)
#define WEIR_BOUNDARY_HOOKS(...) WEIR_HOOKS(WEIR_BOUNDARY, weir_boundary, __VA_ARGS__)
#define WEIR_SMOOTHING_HOOKS(...) WEIR_HOOKS(WEIR_SMOOTHING, weir_smoothing, __VA_ARGS__)
#define WEIR_SEARCH_HOOKS(...) WEIR_HOOKS(WEIR_SEARCH, weir_search, __VA_ARGS__)
#define WEIR_EFFECT_HOOKS(...) WEIR_HOOKS(WEIR_EFFECT + WEIR_USES_MINOR_1, weir_effect, __VA_ARGS__)

/* A plugin's capabilities: WEIR_NEEDS(WEIR_SCALED_SUMS). Plugins may also agree on phrases of their own. */
#define WEIR_NEEDS(...) .needs = (const char *const[]){__VA_ARGS__, NULL} + WEIR_USES_MINOR_1
#define WEIR_OFFERS(...)                                                                                               \
    .offers = (const char *const[])                                                                                    \
    {                                                                                                                  \
        __VA_ARGS__, NULL                                                                                              \
    }

/* A plugin states the lowest ABI minor that it needs, so that a rebuild shuts out no older host. Whatever would fail
 * with a host of ABI 1.0 steps the preprocessor's counter, which the description then reads. */
#define WEIR_USES_MINOR_1 (__COUNTER__ < 0)
#define WEIR_NEEDED_MINOR (__COUNTER__ > 0)
#define measure_loads(host, ...) measure_loads((host) + WEIR_USES_MINOR_1, __VA_ARGS__)
#define set_state_exponent(host, ...) set_state_exponent((host) + WEIR_USES_MINOR_1, __VA_ARGS__)

/* Each compilation defines one description, weir_plugin_DIMENSION_INSTRUCTIONSET. The scalar 3D one adds the entry
 * point, which finds the others by weak references. */
#define WEIR_HIDDEN __attribute__((visibility("hidden")))
#define WEIR_OPTIONAL __attribute__((weak, visibility("hidden")))
#define WEIR_GPU_SYMBOL WEIR_JOIN(weir_gpu_code_, WEIR_DIMENSION)

#if WEIR_DIMENSION == 3 && WEIR_INSTRUCTION_SET == WEIR_SCALAR
#define WEIR_ENTRY                                                                                                     \
    extern WEIR_OPTIONAL const weir_plugin weir_plugin_2_0, weir_plugin_2_1, weir_plugin_2_2, weir_plugin_2_3,         \
        weir_plugin_3_1, weir_plugin_3_2, weir_plugin_3_3;                                                             \
    __attribute__((visibility("default"))) const weir_plugin *weir_plugin_entry(int dimension, int instruction_set)    \
    {                                                                                                                  \
        const weir_plugin *builds[2][4] = {{&weir_plugin_2_0, &weir_plugin_2_1, &weir_plugin_2_2, &weir_plugin_2_3},   \
                                           {&weir_plugin_3_0, &weir_plugin_3_1, &weir_plugin_3_2, &weir_plugin_3_3}};  \
        for (int set = WEIR_AVX512; set >= 0 && (dimension == 2 || dimension == 3); set--)                             \
            if (set <= instruction_set && builds[dimension - 2][set])                                                  \
                return builds[dimension - 2][set];                                                                     \
        return NULL;                                                                                                   \
    }
#else
#define WEIR_ENTRY
#endif

#if defined(WEIR_ONE_LANE) && WEIR_INSTRUCTION_SET != WEIR_SCALAR
#define WEIR_DESCRIPTION WEIR_UNUSED static /* nothing refers to it, so this compilation emits no code */
#else
#define WEIR_DESCRIPTION WEIR_HIDDEN
#endif

#ifdef __CUDACC__
#define WEIR_PLUGIN(...)
#else
#define WEIR_PLUGIN(...)                                                                                               \
    extern WEIR_OPTIONAL const char WEIR_GPU_SYMBOL[];                                                                 \
    extern WEIR_HIDDEN const weir_field *const WEIR_JOIN(__start_, WEIR_FIELD_SECTION)[];                              \
    extern WEIR_HIDDEN const weir_field *const WEIR_JOIN(__stop_, WEIR_FIELD_SECTION)[];                               \
    WEIR_DESCRIPTION const weir_plugin WEIR_JOIN(WEIR_JOIN(weir_plugin_, WEIR_DIMENSION),                              \
                                                 WEIR_JOIN(_, WEIR_INSTRUCTION_SET)) = {                               \
        .size = sizeof(weir_plugin),                                                                                   \
        .abi_major = WEIR_ABI_MAJOR,                                                                                   \
        .abi_minor = WEIR_NEEDED_MINOR,                                                                                \
        .fields = WEIR_JOIN(__start_, WEIR_FIELD_SECTION),                                                             \
        .fields_end = WEIR_JOIN(__stop_, WEIR_FIELD_SECTION),                                                          \
        .gpu_code = WEIR_GPU_SYMBOL,                                                                                   \
        __VA_ARGS__};                                                                                                  \
    WEIR_ENTRY
#endif

#endif
