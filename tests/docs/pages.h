/* Runs the commands that a page of the docs shows, in the scratch folder, as a reader would in a checkout. */
#ifndef WEIR_TEST_PAGES_H
#define WEIR_TEST_PAGES_H

#include "report/scenes.h"

#include <string.h>

/* Charts take most of a small comparison's time and have tests of their own, so here gnuplot does nothing. */
static inline int prepare_checkout(void **state)
{
    (void)state;
    return run_command("ln -s '%s/configs' . && mkdir idle && ln -s /bin/true idle/gnuplot", SOURCE_FOLDER).status;
}

/* Runs each line of the page's `sh` blocks after the shell code `prelude`, and returns how many there were. A line must
 * succeed, unless its comment says that a variant fails. */
static inline int run_page(const char *page, const char *prelude)
{
    const char *text = read_whole(formatted("%s/docs/%s", SOURCE_FOLDER, page), NULL);
    assert_non_null(text);
    int count = 0;
    while ((text = strstr(text, "```sh\n"))) {
        for (text += strlen("```sh\n"); *text && *text != '`'; count++) {
            const char *end = text + strcspn(text, "\n");
            while (*end && end[-1] == '\\')
                end += 1 + strcspn(end + 1, "\n");
            const char *line = formatted("%.*s", (int)(end - text), text);
            command_result result = run_command("export XDG_CACHE_HOME=\"$PWD/cache\"\n%s\n%s\n", prelude, line);
            if (result.status != (strstr(line, "# one variant fails") ? 1 : 0))
                fail_msg("%s: %s\nexit status %d:\n%.600s", page, line, result.status, result.errors);
            text = end + (*end == '\n');
        }
    }
    return count;
}

#endif
