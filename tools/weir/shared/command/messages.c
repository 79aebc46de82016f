/* What the command says on stderr, and the exit status that goes with an error. */
#include "shared/command/command.h"
#include "shared/command/progress.h"
#include "shared/command/ranks.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static bool notes_hidden;

void command_set_quiet(bool quiet)
{
    notes_hidden = quiet;
}

/* Messages quote users' files, whose control characters must not reach the terminal. */
static void print_message(const char *prefix, const char *text)
{
    if (ranks_silent())
        return;
    progress_clear();
    char *line = g_strdup_printf("weir: %s%s\n", prefix, text);
    for (char *letter = line; *letter; letter++)
        if ((unsigned char)*letter < ' ' && *letter != '\n' && *letter != '\t')
            *letter = '?';
    fputs(line, stderr);
    free(line);
}

static void write_log(void *user, weir_level level, const char *text)
{
    (void)user;
    if (level == WEIR_WARNING || !notes_hidden)
        print_message(level == WEIR_WARNING ? "warning: " : "", text);
}

weir_log command_log(void)
{
    return (weir_log){.write = write_log};
}

void command_say(weir_level level, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    write_log(NULL, level, text);
    free(text);
}

int command_status(const weir_error *error)
{
    ranks_join(&(weir_error){0}); /* the others may be waiting for that */
    if (ranks_silent()) {
        weir_error for_first = *error;
        if (error->status != WEIR_OK && ranks_joined())
            ranks_joined()->conclude(&for_first);
        return WEIR_OK;
    }
    if (error->status != WEIR_OK)
        print_message(error->status == WEIR_INTERRUPTED ? "" : "error: ", error->message);
    return (int)error->status;
}
