/* Tables as people save them. */
#include "cases.h"

#include <math.h>
#include <uchar.h>

static weir_table *table_of(const char *text)
{
    weir_error error = {0};
    weir_table *table = weir_table_read(write_scratch("table.csv", text), &error);
    if (!table)
        fail_msg("%s, for:\n%s", error.message, text);
    return table;
}

static void saved_forms_give_the_clean_result(void **state)
{
    (void)state;
    static const char *const forms[] = {
        "t,x\n0,1.5\n0.5,-2\n1,3\n",
        "\xef\xbb\xbft,x\r\n0,1.5\r\n0.5,-2\r\n1,3",
        "sep=;\nT;X\n0;1,5\n0,5;-2\n1;3\n",
        "t\tx\r0\t1,5\r0,5\t-2\r1\t3\r",
        "  t [s]   x (m)\n  0  1.5\n 5e-1  -2.0E0  # slow\n 1 +3\n",
        "# t x\n0 1.5\n0.5 -2\n1 3\n",
        "Roll, test 5\n2024\nRate,200\n\nt / s, x / m\n0, 1.5\n\n# pause\n0.5, -2\n,\n1, 3\n\nSource: a tank\n",
        "\"t\",\"x\n[m]\"\n\"0\",\"1,5\"\n\"0,5\",\"-2\"\n\"1\",\"3\"\n",
        "t,x,\ns,m,\n0,1.5,\n0.5,\u22122,\nt,x,\n1,3,\n",
        ",t,x\n0,0,1.5\n1,0.5,-2\n2,1,3\n",
        ";;\n;t;x\n;0;1.5\n;0.5;-2\n;1;3\n",
    };
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        weir_table *table = table_of(forms[i]);
        if (table->rows != 3 || table->columns != 2)
            fail_msg("%zu rows and %zu columns, for:\n%s", table->rows, table->columns, forms[i]);
        assert_memory_equal(table->values, ((double[]){0, 1.5, 0.5, -2, 1, 3}), sizeof(double[6]));
        assert_int_equal(weir_table_column(table, "t", NULL), 0);
        assert_int_equal(weir_table_column(table, "x", NULL), 1);
        weir_table_free(table);
    }
}

static void a_spreadsheets_unicode_text_is_read(void **state)
{
    (void)state;
    static const char16_t text[] = u"\ufefft\tangle [\u00b0]\r\n0\t1,5\r\n";
    FILE *file = fopen(scratch_path("wide.txt"), "wb");
    fwrite(text, sizeof text - sizeof *text, 1, file);
    assert_int_equal(fclose(file), 0);
    weir_table *table = weir_table_read(scratch_path("wide.txt"), NULL);
    assert_true(table && table->rows == 1 && table->values[1] == 1.5);
    assert_string_equal(table->names[1], "angle [\u00b0]");
    weir_table_free(table);
}

static void gaps_and_remarks_are_not_numbers(void **state)
{
    (void)state;
    weir_table *table = table_of("t,x,note\n#DIV/0!,4,\n1,,\"slow, then fast\"\n2,NaN\n3,5\n");
    assert_true(table->rows == 4 && table->columns == 3);
    assert_true(isnan(table->values[0]) && isnan(table->values[4]) && isnan(table->values[5]) &&
                isnan(table->values[7]));
    assert_true(table->values[1] == 4 && table->values[10] == 5);
    weir_table_free(table);
    table = table_of("0,1\n2,3\n");
    assert_true(table->rows == 2 && table->columns == 2);
    assert_string_equal(table->names[1], "");
    weir_table_free(table);
}

static void doubtful_tables_are_refused_with_line_and_cause(void **state)
{
    (void)state;
    static const char *const faults[][2] = {
        {"t,x\n0,1\n0,5,2\n", "table.csv:3: "},
        {"t;x\n0.5;1\n1;2,5\n", "table.csv:3: \"2,5\""},
        {"t\tx\n0\t1,200\n1\t2,500\n", "table.csv:2: "},
        {"t;x\n0;1.200,5\n", "table.csv:2: \"1.200,5\""},
        {"t,x\n0,1\n1,oops\n", "table.csv:3: \"oops\" in column 2"},
        {"t,x\n0 s,1 m\n1 s,2 m\n", "table.csv:2: "},
        {"t,x\nO,1\n1,2\n", "table.csv:2: \"O,1\""},
        {"t,x\n0,1\nl,2\n", "table.csv:3: \"l,2\""},
        {"t,x\n0,1\nsecond run\n0,2\n", "table.csv:3: \"second run\""},
        {"t x y\n0 1 2\n1 3\n", "table.csv:3: this row has 2 cells"},
        {"t,x\n\"0\",\"1\"\n\"1\",\"2\n", "table.csv:3: "},
        {"0,1\n2;3\n", "another separator"},
        {"0;1\n2,3\n", "another separator"},
        {"t,x\n0\t1\n2,3\n", "another separator"},
        {"t,x\n0,1\n2,3\n4 5\n", "table.csv:4: "},
        {"t,x\n0.5,1\n2.5,3\n4;5\n", "table.csv:4: \"4;5\""},
        {"t;x\n0;1\n2,3\n", "table.csv:3: \"2,3\""},
        {"t,x\n", "table.csv"},
    };
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        weir_error error = {0};
        weir_table_free(weir_table_read(write_scratch("table.csv", faults[i][0]), &error));
        assert_contains(error.message, faults[i][1]);
        assert_int_equal(error.status, WEIR_BAD_INPUT);
    }
}

static void columns_are_found_by_name_or_number(void **state)
{
    (void)state;
    weir_table *table = table_of("t[s],Height [m],p[Pa],p[bar],'=odd\n0,1,2,3,4\n");
    assert_int_equal(weir_table_column(table, "HEIGHT", NULL), 1);
    assert_int_equal(weir_table_column(table, "p (bar)", NULL), 3);
    assert_int_equal(weir_table_column(table, "3", NULL), 2);
    assert_int_equal(weir_table_column(table, "=odd", NULL), 4);
    static const char *const faults[][2] = {
        {"hieght", "did you mean \"Height [m]\""}, {"p", "2 columns are named"}, {"6", "from 1 to 5"}};
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        weir_error error = {0};
        assert_int_equal(weir_table_column(table, faults[i][0], &error), -1);
        assert_contains(error.message, faults[i][1]);
    }
    weir_table_free(table);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(saved_forms_give_the_clean_result),
        cmocka_unit_test(a_spreadsheets_unicode_text_is_read),
        cmocka_unit_test(gaps_and_remarks_are_not_numbers),
        cmocka_unit_test(doubtful_tables_are_refused_with_line_and_cause),
        cmocka_unit_test(columns_are_found_by_name_or_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
