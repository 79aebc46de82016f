/* The report in a real browser: headless Chromium, without a network. */
#include "report/scenes.h"

static void test_the_page_works(void **state)
{
    (void)state;
    write_scratch("solid.ini", DAM_3D);
    write_scratch("flat.ini", DAM_2D "[variant.<em>&#x</script>]\nsimulation.seed = 2\n");
    assert_succeeds("weir compare solid.ini flat.ini -o out");
    /* The copy lies apart from the figures, so that it has to stand alone. */
    assert_succeeds("(cat out/report.html; echo '<script>'; cat '%s/tests/report/drive_page.js'; echo '</script>') "
                    "> driven.html",
                    SOURCE_FOLDER);
    const char *title = assert_succeeds(
        "HOME=$PWD chromium --headless --no-sandbox --disable-gpu --no-first-run --disable-background-networking "
        "--disable-component-update --host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=profile "
        "--window-size=1200,900 --virtual-time-budget=5000 --dump-dom \"file://$PWD/driven.html\" "
        "| grep -o '<title>.*</title>'");
    assert_string_equal(title, "<title>2 panels of water; 6 snapshots; time changes 2; field changes 2; "
                               "dragging changes 1; playing changes 2; "
                               "fewest particles: flat, &lt;em&gt;&amp;#x&lt;/script&gt;; "
                               "0 broken images; 0 requests; 0 injected</title>\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_the_page_works)};
    return installed("chromium") ? cmocka_run_group_tests(tests, NULL, NULL) : SKIPPED;
}
