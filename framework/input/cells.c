/* Splits the lines of a table into cells, and finds the separator. */
#include "input/cells.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

bool cells_is_error(const char *text)
{
    char word[16] = "";
    sscanf(text, "%15[#A-Z/0!?]", word);
    return text_choice(word, "#N/A|#DIV/0!|#VALUE!|#REF!|#NUM!|#NAME?|#NULL!") >= 0;
}

static void classify(table_cell *cell)
{
    char word[400];
    size_t length = (size_t)cell->length;
    cell->type = CELL_TEXT;
    cell->value = NAN;
    cell->mark = 0;
    if (length >= sizeof word)
        return;
    memcpy(word, cell->text, length);
    word[length] = '\0';
    char *mark = strpbrk(word, ".,");
    if (mark) {
        cell->mark = *mark;
        *mark = '.';
    }
    double value;
    if (text_number(word, length, &value))
        cell->type = CELL_NUMBER, cell->value = value;
    else if (text_choice(word, "|nan|-nan|na|n/a|null|none|-|--|inf|-inf") >= 0 || cells_is_error(word))
        cell->type = CELL_EMPTY;
}

static const char *skip_blanks(const char *text, char separator)
{
    while (text_blank(text) && (*text != separator || separator == ' '))
        text += text_blank(text);
    return text;
}

static bool ends_cell(const char *text, char separator)
{
    return !*text || (separator == ' ' ? text_blank(text) > 0 : *text == separator);
}

/* The quote that closes the one at `text`, or NULL. A doubled quote stands for itself. */
static const char *closing_quote(const char *text, char separator)
{
    const char *quote = *text == '"' ? strchr(text + 1, '"') : NULL;
    while (quote && quote[1] == '"')
        quote = strchr(quote + 2, '"');
    return quote && ends_cell(separator == ' ' ? quote + 1 : skip_blanks(quote + 1, separator), separator) ? quote
                                                                                                           : NULL;
}

bool cells_next(const char **rest, char separator, table_cell *cell)
{
    const char *start = *rest ? skip_blanks(*rest, separator) : NULL;
    bool is_comment = start && start[0] == '#' && start[1] == ' ' && separator == ' ';
    if (!start || is_comment)
        return false;
    const char *quote = closing_quote(start, separator), *after = quote ? quote : start;
    while (!ends_cell(after, separator))
        after++;
    const char *next = skip_blanks(after, separator);
    if (separator == ' ' && !quote && (*next == '[' || *next == '(')) /* a unit belongs to the name before it */
        for (after = next; !ends_cell(after, separator);)
            after++;
    *rest = *after ? after + (separator != ' ') : NULL;

    const char *end = cell->text = quote ? skip_blanks(start + 1, ' ') : start;
    for (const char *at = end; at < (quote ? quote : after);)
        if (text_blank(at))
            at += text_blank(at);
        else
            end = ++at;
    cell->length = (int)(end - cell->text);
    classify(cell);
    return true;
}

cell_census cells_count(const char *line, char separator)
{
    cell_census census = {0};
    table_cell cell;
    for (size_t count = 1; cells_next(&line, separator, &cell); count++) {
        census.is_data |= cell.type == CELL_NUMBER && !census.texts;
        census.numbers += cell.type == CELL_NUMBER;
        census.texts += cell.type == CELL_TEXT;
        census.width = cell.length ? count : census.width;
    }
    return census;
}

char cells_separator(char *const *lines, size_t count)
{
    static const char separators[] = ",;\t "; /* in order of preference */
    size_t votes[4] = {0}, winner = 0;
    for (size_t i = 0; i < count; i += 1 + i / 100) {
        double best = 0;
        size_t choice = 0;
        for (size_t k = 0; k < COUNT_OF(votes); k++) {
            cell_census census = cells_count(lines[i], separators[k]);
            /* The share of numbers decides, then their count: 1,5 is two cells, but 1,5;2,5 is not three. */
            double score = (census.numbers + 1e-6 * census.numbers * census.numbers) / (census.numbers + census.texts);
            if (census.is_data && score > best)
                best = score, choice = k;
        }
        votes[choice] += best > 0;
    }
    for (size_t k = 1; k < COUNT_OF(votes); k++)
        winner = votes[k] >= votes[winner] && votes[k] ? k : winner;
    return separators[winner];
}

column_name cells_column_name(const char *name)
{
    column_name parts;
    char copy[sizeof parts.word], *unit = copy;
    snprintf(copy, sizeof copy, "%s", name + (*name == '\'')); /* the mark that keeps a spreadsheet from computing it */
    snprintf(parts.word, sizeof parts.word, "%s", text_trim(strsep(&unit, "[(/")));
    snprintf(parts.unit, sizeof parts.unit, "%s", unit ? text_trim(strsep(&unit, "])")) : "");
    return parts;
}
