/* Scores one validation case for tools/validate. It prints the curves as "NAME x y", then "figure NAME VALUE". */
#include "validation/cases.h"

#include <stdlib.h>

int main(int count, const char *const *arguments)
{
    if (count < 2) {
        fputs("usage: [WEIR_MEASURED=FOLDER] validation_score CASE [KEY=VALUE...]\n", stderr);
        return WEIR_BAD_INPUT;
    }
    const char *measured = getenv("WEIR_MEASURED");
    trial run = {.measured = measured && *measured ? measured : NULL, .curves = stdout};
    if (!score_case(&run, arguments[1], arguments + 2)) {
        fprintf(stderr, "%s\n", run.error.message);
        return (int)run.error.status;
    }
    for (size_t k = 0; k < run.figure_count; k++)
        printf("figure %s %.6g\n", run.figures[k].name, run.figures[k].value);
    return fflush(stdout) ? WEIR_FAILED : WEIR_OK;
}
