/* Tables of numbers. libcsv splits the rows; this finds the header and the numbers among titles, comments and notes. */
#include "config/table.h"
#include "config/text.h"

#include <csv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_MEGABYTES = 256, MOST_LINES = 5000000, MOST_COLUMNS = 16000, MOST_CELLS = 50000000 };
#define SEPARATORS ",;\t "
#define SPREADSHEET_ERRORS "#N/A|#DIV/0!|#VALUE!|#REF!|#NUM!|#NAME?|#NULL!"

typedef struct owned_table {
    weir_table table;
    memory_pool *memory;
} owned_table;

typedef struct table_cell {
    char text[256];
    double value; /* NaN unless it is a number */
    bool is_text; /* neither a number nor a gap */
} table_cell;

typedef struct table_line {
    const char *text;           /* of a comment, what follows its mark */
    bool is_comment, is_broken; /* the latter has quoted cells, and their quotes are amiss */
    bool is_data;               /* its first cell that is not a gap is a number */
    int cells, numbers, texts;  /* how many it has */
    int width;                  /* up to the last cell that is not blank */
} table_line;

typedef struct table_reader {
    const char *path;
    table_line *lines, *end, *first_row, *header;
    struct csv_parser parser;
    char separator; /* ' ' stands for any run of blanks */
    table_line *current;
    table_cell *cells; /* of the current line */
    bool is_row_open;
    const table_line *marks[2]; /* the first lines with a decimal point and with a decimal comma */
    bool is_comma_decimal;      /* some number can be read in no other way */
    weir_table *table;
    memory_pool **memory, *scratch;
    weir_error *error;
} table_reader;

#define refuse(line, format, ...)                                                                                      \
    fail(reader->error, WEIR_BAD_INPUT, "%s:%td: " format, reader->path, (line) + 1 - reader->lines, __VA_ARGS__)

/* ---- From lines to cells ---- */

static void add_cell(void *field, size_t length, void *user)
{
    table_reader *reader = user;
    table_line *line = reader->current;
    char none[1] = "", *text = length ? text_trim(field) : none;
    if (line->cells > MOST_COLUMNS || (!field && reader->separator == ' '))
        return;
    table_cell *cell = &reader->cells[line->cells];
    if (reader->separator == ' ' && line->cells && cell[-1].is_text && (*text == '[' || *text == '(')) {
        size_t used = strlen(cell[-1].text); /* a unit belongs to the name before it */
        snprintf(cell[-1].text + used, sizeof cell->text - used, " %s", text);
        return;
    }
    snprintf(cell->text, sizeof cell->text, "%s", text);
    char *comma = strchr(text, ',');
    if (comma)
        *comma = '.';
    if (!text_number(text, &cell->value))
        cell->value = NAN;
    cell->is_text =
        isnan(cell->value) && text_choice(text, "|nan|-nan|na|n/a|null|none|-|--|inf|-inf|" SPREADSHEET_ERRORS) < 0;
    line->cells++;
    line->numbers += !isnan(cell->value);
    line->is_data |= line->numbers && !line->texts;
    line->texts += cell->is_text;
    line->width = *text ? line->cells : line->width;
}

static void end_row(int terminator, void *user)
{
    (void)terminator;
    ((table_reader *)user)->is_row_open = false;
}

/* Returns the number of lines that the row takes, since a quoted heading may be wrapped; 0 if its quotes are amiss. */
static int parse_row(table_reader *reader, table_line *line, char quote)
{
    int count = 0, most = line->is_comment ? 1 : (int)fmin(8, reader->end - line);
    *line = (table_line){.text = line->text, .is_comment = line->is_comment};
    reader->current = line;
    reader->is_row_open = true;
    csv_init(&reader->parser, CSV_STRICT | CSV_REPALL_NL | CSV_APPEND_NULL | CSV_EMPTY_IS_NULL);
    csv_set_delim(&reader->parser, (unsigned char)reader->separator);
    csv_set_quote(&reader->parser, (unsigned char)quote);
    for (bool good = true; good && reader->is_row_open && count < most; count++)
        for (const char *at = line[count].text; good && (at == line[count].text || at[-1]); at++) {
            char byte = !*at ? '\n' : *at == '\t' && reader->separator == ' ' ? ' ' : *at;
            good = csv_parse(&reader->parser, &byte, 1, add_cell, end_row, reader) == 1;
        }
    csv_free(&reader->parser);
    return reader->is_row_open ? 0 : count;
}

/* Fills in the line's counts and the reader's cells, and returns the next line. A stray quote is a letter. */
static table_line *split(table_reader *reader, table_line *line)
{
    int count = parse_row(reader, line, '"');
    if (!count)
        parse_row(reader, line, '\0');
    line->is_broken = !count && (*line->text == '"' || strstr(line->text, (char[]){'"', reader->separator, '"', 0}));
    return line + (count ? count : 1);
}

static bool read_lines(table_reader *reader, char *text)
{
    size_t count = 1;
    for (const char *at = text; *at; at++)
        count += *at == '\n' || (*at == '\r' && at[1] != '\n');
    if (count > MOST_LINES + 1)
        return fail(reader->error, WEIR_BAD_INPUT, "%s has more lines than the limit of %d", reader->path, MOST_LINES);
    reader->end = reader->lines = pool_take(&reader->scratch, count, sizeof(table_line), reader->error);
    reader->cells = pool_take(&reader->scratch, MOST_COLUMNS + 1, sizeof(table_cell), reader->error);
    for (char *line; reader->lines && (line = text_next_line(&text));) {
        char *start = line + strspn(line, " \t"), *remark = strchr(line, '"') ? NULL : strstr(line, " # ");
        char word[16] = "";
        sscanf(start, "%15[#A-Z/0!?]", word);
        bool is_comment = *start == '%' || strncmp(start, "//", 2) == 0 ||
                          (*start == '#' && text_choice(word, SPREADSHEET_ERRORS) < 0);
        if (remark && !is_comment)
            *remark = '\0';
        *reader->end++ = (table_line){is_comment ? start + strspn(start, "#%/") : line, .is_comment = is_comment};
    }
    return reader->lines && reader->cells;
}

/* That under which the first lines read best. The share of numbers decides, then their count: 1,5 is two cells, but
 * 1,5;2,5 is not three. */
static char find_separator(table_reader *reader)
{
    char best = ',';
    double best_score = 0;
    for (const char *separator = SEPARATORS; (reader->separator = *separator); separator++) {
        double score = 0;
        for (table_line *line = reader->lines; line < reader->end && line - reader->lines < 10000; line++) {
            parse_row(reader, line, '"');
            if (line->is_data && !line->is_comment)
                score += line->numbers * (1 + 1e-6 * line->numbers) / (line->numbers + line->texts);
            *line = (table_line){.text = line->text, .is_comment = line->is_comment};
        }
        if (score > best_score)
            best_score = score, best = *separator;
    }
    return best;
}

/* ---- The header ---- */

/* A title may start with a number, such as a year; then a line of headings soon follows it. */
static bool find_first_row(table_reader *reader)
{
    table_line *first = NULL;
    for (table_line *line = reader->lines; line < reader->end && (!first || line - first < 10); line++) {
        if (line->is_comment)
            continue;
        first = !line->numbers && line->texts > 1 ? NULL : !first && line->is_data ? line : first;
        if (line->is_data && line->numbers > 1 && line->numbers >= line->texts)
            break;
    }
    reader->first_row = first;
    if (!first)
        fail(reader->error, WEIR_BAD_INPUT, "%s holds no rows of numbers", reader->path);
    return first != NULL;
}

/* The last line before this one that has headings, or NULL. A line of one cell is a title. */
static table_line *headings_before(const table_reader *reader, table_line *line)
{
    while (line && line > reader->lines)
        if (!(--line)->is_comment && line->texts &&
            (line->texts + line->numbers > 1 || line->width == reader->first_row->width))
            return line;
    return NULL;
}

static bool is_units(table_reader *reader, table_line *line)
{
    split(reader, line);
    for (const table_cell *cell = reader->cells; cell < reader->cells + line->cells; cell++)
        if ((cell->is_text || !isnan(cell->value)) && !strchr("[(", *cell->text) &&
            text_choice(cell->text, "1|s|ms|sec|m|cm|mm|m/s|deg|degrees|\u00b0|rad|Pa|kPa|mbar|bar|N|Nm|N m") < 0)
            return false;
    return true;
}

/* Appends a line's cells to the columns' names. */
static bool add_to_names(table_reader *reader, table_line *line, bool are_units)
{
    char **names = reader->table->names;
    if (line)
        split(reader, line);
    for (int i = 0; i < (int)reader->table->columns; i++) {
        const char *text = line && i < line->cells ? reader->cells[i].text : "";
        bool is_bare = are_units && !strchr("[(", *text);
        names[i] =
            pool_format(reader->memory, reader->error, is_bare ? "%s[%s]" : "%s%s", are_units ? names[i] : "", text);
        if (!names[i])
            return false;
        for (char *wrap = names[i]; (wrap = strchr(wrap, '\n'));)
            *wrap = ' ';
    }
    return true;
}

static bool read_header(table_reader *reader)
{
    table_line *header = headings_before(reader, reader->first_row), *earlier = headings_before(reader, header);
    table_line *units = earlier && is_units(reader, header) ? header : NULL;
    int width = reader->first_row->width;
    if (units)
        header = earlier;
    else if (earlier && (header->numbers || header->is_broken))
        return refuse(header, "\"%.60s\" is neither a header nor a row of numbers", header->text);
    if (header && header->width != width && reader->separator == ' ')
        return refuse(header, "%d headings stand over %d columns; quote those with spaces, or start a title with #",
                      header->width, width);
    for (table_line *line = reader->first_row; !header && line > reader->lines;) /* as NumPy and gnuplot write it */
        header = (--line)->is_comment && line->width == width ? line : NULL;
    for (table_line *line = reader->first_row; !header && reader->separator != ',' && line < reader->end; line++)
        width = line->is_data && !line->is_comment && line->width > width ? line->width : width;

    weir_table *table = reader->table;
    reader->header = header;
    table->columns = (size_t)(header ? header->width : width);
    size_t cells = table->columns * (size_t)(reader->end - reader->first_row);
    if (table->columns > MOST_COLUMNS || cells > MOST_CELLS)
        return fail(reader->error, WEIR_BAD_INPUT, "%s is beyond the limit of %d columns or %d cells", reader->path,
                    MOST_COLUMNS, MOST_CELLS);
    table->names = pool_take(reader->memory, table->columns, sizeof *table->names, reader->error);
    table->values = pool_take(reader->memory, cells, sizeof *table->values, reader->error);
    return table->names && table->values && add_to_names(reader, header, false) && add_to_names(reader, units, true);
}

/* ---- The rows ---- */

static bool check_mark(table_reader *reader, const table_line *line, const char *number)
{
    bool is_comma = strchr(number, ',') != NULL;
    if (!reader->marks[is_comma])
        reader->marks[is_comma] = line;
    const char *digits = number + (*number == '-');
    size_t whole = strspn(digits, DIGITS);
    bool may_be_thousands = *digits != '0' && whole <= 3 && strlen(digits) == whole + 4;
    reader->is_comma_decimal |= is_comma && (!may_be_thousands || reader->separator == ';');
    return !reader->marks[!is_comma] ||
           refuse(line, "\"%s\" has a %s where line %td has a %s; use one decimal mark, and no thousands separator",
                  number, is_comma ? "comma" : "point", reader->marks[!is_comma] + 1 - reader->lines,
                  is_comma ? "point" : "comma");
}

/* A column may hold remarks, but then no numbers. */
typedef struct column_content {
    bool has_numbers;
    table_line *remark; /* the first */
} column_content;

static bool check_cell(table_reader *reader, table_line *line, int column, column_content *content)
{
    const table_cell *cell = &reader->cells[column];
    content->has_numbers |= !isnan(cell->value);
    if (cell->is_text && !content->remark)
        content->remark = line;
    bool is_spoilt_number = reader->separator == ' ' || strspn(cell->text + (*cell->text == '-'), DIGITS) > 0;
    if (!content->remark || !(content->has_numbers || (cell->is_text && is_spoilt_number)))
        return isnan(cell->value) || !strpbrk(cell->text, ".,") || check_mark(reader, line, cell->text);
    split(reader, content->remark);
    return refuse(content->remark,
                  "\"%.60s\" in column %d is not a plain number, free of units and thousands separators", cell->text,
                  column + 1);
}

static bool read_row(table_reader *reader, table_line *line, column_content *contents)
{
    int columns = (int)reader->table->columns;
    double *row = &reader->table->values[reader->table->rows++ * (size_t)columns];
    split(reader, line);
    /* Between blanks nothing tells which cell is missing, and between commas the rows may differ by decimal commas. */
    bool fits = line->cells >= columns || (reader->separator != ' ' && (reader->header || reader->separator != ','));
    for (int i = columns; i < line->cells; i++)
        fits &= !reader->cells[i].is_text && isnan(reader->cells[i].value);
    for (int i = 0; i < columns; i++) {
        row[i] = i < line->cells ? reader->cells[i].value : NAN;
        if (i < line->cells && !check_cell(reader, line, i, &contents[i]))
            return false;
    }
    return fits || refuse(line, "this row has %d cells, but the table has %d columns%s", line->cells, columns,
                          reader->separator == ',' ? "; if it has decimal commas, separate cells with semicolons" : "");
}

static bool read_rows(table_reader *reader)
{
    column_content *contents = pool_take(&reader->scratch, reader->table->columns, sizeof *contents, reader->error);
    const table_line *note = NULL; /* a line of words, which only the end of the table may have */
    for (table_line *line = reader->first_row; contents && line < reader->end; line++) {
        if (line->is_comment || !(line->numbers + line->texts) ||
            (reader->header && strcmp(reader->header->text, line->text) == 0))
            continue;
        if (!line->is_data && !note)
            note = line;
        if (note && (line->is_data || line->is_broken || line->numbers >= line->texts))
            return refuse(note, "\"%.60s\" is not a row of numbers; start a remark with #", note->text);
        if (!note && !read_row(reader, line, contents))
            return false;
    }
    if (reader->marks[1] && !reader->is_comma_decimal)
        return refuse(reader->marks[1], "%s", "a comma may mark decimals or thousands here; write plain numbers");
    return contents != NULL;
}

/* A row with another separator than the rest would pass for a title, a header, a note, or one number and gaps. */
static bool check_separators(table_reader *reader)
{
    char separator = reader->separator;
    for (table_line *line = reader->header ? reader->header : reader->lines; line < reader->end; line++) {
        bool is_whole_row =
            line >= reader->first_row && line->is_data && (line->cells > 1 || reader->table->columns == 1);
        if (line->is_comment || !line->cells || is_whole_row)
            continue;
        for (const char *other = SEPARATORS; (reader->separator = *other); other++)
            if (*other != separator && parse_row(reader, line, '"') && line->numbers > 1 && !line->texts)
                return refuse(line, "\"%.60s\" has another separator than the other rows; use one throughout",
                              line->text);
    }
    return true;
}

/* Drops the unnamed columns at the left that are empty, or that number the rows as pandas and R do. */
static void drop_margin(weir_table *table, bool has_header)
{
    size_t margin = 0;
    for (bool is_margin = true; is_margin && margin + 1 < table->columns && !*table->names[margin];
         margin += is_margin) {
        const double *column = table->values + margin;
        bool is_index = has_header && table->columns - margin > 2 && (*column == 0 || *column == 1);
        for (size_t row = 0; row < table->rows; row++)
            is_margin &= is_index ? column[row * table->columns] == *column + row : isnan(column[row * table->columns]);
    }
    table->names += margin;
    table->columns -= margin;
    for (size_t row = 0; margin && row < table->rows; row++)
        memmove(table->values + row * table->columns, table->values + row * (table->columns + margin) + margin,
                table->columns * sizeof *table->values);
}

static bool read_table(table_reader *reader)
{
    char *text = text_load(&reader->scratch, reader->path, MOST_MEGABYTES, reader->error);
    if (!text || !read_lines(reader, text_retype(text)))
        return false;
    reader->separator = find_separator(reader);
    for (table_line *line = reader->lines; line < reader->end;)
        line = split(reader, line);
    if (!find_first_row(reader) || !read_header(reader) || !read_rows(reader) || !check_separators(reader))
        return false;
    drop_margin(reader->table, reader->header != NULL);
    return true;
}

weir_table *weir_table_read(const char *path, weir_error *error)
{
    owned_table *owned = allocate(1, sizeof *owned, error);
    if (!owned)
        return NULL;
    table_reader reader = {.path = path, .table = &owned->table, .memory = &owned->memory, .error = error};
    bool good = read_table(&reader);
    pool_free(reader.scratch);
    if (!good)
        weir_table_free(&owned->table);
    return good ? &owned->table : NULL;
}

void weir_table_free(weir_table *table)
{
    if (table)
        pool_free(((owned_table *)table)->memory);
    free(table);
}

column_name table_column_name(const char *name)
{
    column_name parts;
    char copy[sizeof parts.word], *unit = copy;
    snprintf(copy, sizeof copy, "%s", name + (*name == '\'')); /* the mark that keeps a spreadsheet from computing it */
    snprintf(parts.word, sizeof parts.word, "%s", text_trim(strsep(&unit, "[(/")));
    snprintf(parts.unit, sizeof parts.unit, "%s", unit ? text_trim(strsep(&unit, "])")) : "");
    return parts;
}

int weir_table_column(const weir_table *table, const char *name, weir_error *error)
{
    column_name wanted = table_column_name(name);
    name_search search = {.word = wanted.word};
    int found = -1, matches = 0, nearest = 0;
    for (int i = 0; i < (int)table->columns; i++) {
        const char *heading = table->names[i];
        if (*name && (strcmp(heading, name) == 0 || strcmp(heading + (*heading == '\''), name) == 0))
            return i;
        column_name known = table_column_name(heading);
        nearest = consider_name(&search, known.word) ? i : nearest;
        if (*wanted.word && text_same(known.word, wanted.word) &&
            (!*wanted.unit || !*known.unit || text_same(known.unit, wanted.unit)))
            found = i, matches++;
    }
    double number;
    if (matches == 1)
        return found;
    if (matches)
        fail(error, WEIR_BAD_INPUT, "%d columns are named \"%.150s\"; give the number of one", matches, name);
    else if (!text_number(name, &number))
        fail(error, WEIR_BAD_INPUT, "there is no column \"%.150s\"; did you mean \"%.150s\"?", name,
             table->names[nearest]);
    else if (number >= 1 && number <= table->columns && number == floor(number))
        return (int)number - 1;
    else
        fail(error, WEIR_BAD_INPUT, "there is no column %.150s: they count from 1 to %zu", name, table->columns);
    return -1;
}
