/* Formulas, through muparser. Its functions are replaced by the C library's, so that they are the same in each of its
 * versions, and none is random. */
#include "config/formula.h"
#include "config/text.h"

#include <ctype.h>
#include <math.h>
#include <muParserDLL.h>
#include <string.h>

enum { LONGEST_FORMULA = 1900 }; /* muparser's buffer for a message must hold it */

typedef struct formula_parser {
    muParserHandle_t handle;
    double variables[4];
} formula_parser;

static double sign(double value)
{
    return (value > 0) - (value < 0);
}

static const struct {
    const char *name;
    muFun1_t unary;
    muFun2_t binary;
} functions[] = {{"sin", sin, NULL},     {"cos", cos, NULL},     {"tan", tan, NULL},     {"asin", asin, NULL},
                 {"acos", acos, NULL},   {"atan", atan, NULL},   {"sinh", sinh, NULL},   {"cosh", cosh, NULL},
                 {"tanh", tanh, NULL},   {"asinh", asinh, NULL}, {"acosh", acosh, NULL}, {"atanh", atanh, NULL},
                 {"exp", exp, NULL},     {"log", log, NULL},     {"ln", log, NULL},      {"log10", log10, NULL},
                 {"log2", log2, NULL},   {"sqrt", sqrt, NULL},   {"abs", fabs, NULL},    {"sign", sign, NULL},
                 {"floor", floor, NULL}, {"ceil", ceil, NULL},   {"round", round, NULL}, {"erf", erf, NULL},
                 {"erfc", erfc, NULL},   {"j0", j0, NULL},       {"j1", j1, NULL},       {"atan2", NULL, atan2},
                 {"min", NULL, fmin},    {"max", NULL, fmax},    {"pow", NULL, pow},     {"mod", NULL, fmod},
                 {"hypot", NULL, hypot}};

static void release(void *parser)
{
    mupRelease(((formula_parser *)parser)->handle);
}

static void define_names(formula_parser *parser, bool in_time_only)
{
    mupClearFun(parser->handle);
    mupClearConst(parser->handle);
    mupDefineConst(parser->handle, "pi", M_PI);
    for (int k = in_time_only ? 3 : 0; k < 4; k++)
        mupDefineVar(parser->handle, (char[]){"xyzt"[k], '\0'}, &parser->variables[k]);
    for (size_t k = 0; k < COUNT_OF(functions); k++)
        if (functions[k].unary)
            mupDefineFun1(parser->handle, functions[k].name, functions[k].unary, true);
        else
            mupDefineFun2(parser->handle, functions[k].name, functions[k].binary, true);
}

/* As muparser needs it: in lower case, with no blank before a bracket, and no brackets around a vector. */
static char *respell(char *text)
{
    char *to = text, *first_closed = NULL;
    int depth = 0;
    for (const char *from = text; *from; from++) {
        depth += (*from == '(') - (*from == ')');
        first_closed = first_closed || depth ? first_closed : to;
        if (from[strspn(from, " \t")] != '(' || *from == '(')
            *to++ = (char)tolower_l((unsigned char)*from, text_locale());
    }
    bool is_bracketed = *text == '(' && first_closed == to - 1;
    to[is_bracketed ? -1 : 0] = '\0';
    return text + is_bracketed;
}

static bool assigns(const char *text)
{
    for (const char *at = text; (at = strchr(at, '=')); at++)
        if (at[1] == '=')
            at++;
        else if (at == text || !strchr("<>!", at[-1]))
            return true;
    return false;
}

#define refuse(format, ...) fail(error, WEIR_BAD_INPUT, "\"%.60s\" " format, text, __VA_ARGS__)

bool formula_parse(formula *result, char *text, int count, bool in_time_only, memory_pool **memory, weir_error *error)
{
    if (strlen(text) > LONGEST_FORMULA)
        return refuse("is longer than a formula's limit of %d bytes", LONGEST_FORMULA);
    if (assigns(text))
        return refuse("%s", "holds a lone =; a formula compares with ==, and assigns nothing");
    char *copy = pool_format(memory, error, "%s", result->text = text);
    formula_parser *parser = result->parser = copy ? pool_take(memory, 1, sizeof *parser, error) : NULL;
    if (!parser)
        return false;
    parser->handle = mupCreate(muBASETYPE_FLOAT);
    pool_on_free(*memory, release);
    define_names(parser, in_time_only);
    mupSetExpr(parser->handle, respell(copy));
    int found = 0;
    mupEvalMulti(parser->handle, &found);
    if (mupError(parser->handle))
        return refuse("is not a formula in %s: %.150s", in_time_only ? "t" : "x, y, z and t",
                      mupGetErrorMsg(parser->handle));
    for (unsigned k = 0, used = (unsigned)mupGetExprVarNum(parser->handle); k < used; k++) {
        const char *name = NULL;
        double *variable = NULL;
        mupGetExprVar(parser->handle, k, &name, &variable);
        *(variable == &parser->variables[3] ? &result->in_time : &result->in_space) = true;
    }
    return found == count || refuse("gives %d value%s, not %d; commas part the axes, and decimals take a point", found,
                                    found > 1 ? "s" : "", count);
}

void formula_at(const formula *given, const double at[3], double time, double values[3])
{
    int count = 3;
    const double *found = given->numbers;
    if (given->parser) {
        memcpy(given->parser->variables, (double[4]){at[0], at[1], at[2], time}, sizeof(double[4]));
        found = mupEvalMulti(given->parser->handle, &count);
    }
    for (int k = 0; k < 3; k++)
        values[k] = k < count ? found[k] : 0;
}
