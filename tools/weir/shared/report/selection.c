/* Chooses frames, and the folder for what is made of them. */
#include "shared/report/selection.h"

#include "shared/command/memory.h"
#include "shared/report/folder.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

/* Reads a number or "last", if there is one, and returns what follows. */
static const char *read_index(const char *text, size_t last, size_t *index)
{
    char *end = (char *)text;
    if (strncmp(text, "last", 4) == 0) {
        *index = last;
        end += 4;
    } else if (isdigit((unsigned char)*text)) {
        *index = strtoull(text, &end, 10);
    }
    return end;
}

bool select_frames(const char *text, size_t available, frame_selection *chosen, weir_error *error)
{
    size_t first = 0, last = available - 1, step = 1;
    const char *rest = read_index(text, last, &first);
    if (*rest == ':')
        rest = read_index(rest + 1, last, &last);
    else
        last = first;
    if (*rest == ':')
        rest = read_index(rest + 1, last, &step);
    if (!*text || *rest || !step)
        return command_fail(error, WEIR_BAD_INPUT, "--frames %s: write a number, last, FIRST:LAST or FIRST:LAST:STEP",
                            text);
    if (first > last || first >= available)
        return command_fail(error, WEIR_BAD_INPUT, "--frames %s chooses none of this run's frames, 0 to %zu", text,
                            available - 1);
    *chosen = (frame_selection){first, ((last < available ? last : available - 1) - first) / step + 1, step};
    return true;
}

const char *product_folder(const command_line *line, const char *name)
{
    return line->output ? line->output : lasting(g_build_filename(line->arguments.words[0], name, NULL));
}

void clear_products(const char *run)
{
    static const char *const products[][2] = {
        {"render", ".weir-render"}, {"raytrace", ".weir-render"}, {"surface", ".weir-surface"}};
    folder_clear(&(output_folder){run, RUN_REPORT_RECORD, NULL});
    for (size_t k = 0; k < LENGTH(products); k++) {
        const char *own = phrase("%s/%s", run, products[k][0]);
        folder_clear(&(output_folder){own, products[k][1], NULL});
        rmdir(own);
    }
}
